package bridge

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
)

// everything has each type and nesting, with renames, a secret, a flattened list and a number as text.
func everything(t testing.TB) *stack {
	leaves := []*tf.SchemaAttribute{text("a", "optional"), attribute("n", `"number"`, "optional")}
	s := newStack(t, attribute("flag", `"bool"`, "optional"), attribute("big", `"number"`, "optional"), attribute("any", `"dynamic"`, "optional"),
		attribute("first", `["list", ["list", "string"]]`, "optional"), attribute("numbers", `["set", "number"]`, "optional"),
		attribute("pair", `["tuple", ["string", "number"]]`, "optional"),
		attribute("objects", `["map", ["object", {"a_b": "string", "m": ["map", "bool"]}]]`, "optional sensitive"),
		nested("one", tf.SchemaNestedBlockNestingModeList, 1, leaves...), nested("set", tf.SchemaNestedBlockNestingModeSet, 0, leaves...),
		nested("map", tf.SchemaNestedBlockNestingModeMap, 0, leaves...), nested("group", tf.SchemaNestedBlockNestingModeGroup, 0, leaves...),
		nested("single", tf.SchemaNestedBlockNestingModeSingle, 0, leaves...))
	s.field("first")["type"], s.field("set")["name"], s.field("big")["type"] = "one", "renamedSets", ""
	return s
}

// source makes values out of a fuzzer's bytes.
type source []byte

func (s *source) below(limit int) int {
	if len(*s) == 0 {
		return 0
	}
	next := int((*s)[0])
	*s = (*s)[1:]
	return next % limit
}

func (s *source) text(alphabet string, longest int) string {
	letters := []rune(alphabet)
	var text strings.Builder
	for range s.below(longest + 1) {
		text.WriteRune(letters[s.below(len(letters))])
	}
	return text.String()
}

var dynamicTypes = []cty.Type{
	cty.String, cty.Number, cty.Bool, cty.List(cty.Number), cty.Set(cty.String), cty.Map(cty.String),
	cty.Tuple([]cty.Type{cty.DynamicPseudoType, cty.Number}), cty.Object(map[string]cty.Type{"type": cty.DynamicPseudoType, "value": cty.String}),
}

func (s *source) value(valueType cty.Type) cty.Value {
	const alphabet = "aB_.*\"\\<\x00 e\u0301\u00e9\U0001F600"
	if s.below(6) == 0 {
		return cty.NullVal(valueType)
	}
	members, elements := map[string]cty.Value{}, []cty.Value{}
	switch {
	case valueType == cty.DynamicPseudoType:
		return s.value(dynamicTypes[s.below(len(dynamicTypes))])
	case valueType == cty.String:
		return cty.StringVal(s.text(alphabet, 4))
	case valueType == cty.Bool:
		return cty.BoolVal(s.below(2) == 0)
	case valueType == cty.Number:
		return cty.MustParseNumberVal(s.text("-", 1) + "0" + s.text("0123456789", 24) + "." + s.text("015", s.below(24)) + "0")
	case valueType.IsObjectType():
		for _, name := range slices.Sorted(maps.Keys(valueType.AttributeTypes())) {
			members[name] = s.value(valueType.AttributeType(name))
		}
		return cty.ObjectVal(members)
	case valueType.IsTupleType():
		return cty.TupleVal(mapped(valueType.TupleElementTypes(), s.value))
	}
	for range s.below(4) {
		element := s.value(valueType.ElementType())
		members[cty.NormalizeString(s.text(alphabet, 2))], elements = element, append(elements, element)
	}
	collection := &field{Type: kindList, valueType: valueType, Elem: &field{valueType: valueType.ElementType()}}
	if valueType.IsMapType() {
		return new(converter).mapOf(collection, members)
	}
	return new(converter).listOf(collection, elements)
}

// FuzzCodec holds that any state of the provider comes back whole from what the engine stores, and that its outputs,
// given as inputs, give the same outputs again.
func FuzzCodec(f *testing.F) {
	random := rand.NewChaCha8([32]byte{})
	for range 200 {
		seed := make([]byte, 400)
		must(random.Read(seed))
		f.Add(seed)
	}
	s := everything(f)
	op := s.operation().quiet()
	f.Fuzz(func(t *testing.T, data []byte) {
		knownSecrets.texts = nil
		value := (*source)(&data).value(op.root.valueType)
		if value.IsNull() {
			return
		}
		// A provider's answer has been through this encoding.
		value = op.root.withEmptyBlocks(must(op.unpack(must(op.pack(value))[0])))
		_, outputs, err := op.record(instance{value: value})
		sent := &structpb.Struct{}
		if err != nil || proto.Unmarshal(must(proto.Marshal(encode(outputs))), sent) != nil {
			t.Fatal(err)
		}
		stored := must(parseState(must(decode(sent))))
		if again := s.parse(string(stored.raw)); !again.RawEquals(value) {
			t.Fatalf("%#v\ncame back as\n%#v", value, again)
		}
		inputs := withoutInternals(stored.outputs)
		delete(inputs, "renamedSets")
		delete(inputs, "numbers")
		shown := op.root.toPulumi(must(op.root.toTerraform(inputs, value)), quietly)
		for key, input := range inputs {
			if !shown[key].DeepEquals(input) {
				t.Fatalf("%v came back as %v", input, shown[key])
			}
		}
	})
}

// FuzzState holds that no stored outputs or inputs make the plugin panic, or send the provider broken JSON.
func FuzzState(f *testing.F) {
	s := everything(f)
	op := s.operation().quiet()
	value := s.parse(`{"id": "1", "big": 7, "any": {"type": "number", "value": 12345678901234567890}, "first": [["a"]], "numbers": [1, 2.5],
		"pair": ["a", 1], "objects": {"k": {"a_b": "x", "m": {"y": true}}}, "one": [{"a": "b"}], "set": [{"n": 1}], "map": {"k": {}}, "single": {}}`)
	_, outputs, _ := op.record(instance{value, stateMeta{SchemaVersion: 1, Private: []byte("p"), Tainted: true}})
	f.Add(must(encode(outputs).MarshalJSON()))
	f.Add(must(encode(withoutInternals(outputs)).MarshalJSON()))
	f.Fuzz(func(t *testing.T, data []byte) {
		knownSecrets.texts = nil
		sent := &structpb.Struct{}
		if sent.UnmarshalJSON(data) != nil {
			return
		}
		properties := decodeStored(sent)
		if config, err := op.root.toTerraform(properties, value); err == nil {
			must(op.pack(config))
			op.root.omissions(config, nil)
			displayOf(op.root, value, config, properties).response(nil)
		}
		stored, err := parseState(properties)
		if err != nil {
			return
		}
		if stored.raw != nil && !json.Valid(stored.raw) {
			t.Fatal(string(stored.raw))
		}
		// An unknown, which no state has, is the one thing that has no JSON.
		if _, err := json.Marshal(op.root.guessRaw(resource.NewObjectProperty(properties))); err != nil && !properties.ContainsUnknowns() {
			t.Fatal(err)
		}
		stored.outdated(op.root)
		op.currentInputs(properties, stored, value)
	})
}
