package bridge

import (
	"testing"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
)

func TestTheStatesOfOtherBridgesOpen(t *testing.T) {
	for outputs, want := range map[string]string{
		`{"id": "1", "lidTop": {"hingeCount": 2}, "extra": 1, "file": {"4dabf18193072939515e22adb298388d": "c44067f5952c0a294b673a41bacd8c17", "path": "a.txt"},
			"__pulumi_raw_state_delta": {"obj": {"ignored": ["extra"], "renamed": {"lidTop": "lid"},
			"ps": {"lidTop": {"plu": {"i": {"obj": {}}}}, "straps": {"plu": {}}, "id": {"num": {}}, "file": {"asset": {"kind": 0}}}}}}`: `{"file":"a.txt","id":1,"lid":[{"hinge_count":2}],"straps":[]}`,
		// Without a delta, what the mapping no longer has is left for the provider to upgrade.
		`{"lid": {"hinge": 2, "__defaults": []}, "oldSize": 3, "tags": {"keepMe": "a"}, "any": [1]}`: `{"any":{"value":[1],"type":["tuple",["number"]]},"id":"1","lid":[{"hinge":2}],"old_size":3,"tags":{"keepMe":"a"}}`,
		`{"lid": [{"hinge": 2}]}`: `{"id":"1","lid":[{"hinge":2}]}`,
	} {
		s := newStack(t, attribute("tags", `["map", "string"]`, "optional"), attribute("any", `"dynamic"`, "optional"),
			nested("lid", tf.SchemaNestedBlockNestingModeList, 1, attribute("hinge", `"number"`, "optional")))
		s.id, s.outputs = "1", message(outputs)
		s.onUpgrade = func(request *tf.UpgradeResourceStateRequest) {
			if got := string(request.RawState.JSON); got != want {
				t.Error(got)
			}
			request.RawState.JSON = []byte(`{"id": "1"}`)
		}
		s.succeeds(s.destroy())
		s.called("delete 1")
	}
}

func TestTheMetaOfABridgeThatLinksSDKv2IsPrivateData(t *testing.T) {
	text := `{"e2bfb730-ecaa-11e6-8f88-34363bc7c4c0":{"delete":1},"schema_version":"2"}`
	if meta := must(parseMeta([]byte(text))); meta.SchemaVersion != 2 || string(meta.Private) != text {
		t.Error(meta)
	}
	if meta := must(parseMeta([]byte(`{"schema_version":"2","failed":true}`))); meta.Private != nil || !meta.Failed || meta.Tainted {
		t.Error(meta)
	}
}

func TestAStateThatCannotBeOpenedIsRefused(t *testing.T) {
	for outputs, want := range map[string]string{
		`{"__meta": "{"}`: "`__meta` in the resource's state is damaged",
		`{"__meta": "{\"schema_version\": \"9\"}"}`:                      "a newer version of the provider",
		`{"id": {"edited": 1}, "__pulumi_raw_state_delta": {"obj": {}}}`: "if you have edited them",
		`{"__pulumi_raw_state_delta": {"replace": {"raw": null}}}`:       "returned nothing for the resource's stored state",
	} {
		s := newStack(t)
		s.id, s.outputs = "1", message(outputs)
		s.fails(s.destroy(), want)
	}
}

func TestOutdatedOutputs(t *testing.T) {
	for outputs, want := range map[string]int{
		`{"rules": [{"port": 22}]}`:   0,
		`{"rules": {"port": 22}}`:     1,
		`{"rule": [{"port": 22}]}`:    1,
		`{"rules": [{"number": 22}]}`: 1,
	} {
		s := state{outputs: properties(outputs), raw: []byte(`{"rule": [{"port": 22, "key": null, "gone": 1}], "gone": 1}`)}
		if got := s.outdated(walled(t).operation().root); len(got) != want {
			t.Errorf("%s gives %v", outputs, got)
		}
	}
}

func TestARefreshAfterARenameAndAReshapeShowsNothing(t *testing.T) {
	s := newStack(t, text("size", "required"), attribute("dock", `["list", "string"]`, "optional"))
	s.up(`{"size": "1", "dock": ["a"]}`, "create 1")
	s.field("size")["name"], s.field("dock")["type"] = "volume", "one"
	program := `{"volume": "1", "dock": "a"}`
	if s.refresh(); s.lastDiff.Changes != rpc.DiffResponse_DIFF_NONE || !decodeStored(s.inputs).DeepEquals(properties(program)) {
		t.Error(s.lastDiff, s.inClear())
	}
	s.unchanged(program)
}

func TestARefreshShowsDriftEvenIfItCannotBePlanned(t *testing.T) {
	s := newStack(t, text("size", "optional"))
	s.up(`{"size": "1"}`, "create 1")
	s.drift("size", `"2"`)
	s.onPlan = func(_ *tf.PlanResourceChangeRequest, response *tf.PlanResourceChangeResponse) {
		response.Diagnostics = errorsIn("cannot shrink")
	}
	s.refresh()
	s.shows(map[string]string{"size": "UPDATE"})
}

func TestImportingWhatDoesNotExistGivesNothing(t *testing.T) {
	s := newStack(t)
	s.id = "missing"
	if s.refresh(); s.id != "" || s.outputs != nil {
		t.Error(s.inClear())
	}
}

func TestAnImportGivesInputsThatTheProviderAccepts(t *testing.T) {
	zones := []*tf.SchemaAttribute{text("zone", "optional computed"), text("zone_id", "optional computed")}
	s := newStack(t, zones[0], zones[1], text("note", "optional"), text("key", "optional sensitive"), text("status", "computed"),
		nested("disk", tf.SchemaNestedBlockNestingModeList, 1, zones...), nested("none", tf.SchemaNestedBlockNestingModeSet, 0, zones...))
	s.onValidate = func(config cty.Value) (refusals []string) {
		for _, place := range append(elementsOf(config.GetAttr("disk")), config) {
			if present(place.GetAttr("zone")) && present(place.GetAttr("zone_id")) {
				refusals = append(refusals, "they conflict")
			}
		}
		return refusals
	}
	s.id, s.objects["1"] = "1", s.parse(`{"id": "1", "zone": "a", "zone_id": "1", "note": "", "key": "k", "status": "up", "disk": [{"zone": "b", "zone_id": "2"}]}`)
	program := `{"zone": "a", "note": "", "key": {"!": "k"}, "disk": {"zone": "b"}}`
	if s.refresh(); !decodeStored(s.inputs).DeepEquals(properties(program)) {
		t.Error(s.inClear())
	}
	s.unchanged(program)
}

func TestGetImportsWhateverStateItIsGiven(t *testing.T) {
	s := newStack(t, text("note", "optional"))
	s.objects["1"] = s.parse(`{"id": "1", "note": "real"}`)
	s.onUpgrade = func(*tf.UpgradeResourceStateRequest) { t.Error("what was given was taken for a state") }
	given := message(`{"note": "given"}`)
	if read := must(ask(s.start().Read, &rpc.ReadRequest{Urn: urn, Id: "1", Properties: given, Inputs: given})); decodeStored(read.Properties)["note"].V != "real" {
		t.Error(read)
	}
}
