package bridge

// A stack of one resource, with as much of Pulumi's engine as that takes.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/configs/configschema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
)

const urn = "urn:pulumi:s::p::x:index:Thing::it"

type object = map[string]any

type stack struct {
	*fake
	t testing.TB
	// mapping is that of x_thing, for tests to edit.
	mapping object
	hooks   Hooks
	ignored []string

	id              string
	inputs, outputs *structpb.Struct
	lastDiff        *rpc.DiffResponse
	lastUpdate      *rpc.UpdateResponse
}

// newStack takes attributes and blocks, and adds a computed `id`. That is the resource's `name`, or else a number.
func newStack(t testing.TB, parts ...any) *stack {
	block := &tf.SchemaBlock{Attributes: []*tf.SchemaAttribute{text("id", "computed")}}
	for _, part := range parts {
		if a, ok := part.(*tf.SchemaAttribute); ok {
			block.Attributes = append(block.Attributes, a)
		} else {
			block.BlockTypes = append(block.BlockTypes, part.(*tf.SchemaNestedBlock))
		}
	}
	s := &stack{t: t, fake: &fake{schema: &tf.Schema{Block: block}, objects: map[string]cty.Value{}}}
	made := 0
	s.idOf = func(planned cty.Value) string {
		if made++; present(memberOr(planned, "name")) {
			return planned.GetAttr("name").AsString()
		}
		return fmt.Sprint(made)
	}
	s.mapping = object{"token": "x:index:Thing", "id": "id", "fields": fieldsOf(blockOf(block))}
	s.field("id")["hidden"] = true
	if name := s.field("name"); name != nil {
		name["autoName"] = object{"separator": "-"}
	}
	engine.said.Clear()
	knownSecrets.texts = nil
	return s
}

// fieldsOf maps each attribute and block to its own name.
func fieldsOf(block *configschema.Block) object {
	fields := object{}
	for name, a := range block.Attributes {
		f := shapeOf(a.Type)
		f["name"], f["required"], f["output"], f["secret"] = name, a.Required, a.Computed && !a.Optional, a.Sensitive || a.WriteOnly
		fields[name] = f
	}
	for name, b := range block.BlockTypes {
		f := object{"type": "object", "fields": fieldsOf(&b.Block)}
		switch {
		case b.MaxItems == 1:
			f = object{"type": "one", "elem": f}
		case b.Nesting == configschema.NestingList || b.Nesting == configschema.NestingSet:
			f = object{"type": "list", "elem": f}
		case b.Nesting == configschema.NestingMap:
			f = object{"type": "map", "elem": f}
		}
		f["name"], fields[name] = name, f
	}
	return fields
}

func shapeOf(valueType cty.Type) object {
	switch {
	case valueType == cty.String:
		return object{}
	case valueType.IsPrimitiveType():
		return object{"type": valueType.FriendlyName()}
	case valueType.IsMapType():
		return object{"type": "map", "elem": shapeOf(valueType.ElementType())}
	case valueType.IsCollectionType():
		return object{"type": "list", "elem": shapeOf(valueType.ElementType())}
	case valueType.IsObjectType():
		fields := object{}
		for name, fieldType := range valueType.AttributeTypes() {
			fields[name] = shapeOf(fieldType)
			fields[name].(object)["name"] = name
		}
		return object{"type": "object", "fields": fields}
	}
	return object{"type": "any"}
}

func (s *stack) field(name string) object {
	f, _ := s.mapping["fields"].(object)[name].(object)
	return f
}

// start is a new process of the plugin.
func (s *stack) start() *server {
	things := object{"x_thing": s.mapping}
	mapping := must(json.Marshal(object{"upstream": object{"type": "x"}, "config": s.mapping, "resources": things, "dataSources": things}))
	return newServer(Plugin{Name: "x", Mapping: mapping, Hooks: s.hooks, Upstream: func(context.Context) (tf.ProviderServer, error) { return s.fake, nil }})
}

func (s *stack) operation() *operation {
	return must(s.start().beginResource(context.Background(), urn))
}

// message reads JSON in which "?" is unknown, and {"!": value} is a secret.
func message(text string) *structpb.Struct {
	text = strings.ReplaceAll(text, `"?"`, `"`+unknownTexts[0]+`"`)
	text = strings.ReplaceAll(text, `"!":`, fmt.Sprintf(`%q: %q, "value":`, resource.SigKey, resource.SecretSig))
	parsed := &structpb.Struct{}
	if err := parsed.UnmarshalJSON([]byte(text)); err != nil {
		panic(err)
	}
	return parsed
}

func properties(text string) resource.PropertyMap { return decodeStored(message(text)) }

// ask passes a call through the plugin's interceptor, and its answer through the encoding of the wire.
func ask[Request, Response proto.Message](method func(context.Context, Request) (Response, error), request Request) (response Response, err error) {
	answer, err := shield(context.Background(), request, nil, func(ctx context.Context, _ any) (any, error) { return method(ctx, request) })
	if err != nil {
		return response, err
	}
	_, err = proto.Marshal(answer.(Response))
	return answer.(Response), err
}

func (s *stack) check(plugin *server, program string, olds *structpb.Struct) (*structpb.Struct, error) {
	checked, err := ask(plugin.Check, &rpc.CheckRequest{Urn: urn, News: message(program), Olds: olds})
	for _, failure := range checked.GetFailures() {
		err = errors.Join(err, errors.New(failure.Reason))
	}
	return checked.GetInputs(), err
}

