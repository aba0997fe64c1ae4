package bridge

import (
	"maps"
	"slices"
	"strings"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/convert"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/plans/objchange"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/terraform-plugin-go/tfprotov6/toproto"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
)

func isNull(value *tf.DynamicValue) bool {
	if value == nil {
		return true
	}
	null, err := value.IsNull()
	return err == nil && null
}

func (e *entity) pack(value tftypes.Value) (*tf.DynamicValue, error) {
	packed, err := tf.NewDynamicValue(e.valueType, value)
	return &packed, err
}

// A rule returns a replacement for a known Terraform value, or false to keep it.
type rule func(f *field, value tftypes.Value) (tftypes.Value, bool)

// rewrite applies a rule throughout one of the entity's values, parents first, and tells whether anything changed.
func (e *entity) rewrite(packed **tf.DynamicValue, apply rule) (bool, error) {
	value, err := (*packed).Unmarshal(e.valueType)
	if err != nil {
		return false, err
	}
	value, changed := e.root.rewrite(value, apply)
	if changed {
		*packed, err = e.pack(value)
	}
	return changed, err
}

func (f *field) rewrite(value tftypes.Value, apply rule) (tftypes.Value, bool) {
	if f == nil || !value.IsKnown() {
		return value, false
	}
	replacement, replaced := apply(f, value)
	if replaced {
		value = replacement
	}
	changed := false
	switch f.Type {
	case kindList, kindOne:
		elements := slices.Clone(elementsOf(value))
		for index, element := range elements {
			if element, ok := f.Elem.rewrite(element, apply); ok {
				elements[index], changed = element, true
			}
		}
		if changed {
			value = tftypes.NewValue(value.Type(), elements)
		}
	case kindMap, kindObject:
		attributes := attributesOf(value)
		for name, attribute := range attributes {
			child := f.Elem
			if f.Type == kindObject {
				child = f.Fields[name]
			}
			if attribute, ok := child.rewrite(attribute, apply); ok {
				attributes[name], changed = attribute, true
			}
		}
		if changed {
			value = tftypes.NewValue(value.Type(), attributes)
		}
	}
	return value, replaced || changed
}

// elementsOf is empty for anything but a known list or set.
func elementsOf(value tftypes.Value) (elements []tftypes.Value) {
	if value.As(&elements) != nil {
		return nil
	}
	return elements
}

// attributesOf copies the content of a known map or object.
func attributesOf(value tftypes.Value) map[string]tftypes.Value {
	attributes := map[string]tftypes.Value{}
	if value.IsNull() || value.As(&attributes) != nil {
		return map[string]tftypes.Value{}
	}
	return maps.Clone(attributes)
}

// nullAttributes is the content of an object in which nothing is set.
func nullAttributes(object tftypes.Object) map[string]tftypes.Value {
	attributes := map[string]tftypes.Value{}
	for name, attributeType := range object.AttributeTypes {
		attributes[name] = tftypes.NewValue(attributeType, nil)
	}
	return attributes
}

// asTerraformSends spells what a program left out as Terraform does: an absent block is empty, an absent attribute
// null. The bridge goes by MaxItemsOne instead, and providers fail on both mistakes.
func asTerraformSends(f *field, value tftypes.Value) (tftypes.Value, bool) {
	if !value.IsNull() {
		if f.nesting == 0 && f.Type == kindOne && len(elementsOf(value)) == 0 {
			return tftypes.NewValue(value.Type(), nil), true
		}
		return value, false
	}
	switch f.nesting {
	case tf.SchemaNestedBlockNestingModeList, tf.SchemaNestedBlockNestingModeSet:
		return tftypes.NewValue(value.Type(), []tftypes.Value{}), true
	case tf.SchemaNestedBlockNestingModeMap:
		return tftypes.NewValue(value.Type(), map[string]tftypes.Value{}), true
	case tf.SchemaNestedBlockNestingModeGroup:
		return tftypes.NewValue(value.Type(), nullAttributes(value.Type().(tftypes.Object))), true
	}
	return value, false
}

// propose merges a config with the computed values of the prior state, as Terraform does before a plan.
func (e *entity) propose(prior, config *tf.DynamicValue) (*tf.DynamicValue, error) {
	typeJSON, err := e.valueType.MarshalJSON()
	if err != nil {
		return nil, err
	}
	valueType, err := ctyjson.UnmarshalType(typeJSON)
	if err != nil {
		return nil, err
	}
	priorValue, err := msgpack.Unmarshal(prior.MsgPack, valueType)
	if err != nil {
		return nil, err
	}
	configValue, err := msgpack.Unmarshal(config.MsgPack, valueType)
	if err != nil {
		return nil, err
	}
	block := convert.ProtoToConfigSchema(toproto.Schema(e.schema).GetBlock())
	proposed, err := msgpack.Marshal(objchange.ProposedNew(block, priorValue, configValue), valueType)
	return &tf.DynamicValue{MsgPack: proposed}, err
}

// mapValues replaces each value inside a packed one, children first, with a value of the same type.
func (e *entity) mapValues(packed *tf.DynamicValue, replace func(*tftypes.AttributePath, tftypes.Value) tftypes.Value) (*tf.DynamicValue, error) {
	value, err := packed.Unmarshal(e.valueType)
	if err != nil {
		return nil, err
	}
	value, err = tftypes.Transform(value, func(path *tftypes.AttributePath, value tftypes.Value) (tftypes.Value, error) {
		return replace(path, value), nil
	})
	if err != nil {
		return nil, err
	}
	return e.pack(value)
}

// withoutUnknowns makes the state of a failed change fit to store.
func (e *entity) withoutUnknowns(state *tf.DynamicValue) (*tf.DynamicValue, error) {
	return e.mapValues(state, func(_ *tftypes.AttributePath, value tftypes.Value) tftypes.Value {
		if value.IsKnown() {
			return value
		}
		return tftypes.NewValue(value.Type(), nil)
	})
}

// comparableWith makes unknown each part of a dynamic value that has become another kind of thing, such as a number
// that is now a string. The bridge cannot compare the two, but knows that an unknown is a change.
func (e *entity) comparableWith(prior, planned *tf.DynamicValue) (*tf.DynamicValue, error) {
	before, err := prior.Unmarshal(e.valueType)
	if err != nil {
		return nil, err
	}
	return e.mapValues(planned, func(path *tftypes.AttributePath, value tftypes.Value) tftypes.Value {
		found, _, err := tftypes.WalkAttributePath(before, path)
		old, isValue := found.(tftypes.Value)
		if err != nil || !isValue || old.IsNull() || value.IsNull() || kindOfType(old.Type()) == kindOfType(value.Type()) {
			return value
		}
		return tftypes.NewValue(value.Type(), tftypes.UnknownValue)
	})
}

func kindOfType(valueType tftypes.Type) string {
	name, _, _ := strings.Cut(valueType.String(), "[")
	return name
}
