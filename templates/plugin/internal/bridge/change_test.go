package bridge

import (
	"bytes"
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	rawmsgpack "github.com/vmihailenco/msgpack/v5"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/encoding/protowire"
)

func TestNoHookLosesAResource(t *testing.T) {
	for want, hook := range map[string]func(resource.PropertyMap) error{
		"panic: oops": func(resource.PropertyMap) error { panic("oops") },
		"refused":     func(outputs resource.PropertyMap) error { clear(outputs); return errors.New("refused") },
		"unknown":     func(outputs resource.PropertyMap) error { outputs["note"] = unknown; return nil },
		"NaN": func(outputs resource.PropertyMap) error {
			outputs["note"] = resource.NewProperty(math.NaN())
			return nil
		},
	} {
		s := newStack(t, text("note", "optional"))
		s.hooks.Outputs = func(_ context.Context, _ resource.URN, outputs resource.PropertyMap) (resource.PropertyMap, error) {
			return outputs, hook(outputs)
		}
		s.fails(s.try(`{"note": "n"}`), want)
		s.hooks.Outputs = nil
		s.unchanged(`{"note": "n"}`)
		s.succeeds(s.destroy())
		s.called("delete 1")
	}
}

func TestTheProviderNeverSeesWhatAHookShows(t *testing.T) {
	s := newStack(t, text("note", "optional"))
	s.hooks.Outputs = func(_ context.Context, _ resource.URN, outputs resource.PropertyMap) (resource.PropertyMap, error) {
		outputs["note"], outputs["added"] = resource.NewProperty("sh\xffown"), resource.NewProperty(true)
		return outputs, nil
	}
	s.up(`{"note": "n"}`, "create 1")
	s.unchanged(`{"note": "n"}`)
}

func TestAPanicWhileShowingAStateKeepsACopyOfIt(t *testing.T) {
	s := newStack(t, attribute("tags", `["list", "string"]`, "optional"))
	op, value := s.operation(), s.parse(`{"id": "1", "tags": ["a"]}`)
	op.root.Fields["tags"].Elem = &field{Type: kindOne}
	_, outputs, err := op.record(instance{value: value})
	s.fails(err, "the plugin crashed")
	if raw := must(restore(outputs)); !s.parse(string(raw)).RawEquals(value) {
		t.Error(string(raw))
	}
}

func TestAnAnswerThatCannotBeDecodedKeepsItsID(t *testing.T) {
	for _, bad := range []any{math.NaN(), "text"} {
		s := newStack(t, attribute("ratio", `"number"`, "computed"))
		s.onApply = func(_ *tf.ApplyResourceChangeRequest, response *tf.ApplyResourceChangeResponse) {
			response.NewState.MsgPack = must(rawmsgpack.Marshal(object{"id": "1", "ratio": bad}))
		}
		s.fails(s.try(`{}`), "does not fit its schema")
		s.onApply = nil
		s.succeeds(s.destroy())
		s.called("delete 1")
	}
}

func TestAPlanMustFitItsConfigurationUnlessItIsLegacy(t *testing.T) {
	s := newStack(t, text("note", "optional"))
	s.onPlan = func(_ *tf.PlanResourceChangeRequest, response *tf.PlanResourceChangeResponse) {
		s.set(&response.PlannedState, "note", cty.StringVal("abc"))
	}
	err := s.try(`{"note": {"!": "xyz"}}`)
	if s.fails(err, "invalid plan", "`note`"); strings.Contains(err.Error(), "xyz") {
		t.Error(err)
	}
	s.legacy = true
	s.up(`{"note": "n"}`, "create 1")
}

func TestAResultMustFitItsPlanAndIsKeptIfNot(t *testing.T) {
	rule := nested("rule", tf.SchemaNestedBlockNestingModeSet, 0, text("port", "optional"))
	program := `{"tags": {"a": "1"}, "rule": [{"port": "22"}, {"port": "80"}]}`
	for result, want := range map[string]string{
		`{"tags": {"a": "2"}, "rule": [{"port": "22"}, {"port": "80"}]}`: "for `tags.a`",
		`{"tags": {"b": "1"}, "rule": [{"port": "22"}, {"port": "80"}]}`: "for `tags`",
		`{"tags": {"a": "1"}, "rule": [{"port": "22"}, {"port": "81"}]}`: "for `rule`",
		`{"rule": [{"port": "22"}]}`:                                     "for `rule`, `tags`",
	} {
		s := newStack(t, attribute("tags", `["map", "string"]`, "optional"), rule)
		s.onApply = func(_ *tf.ApplyResourceChangeRequest, response *tf.ApplyResourceChangeResponse) {
			response.NewState = s.packed(with(s.parse(result), "id", cty.StringVal("1")))
		}
		s.fails(s.try(program), "inconsistent result", want)
		s.onApply = nil
		s.up(program, "delete 1", "create 2")
	}
}

