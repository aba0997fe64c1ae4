package bridge

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

func parse[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func object(t *testing.T, fields string) *field {
	return &field{Type: kindObject, Fields: parse[map[string]*field](t, fields)}
}

func properties(t *testing.T, text string) resource.PropertyMap {
	return resource.NewPropertyMapFromMap(parse[map[string]any](t, text))
}

const rules = `{"rule": {"name": "rules", "type": "list", "elem": {"type": "object", "fields": {
	"open": {"name": "open", "type": "bool"},
	"port": {"name": "port", "type": "integer", "default": 22},
	"key": {"name": "key", "secret": true},
	"hits": {"name": "hits", "type": "number", "output": true}}}}}`

func TestPrepareConvertsFillsInAndMarks(t *testing.T) {
	given := properties(t, `{"rules": [{"open": "true", "key": "k"}, {"port": "80", "hits": null}]}`)
	prepared, failures := object(t, rules).prepare(given)
	want := properties(t, `{"rules": [{"open": true, "port": 22}, {"port": 80, "hits": null}]}`)
	want["rules"].ArrayValue()[0].ObjectValue()["key"] = secret(resource.NewStringProperty("k"))
	if len(failures) > 0 || !prepared.DeepEquals(want) {
		t.Error(prepared, failures)
	}
	if given.ContainsSecrets() {
		t.Error("the given inputs were changed")
	}
}

func TestPrepareRefusesByPath(t *testing.T) {
	_, failures := object(t, rules).prepare(properties(t, `{"rules": [{"port": 1.5, "hits": 1, "prot": 1}, 7]}`))
	want := []string{"`rules[0].hits` is computed", "`rules[0].port` must be a whole", "`rules[0].prot` is not a", "`rules[1]` must be an object"}
	if !slices.EqualFunc(failures, want, func(failure *rpc.CheckFailure, start string) bool { return strings.HasPrefix(failure.Reason, start) }) {
		t.Error(failures)
	}
}

func TestAProviderThatLacksAnAttributeIsRefused(t *testing.T) {
	rule := map[string]tftypes.Type{"open": tftypes.Bool, "port": tftypes.Number, "key": tftypes.String, "hits": tftypes.Number}
	set := tftypes.Set{ElementType: tftypes.Object{AttributeTypes: rule}}
	fits := func(ruleType tftypes.Type) error {
		return object(t, rules).fits(tftypes.Object{AttributeTypes: map[string]tftypes.Type{"rule": ruleType}}, "x_wall")
	}
	if err := fits(set); err != nil {
		t.Error(err)
	}
	if err := fits(tftypes.String); err != mismatch("has another type for `x_wall.rule`") {
		t.Error(err)
	}
	delete(rule, "port")
	if err := fits(set); err != mismatch("has no `x_wall.rule.port`") {
		t.Error(err)
	}
}

func TestOutdatedOutputs(t *testing.T) {
	for outputs, want := range map[string]int{
		`{"rules": [{"port": 22}]}`:   0,
		`{"rules": {"port": 22}}`:     1,
		`{"rule": [{"port": 22}]}`:    1,
		`{"rules": [{"number": 22}]}`: 1,
	} {
		s := state{outputs: properties(t, outputs), raw: []byte(`{"rule": [{"port": 22, "key": null, "gone": 1}], "gone": 1}`)}
		if got := s.outdated(object(t, rules)); len(got) != want {
			t.Errorf("%s gives %v", outputs, got)
		}
	}
}

func TestAnAutoNameSurvivesRenamesOfItsProperty(t *testing.T) {
	root := object(t, `{"name": {"name": "title", "required": true, "autoName": {"maxLength": 9, "separator": "-", "formerNames": ["name"]}},
		"note": {"name": "note"}}`)
	request := &rpc.CheckRequest{Urn: "urn:pulumi:s::p::x:index:Thing::a"}
	for _, olds := range []string{`{"title": "a-1"}`, `{"name": "a-1"}`, `{"note": "a-2", "old": "a-1"}`} {
		names, err := root.autoNames(context.Background(), request, properties(t, olds), nil)
		if err != nil || names["title"].V != "a-1" {
			t.Error(olds, names, err)
		}
	}
	request.Urn += "-long"
	if _, err := root.autoNames(context.Background(), request, nil, nil); err == nil {
		t.Error("the name is longer than its limit")
	}
}

func TestAnIDIsTextAndNeverASecret(t *testing.T) {
	e := entity{ID: "key", root: object(t, `{"key": {"name": "theKey"}}`)}
	for want, value := range map[resource.ID]resource.PropertyValue{
		"123456789012": resource.NewNumberProperty(123456789012),
		missingID:      secret(resource.NewStringProperty("hidden")),
	} {
		if got := e.idOf(resource.PropertyMap{"theKey": value}); got != want {
			t.Error(got)
		}
	}
}

func TestASecretStaysSecretThroughANestedRename(t *testing.T) {
	login := resource.NewObjectProperty(resource.PropertyMap{"word": secret(resource.NewStringProperty("w"))})
	results := properties(t, `{"same": {"word": "w", "user": "u"}, "renamed": {"phrase": "w"}}`)
	carrySecrets(results, resource.PropertyMap{"same": login, "renamed": login})
	if same := results["same"].ObjectValue(); !same["word"].IsSecret() || same["user"].IsSecret() || !results["renamed"].IsSecret() {
		t.Error(results)
	}
}

func TestRedaction(t *testing.T) {
	var r redactor
	r.learn(resource.NewObjectProperty(properties(t, `{"a": "public"}`)), false)
	r.learn(secret(resource.NewObjectProperty(properties(t, `{"a": ["pass", "password", "x", "li\nne"]}`))), false)
	r.learnEnvironment([]string{"X_PASSWORD=from-the-shell", "X_USE_TOKEN=true", "X_TOKEN_FILE=/some/file"})
	if got := r.redact(`public password x "li\nne" from-the-shell true /some/file`); got != `public [secret] x "[secret]" [secret] true /some/file` {
		t.Error(got)
	}
}

func TestSettingsAreParsedByTheirType(t *testing.T) {
	op := operation{entity: &entity{root: object(t, `{"a": {"name": "text"}, "b": {"name": "any", "type": "any"},
		"c": {"name": "one", "type": "one", "elem": {}}, "d": {"name": "flag", "type": "bool"}, "e": {"name": "map", "type": "map", "elem": {}}}`)}}
	settings, others := op.decodeSettings(op.encode(properties(t, `{"text": "1", "any": "word", "one": "2", "flag": "", "map": "{\"k\": \"v\"}", "version": "3"}`)))
	sent := op.decode(op.encodeSettings(settings, others))
	if want := properties(t, `{"text": "1", "any": "\"word\"", "one": "\"2\"", "map": {"k": "v"}, "version": "3"}`); !sent.DeepEquals(want) {
		t.Error(sent)
	}
}

func TestASingleValueThatComesBackAsSeveralIsStillStored(t *testing.T) {
	list := tftypes.List{ElementType: tftypes.String}
	e := &entity{Fields: unparsed(`{"zone": {"name": "zone", "type": "one", "elem": {}}}`)}
	if err := e.bind(&tf.Schema{Block: &tf.SchemaBlock{Attributes: []*tf.SchemaAttribute{{Name: "zone", Type: list}}}}); err != nil {
		t.Fatal(err)
	}
	stored := &tf.DynamicValue{JSON: []byte(`{"zone": ["a", "b"]}`)}
	err := (&operation{entity: e}).makeStorable(context.Background(), &stored)
	if err != nil || !e.equal(stored, &tf.DynamicValue{JSON: []byte(`{"zone": ["a"]}`)}) {
		t.Error(stored, err)
	}
}
