package bridge

import (
	"slices"
	"strings"
	"testing"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

func walled(t *testing.T) *stack {
	s := newStack(t, nested("rule", tf.SchemaNestedBlockNestingModeList, 2,
		attribute("open", `"bool"`, "optional"), attribute("port", `"number"`, "optional"),
		text("key", "optional sensitive"), attribute("hits", `"number"`, "computed")))
	s.field("rule")["name"] = "rules"
	port := s.field("rule")["elem"].(object)["fields"].(object)["port"].(object)
	port["type"], port["default"] = "integer", 22
	return s
}

func TestPrepareConvertsFillsInAndMarks(t *testing.T) {
	given := properties(`{"rules": [{"open": "true", "key": "k"}, {"port": "80", "hits": null}]}`)
	prepared, refusals := walled(t).operation().root.prepare(given)
	if want := properties(`{"rules": [{"open": true, "port": 22, "key": {"!": "k"}}, {"port": 80, "hits": null}]}`); len(refusals) > 0 || !prepared.DeepEquals(want) {
		t.Error(prepared, refusals)
	}
	if given.ContainsSecrets() {
		t.Error("the given inputs were changed")
	}
}

func TestPrepareRefusesByPath(t *testing.T) {
	_, refusals := walled(t).operation().root.prepare(properties(`{"rules": [{"port": 1.5, "hits": 1, "prot": 1, "open": "maybe"}, 7]}`))
	want := []string{"`rules[0].hits` is computed", "`rules[0].open` must be true", "`rules[0].port` must be a whole", "`rules[0].prot` is not a", "`rules[1]` must be an object"}
	if !slices.EqualFunc(refusals, want, strings.HasPrefix) {
		t.Error(refusals)
	}
}

func TestWhatTheSchemaDemandsIsCheckedWithoutTheProvider(t *testing.T) {
	s := walled(t)
	s.schema.Block.BlockTypes[0].MinItems = 1
	s.schema.Block.BlockTypes[0].Block.Attributes[0] = attribute("open", `"bool"`, "required")
	for program, want := range map[string]string{
		`{}`:                "`rules` is required",
		`{"rules": [{}]}`:   "`rules[0].open` is required",
		`{"rules": [null]}`: "`rules` must not hold a null",
		`{"rules": [{"open": true}, {"open": true}, {"open": true}]}`: "`rules` takes at most 2",
	} {
		s.fails(s.try(program), want)
	}
}

func TestAProviderThatLacksAnAttributeIsRefused(t *testing.T) {
	s := walled(t)
	rule := s.schema.Block.BlockTypes[0]
	rule.Block.Attributes = rule.Block.Attributes[1:]
	s.fails(s.try(`{}`), "has no", ".rule.open`, so it is the wrong version")
	rule.Nesting = tf.SchemaNestedBlockNestingModeMap
	s.fails(s.try(`{}`), "has another type for", ".rule`")
}

func TestWhatOnlyANewerProviderHasIsKeptInTheState(t *testing.T) {
	s := newStack(t)
	s.schema.Block.Attributes = append(s.schema.Block.Attributes, text("token", "computed"))
	s.schema.Block.BlockTypes = append(s.schema.Block.BlockTypes, nested("rule", tf.SchemaNestedBlockNestingModeMap, 0, text("port", "optional")))
	s.up(`{}`, "create 1")
	s.holds("rule", "{}")
	s.drift("token", `"new-token"`)
	if s.refresh(); strings.Contains(s.inClear(), "new-token") || revealed(s.output("token")).V != "new-token" {
		t.Error(s.inClear())
	}
	s.unchanged(`{}`)
}

func TestSettingsAreParsedByTheirType(t *testing.T) {
	s := newStack(t, text("text", "optional"), attribute("any", `"dynamic"`, "optional"), attribute("flag", `"bool"`, "optional"),
		attribute("map", `["map", "string"]`, "optional"), attribute("account", `"number"`, "optional"))
	settings := `{"text": "1", "any": "word", "flag": "", "map": {"!": "{\"k\": \"v\"}"}, "account": "1234567890123456789", "version": "3"}`
	checked := must(ask(s.start().CheckConfig, &rpc.CheckRequest{News: message(settings)}))
	want := properties(`{"text": "1", "any": "word", "map": {"!": {"k": "v"}}, "account": "1234567890123456789", "version": "3"}`)
	if len(checked.Failures) > 0 || !decodeStored(checked.Inputs).DeepEquals(want) {
		t.Error(checked)
	}
	if diff := must(ask(s.start().DiffConfig, &rpc.DiffRequest{OldInputs: message(settings), News: checked.Inputs})); diff.Changes != rpc.DiffResponse_DIFF_NONE {
		t.Error(diff)
	}
	diff := must(ask(s.start().DiffConfig, &rpc.DiffRequest{OldInputs: message(`{"map": 7, "text": "2"}`), News: message(`{"text": "?"}`)}))
	if !slices.Equal(diff.Diffs, []string{"text"}) || len(diff.Replaces) > 0 {
		t.Error(diff)
	}
	if checked = must(ask(s.start().CheckConfig, &rpc.CheckRequest{News: message(`{"txet": "1"}`)})); len(checked.Failures) != 1 {
		t.Error(checked)
	}
}