// keepPartial stores what a failed change has left.
func (s *stack) keepPartial(err error) error {
	for _, detail := range status.Convert(err).Details() {
		kept := detail.(*rpc.ErrorResourceInitFailed)
		s.id, s.inputs, s.outputs = kept.Id, kept.Inputs, kept.Properties
	}
	return err
}

func (s *stack) create(plugin *server, program string) error {
	inputs, err := s.check(plugin, program, nil)
	if err != nil {
		return err
	}
	made, err := ask(plugin.Create, &rpc.CreateRequest{Urn: urn, Properties: inputs})
	if err == nil {
		s.id, s.inputs, s.outputs = made.Id, inputs, made.Properties
	}
	return s.keepPartial(err)
}

func (s *stack) replace(plugin *server, program string, deleteFirst bool) (err error) {
	old := &rpc.DeleteRequest{Urn: urn, Id: s.id, Properties: s.outputs, OldInputs: s.inputs}
	if deleteFirst {
		_, err = ask(plugin.Delete, old)
	}
	if err == nil {
		err = s.create(plugin, program)
	}
	if err == nil && !deleteFirst {
		_, err = ask(plugin.Delete, old)
	}
	return err
}

func (s *stack) try(program string) error {
	plugin := s.start()
	if s.calls = nil; s.outputs == nil {
		return s.create(plugin, program)
	}
	inputs, err := s.check(plugin, program, s.inputs)
	if err != nil {
		return err
	}
	s.lastDiff, err = ask(plugin.Diff, &rpc.DiffRequest{Urn: urn, Id: s.id, Olds: s.outputs, OldInputs: s.inputs, News: inputs, IgnoreChanges: s.ignored})
	switch {
	case err != nil:
		return err
	case s.lastDiff.Changes == rpc.DiffResponse_DIFF_NONE:
		s.inputs = inputs
		return nil
	case len(s.lastDiff.Replaces) > 0:
		return s.replace(plugin, program, s.lastDiff.DeleteBeforeReplace)
	}
	if s.lastUpdate, err = ask(plugin.Update, &rpc.UpdateRequest{Urn: urn, Id: s.id, Olds: s.outputs, News: inputs, IgnoreChanges: s.ignored}); err == nil {
		s.inputs, s.outputs = inputs, s.lastUpdate.Properties
	}
	return s.keepPartial(err)
}

// up deploys a program, for which the provider must get exactly these calls.
func (s *stack) up(program string, calls ...string) {
	s.t.Helper()
	s.succeeds(s.try(program))
	s.called(calls...)
}

func (s *stack) unchanged(program string) {
	s.t.Helper()
	if s.up(program); s.lastDiff.Changes != rpc.DiffResponse_DIFF_NONE {
		s.t.Fatal("a change:", s.lastDiff)
	}
}

// refresh leaves in lastDiff what the engine would show. Without outputs it imports, and it drops what is gone.
func (s *stack) refresh() {
	s.t.Helper()
	plugin := s.start()
	read, err := ask(plugin.Read, &rpc.ReadRequest{Urn: urn, Id: s.id, Properties: s.outputs, Inputs: s.inputs})
	if s.succeeds(err); s.inputs != nil && read.Id != "" {
		s.lastDiff, err = ask(plugin.Diff, &rpc.DiffRequest{Urn: urn, Id: read.Id, Olds: read.Properties, OldInputs: read.Inputs, News: s.inputs})
		s.succeeds(err)
	}
	s.id, s.inputs, s.outputs = read.Id, read.Inputs, read.Properties
}

func (s *stack) destroy() error {
	s.calls = nil
	_, err := ask(s.start().Delete, &rpc.DeleteRequest{Urn: urn, Id: s.id, Properties: s.outputs, OldInputs: s.inputs})
	return err
}

func (s *stack) succeeds(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *stack) fails(err error, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			s.t.Fatalf("no %q in the error: %v", part, err)
		}
	}
}

func (s *stack) called(calls ...string) {
	s.t.Helper()
	if !slices.Equal(s.calls, calls) {
		s.t.Fatalf("the calls are %q, not %q", s.calls, calls)
	}
}

// holds compares an attribute of the provider's own object with Terraform's JSON.
func (s *stack) holds(name, want string) {
	s.t.Helper()
	value := s.objects[s.id].GetAttr(name)
	if got := string(must(ctyjson.Marshal(value, value.Type()))); got != want {
		s.t.Fatalf("`%s` is %s, not %s", name, got, want)
	}
}

// drift changes an attribute behind the stack's back.
func (s *stack) drift(name, value string) {
	s.objects[s.id] = with(s.objects[s.id], name, s.parse(fmt.Sprintf(`{%q: %s}`, name, value)).GetAttr(name))
}

func (s *stack) output(key resource.PropertyKey) resource.PropertyValue {
	return decodeStored(s.outputs)[key]
}

func (s *stack) shows(changes map[string]string) {
	s.t.Helper()
	got := map[string]string{}
	for path, change := range s.lastDiff.DetailedDiff {
		got[path] = change.Kind.String()
	}
	if fmt.Sprint(got) != fmt.Sprint(changes) {
		s.t.Fatalf("the diff is %v, not %v", got, changes)
	}
}

// inClear is the stored state without its secrets.
func (s *stack) inClear() string {
	hide := func(value resource.PropertyValue) (any, bool) { return "[secret]", value.IsSecret() }
	return fmt.Sprint(s.id, decodeStored(s.inputs).MapRepl(nil, hide), decodeStored(s.outputs).MapRepl(nil, hide))
}

func said(part string) (found bool) {
	engine.said.Range(func(message, _ any) bool {
		found = strings.Contains(message.(string), part)
		return !found
	})
	return found
}
