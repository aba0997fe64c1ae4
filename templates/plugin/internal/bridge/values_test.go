package bridge

import (
	"testing"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
)

func TestLargeNumbersStayExact(t *testing.T) {
	s := newStack(t, attribute("owner", `"number"`, "optional"), text("note", "optional"))
	s.up(`{"owner": "9007199254740993"}`, "create 1")
	if s.holds("owner", "9007199254740993"); !said("`owner` has more digits") {
		t.Error("no warning")
	}
	s.unchanged(`{"owner": "9007199254740993"}`)
	// The rounded form stands for the stored number.
	s.up(`{"owner": 9007199254740992, "note": "n"}`, "update 1")
	s.holds("owner", "9007199254740993")
	for given, want := range map[string]string{
		"4611686018427387904": "4611686018427387904", "1e23": "100000000000000000000000", "0.1": "0.1", `"0.10000000000000000001"`: "0.10000000000000000001",
	} {
		s.up(`{"owner": `+given+`}`, "update 1")
		s.holds("owner", want)
		s.unchanged(`{"owner": ` + given + `}`)
	}
}

func TestANumberAsTextIsNeverRounded(t *testing.T) {
	s := newStack(t, attribute("owner", `"number"`, "optional"))
	delete(s.field("owner"), "type")
	if s.up(`{"owner": "1234567890123456789"}`, "create 1"); s.output("owner").V != "1234567890123456789" || said("digits") {
		t.Error(s.inClear())
	}
	s.unchanged(`{"owner": "1234567890123456789"}`)
	for _, bad := range []string{"seven", "Inf", "1e999999999", "1e-99999"} {
		s.fails(s.try(`{"owner": "`+bad+`"}`), "`owner` must be a number")
	}
}

func TestANumericIDHasEveryDigitAndASecretIsNoID(t *testing.T) {
	s := newStack(t, attribute("key", `"number"`, "optional"))
	s.mapping["id"] = "key"
	if s.up(`{"key": "1234567890123456789"}`, "create 1"); s.id != "1234567890123456789" {
		t.Error(s.id)
	}
	s.outputs = nil
	if s.up(`{"key": {"!": 7}}`, "create 2"); s.id != missingID {
		t.Error(s.id)
	}
}

func TestNullAndEmptyStayApart(t *testing.T) {
	s := newStack(t, attribute("list", `["list", "string"]`, "optional"), attribute("map", `["map", "string"]`, "optional"), text("text", "optional"))
	s.up(`{}`, "create 1")
	for _, program := range []string{`{"list": []}`, `{"map": {}}`, `{"text": ""}`, `{"list": [null]}`, `{"map": {"a": null}}`, `{}`} {
		s.up(program, "update 1")
		s.refresh()
		s.unchanged(program)
	}
}

func TestSetsAreSets(t *testing.T) {
	s := newStack(t, attribute("dyes", `["set", "string"]`, "optional"))
	s.up(`{"dyes": ["woad", "madder", "woad"]}`, "create 1")
	s.holds("dyes", `["madder","woad"]`)
	if s.refresh(); s.lastDiff.Changes != rpc.DiffResponse_DIFF_NONE {
		t.Error(s.lastDiff)
	}
	s.unchanged(`{"dyes": ["madder", "woad"]}`)
	s.up(`{"dyes": ["woad", "madder", "indigo"]}`, "update 1")
	s.shows(map[string]string{"dyes[2]": "ADD"})
}

func TestDynamicValuesAndTuples(t *testing.T) {
	s := newStack(t, attribute("any", `"dynamic"`, "optional"), attribute("pair", `["tuple", ["string", "number"]]`, "optional"),
		nested("step", tf.SchemaNestedBlockNestingModeList, 0, attribute("with", `"dynamic"`, "optional")))
	s.up(`{}`, "create 1")
	for _, program := range []string{
		`{"any": "1"}`, `{"any": 1}`, `{"any": ["a", null, {"b": []}]}`, `{"pair": ["a", 1]}`, `{"step": [{"with": 1}, {"with": ["x"]}, {}]}`,
	} {
		s.up(program, "update 1")
		s.refresh()
		s.unchanged(program)
	}
	s.holds("step", `[{"with":1},{"with":["x"]},{"with":null}]`)
	s.fails(s.try(`{"pair": ["a", "b"]}`), "`pair` does not have the right type")

	// Pulumi's bridges stored a list where a program's array is a tuple.
	s.up(`{"any": ["a"]}`, "update 1")
	s.drift("any", `{"type": ["list", "string"], "value": ["a"]}`)
	s.refresh()
	s.unchanged(`{"any": ["a"]}`)
}

func TestTextThatIsNotUTF8DoesNoHarm(t *testing.T) {
	s := newStack(t, text("stamp", "computed"))
	s.onApply = func(_ *tf.ApplyResourceChangeRequest, response *tf.ApplyResourceChangeResponse) {
		s.set(&response.NewState, "stamp", cty.StringVal("caf\xe9"))
		response.Diagnostics = errorsIn("caf\xe9")
	}
	if s.fails(s.try(`{}`), "caf\uFFFD"); s.output("stamp").V != "caf\uFFFD" {
		t.Error(s.inClear())
	}
	s.refresh()
}

func TestAnUnknownBlockIsABlockOfUnknowns(t *testing.T) {
	s := newStack(t, nested("rule", tf.SchemaNestedBlockNestingModeList, 0, text("port", "required"), text("hits", "computed")))
	rule := must(s.operation().root.toTerraform(properties(`{"rule": ["?"]}`), absent)).GetAttr("rule").AsValueSlice()[0]
	if !rule.IsKnown() || rule.GetAttr("port").IsKnown() || !rule.GetAttr("hits").IsNull() {
		t.Errorf("%#v", rule)
	}
}

func TestIgnoredChangesComeFromTheStateButNeverByPositionInASet(t *testing.T) {
	rule := func(name string, nesting tf.SchemaNestedBlockNestingMode) any {
		return nested(name, nesting, 0, text("cidr", "optional"), text("port", "optional"))
	}
	s := newStack(t, text("note", "optional"), attribute("tags", `["map", "string"]`, "optional"), attribute("any", `"dynamic"`, "optional"),
		rule("set", tf.SchemaNestedBlockNestingModeSet), rule("list", tf.SchemaNestedBlockNestingModeList))
	rest := `"set": [{"cidr": "b", "port": "22"}, {"cidr": "a", "port": "80"}], "list": [{"port": "1"}], "any": {"size": 1}}`
	s.up(`{`+rest, "create 1")
	s.drift("tags", `{"owner": "robot", "other": "x"}`)
	s.drift("list", `[{"port": "2", "cidr": "c"}]`)
	s.drift("any", `{"type": ["object", {"size": "number"}], "value": {"size": 2}}`)
	s.refresh()
	s.ignored = []string{"tags.owner", "set[*].port", "list[0].port", "any.size", "missing.path"}
	s.up(`{"note": "n", `+rest, "update 1")
	s.holds("tags", `{"owner":"robot"}`)
	s.holds("set", `[{"cidr":"a","port":"80"},{"cidr":"b","port":"22"}]`)
	s.holds("list", `[{"cidr":null,"port":"2"}]`)
	s.holds("any", `{"size":2}`)
	s.ignored = []string{"*"}
	s.unchanged(`{}`)
}