func TestAResultMustBeKnown(t *testing.T) {
	s := newStack(t, text("status", "computed"))
	s.onApply = func(_ *tf.ApplyResourceChangeRequest, response *tf.ApplyResourceChangeResponse) {
		s.set(&response.NewState, "status", cty.UnknownVal(cty.String))
	}
	if s.fails(s.try(`{}`), "left unknown `status`"); s.id != "1" || !s.output("status").IsNull() {
		t.Error(s.inClear())
	}
}

func TestAnUpdateThatChangesTheIDWarnsAndAsksForARefresh(t *testing.T) {
	s := newStack(t, text("title", "optional"))
	s.legacy = true
	s.up(`{}`, "create 1")
	s.onApply = func(_ *tf.ApplyResourceChangeRequest, response *tf.ApplyResourceChangeResponse) {
		s.set(&response.NewState, "id", cty.StringVal("moved"))
	}
	if s.up(`{"title": "t"}`, "update 1"); !s.lastUpdate.RefreshBeforeUpdate || !said("changed the resource's ID") {
		t.Error(s.lastUpdate)
	}
	if s.refresh(); s.id != "moved" {
		t.Error(s.id)
	}
}

func TestPrivateDataAndIdentityAreKeptAndUpgraded(t *testing.T) {
	s := newStack(t, text("note", "optional"))
	s.onApply = func(_ *tf.ApplyResourceChangeRequest, response *tf.ApplyResourceChangeResponse) {
		response.Private, response.NewIdentity = []byte{0, 0xff}, identityOf("v-7")
	}
	s.up(`{}`, "create 1")
	s.refresh()
	want, seen := identityOf("v-7"), 0
	s.onApply = func(request *tf.ApplyResourceChangeRequest, _ *tf.ApplyResourceChangeResponse) {
		if seen++; !bytes.Equal(request.PlannedPrivate, []byte{0, 0xff}) || !bytes.Equal(request.PlannedIdentity.IdentityData.MsgPack, want.IdentityData.MsgPack) {
			t.Errorf("%q %q", request.PlannedPrivate, request.PlannedIdentity.IdentityData.MsgPack)
		}
	}
	s.up(`{"note": "n"}`, "update 1")
	s.identityVersion, want = 1, identityOf(`0 {"serial":"v-7"}`)
	if s.succeeds(s.destroy()); seen != 2 {
		t.Error(seen)
	}
}

func TestAReadTimeoutReachesTheProviderAndNotTheState(t *testing.T) {
	s := newStack(t, nested("timeouts", tf.SchemaNestedBlockNestingModeSingle, 0, text("read", "optional")))
	s.up(`{}`, "create 1")
	var got cty.Value
	s.onRead = func(request *tf.ReadResourceRequest, response *tf.ReadResourceResponse) {
		got, response.NewState = s.value(request.CurrentState).GetAttr("timeouts").GetAttr("read"), request.CurrentState
	}
	request := &rpc.ReadRequest{Urn: urn, Id: s.id, Properties: s.outputs, Inputs: s.inputs}
	request.ProtoReflect().SetUnknown(protowire.AppendFixed64(protowire.AppendTag(nil, 10, protowire.Fixed64Type), math.Float64bits(90)))
	if s.outputs = must(ask(s.start().Read, request)).Properties; got.AsString() != "1m30s" {
		t.Error(got)
	}
	s.unchanged(`{}`)
}

func TestADataSourceThatAnswersNothingIsAnError(t *testing.T) {
	s := newStack(t, text("note", "optional"))
	_, err := ask(s.start().Invoke, &rpc.InvokeRequest{Tok: "x:index:Thing"})
	s.fails(err, "returned no result")
	_, err = ask(s.start().Invoke, &rpc.InvokeRequest{Tok: "x:index:Thing", Args: message(`{"note": "?"}`)})
	s.succeeds(err)
}
