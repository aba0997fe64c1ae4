package bridge

import (
	"fmt"
	"math"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/configs/configschema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// toTerraform turns inputs into a configuration. Beside an error, the values that did not fit are null.
//
// prior is the resource's state, or null. It supplies what a program cannot say, so that this counts as no change:
// the last digits of a large number, and whether a dynamic value is a list or a tuple.
func (f *field) toTerraform(inputs resource.PropertyMap, prior cty.Value) (cty.Value, error) {
	c := converter{stored: map[*field][]cty.Value{}}
	c.remember(f, prior)
	config := c.convert(f, resource.NewObjectProperty(inputs))
	return config, c.err
}

// converter keeps the first error.
type converter struct {
	err error
	// stored has those values of the state that say more than their Pulumi form.
	stored map[*field][]cty.Value
}

func (c *converter) remember(f *field, value cty.Value) {
	switch {
	case !present(value):
	case f.Type == kindAny || value.Type() == cty.Number && math.Abs(floatOf(value)) >= exactLimit:
		c.stored[f] = append(c.stored[f], value)
	case hasMembers(value):
		for name, member := range membersOf(value) {
			child, _ := f.member(name)
			c.remember(child, member)
		}
	default:
		for _, element := range elementsOf(value) {
			c.remember(f.Elem, element)
		}
	}
}

// convert spells a value as Terraform does: an absent block is empty, an absent attribute null, and a set is merged.
func (c *converter) convert(f *field, value resource.PropertyValue) cty.Value {
	switch value = revealed(value); {
	case value.IsComputed():
		return cty.UnknownVal(f.valueType)
	case value.IsNull() && (f.block == nil || f.block.Nesting == configschema.NestingSingle):
		return cty.NullVal(f.valueType)
	case f.Type == kindOne && !value.IsNull():
		return c.listOf(f, []cty.Value{c.convert(f.Elem, value)})
	case f.Type == kindOne || f.Type == kindList && (value.IsArray() || value.IsNull()):
		return c.listOf(f, mapped(itemsOf(value), func(item resource.PropertyValue) cty.Value { return c.element(f, item) }))
	case f.Type == kindMap && value.IsNull():
		return c.mapOf(f, nil)
	case f.Type == kindMap && value.IsObject():
		members := map[string]cty.Value{}
		for _, key := range value.ObjectValue().StableKeys() {
			members[cty.NormalizeString(string(key))] = c.element(f, value.ObjectValue()[key])
		}
		return c.mapOf(f, members)
	case f.Type == kindObject && (value.IsObject() || value.IsNull()):
		attributes := make(map[string]cty.Value, len(f.Fields))
		for name, child := range f.Fields {
			attributes[name] = c.convert(child, part(value, child.Name))
		}
		return cty.ObjectVal(attributes)
	}
	literal := literalOf(value)
	for _, stored := range c.stored[f] {
		if plainOf(stored).DeepEquals(plainOf(literal)) {
			return stored
		}
	}
	return c.typed(f, literal)
}

// element makes of an unknown block one whose inputs are unknown. Terraform has no other, and providers count on that.
func (c *converter) element(f *field, value resource.PropertyValue) cty.Value {
	if f.block != nil && revealed(value).IsComputed() {
		inputs := resource.PropertyMap{}
		for _, child := range f.Elem.Fields {
			if child.isInput() {
				inputs[child.Name] = unknown
			}
		}
		value = resource.NewObjectProperty(inputs)
	}
	return c.convert(f.Elem, value)
}

// listOf makes the field's list, set or tuple.
func (c *converter) listOf(f *field, elements []cty.Value) cty.Value {
	switch {
	case f.dynamic || f.Type == kindAny:
		return c.typed(f, cty.TupleVal(elements))
	case len(elements) == 0 && f.isSet():
		return cty.SetValEmpty(f.Elem.valueType)
	case len(elements) == 0:
		return cty.ListValEmpty(f.Elem.valueType)
	case f.isSet():
		return cty.SetVal(elements)
	}
	return cty.ListVal(elements)
}

// mapOf makes the field's map or object.
func (c *converter) mapOf(f *field, members map[string]cty.Value) cty.Value {
	switch {
	case f.Type == kindObject:
		return cty.ObjectVal(members)
	case f.dynamic || f.Type == kindAny:
		return c.typed(f, cty.ObjectVal(members))
	case len(members) == 0:
		return cty.MapValEmpty(f.Elem.valueType)
	}
	return cty.MapVal(members)
}

func (c *converter) typed(f *field, value cty.Value) cty.Value {
	converted, err := convert.Convert(value, f.valueType)
	if err == nil {
		return converted
	}
	if c.err == nil {
		c.err = fmt.Errorf("`%s` does not have the right type: %w", f.label, err)
	}
	return cty.NullVal(f.valueType)
}

// literalOf is the value that the same literal has in Terraform's language.
func literalOf(value resource.PropertyValue) cty.Value {
	switch value = revealed(value); {
	case value.IsComputed():
		return cty.DynamicVal
	case value.IsString():
		return cty.StringVal(value.StringValue())
	case value.IsBool():
		return cty.BoolVal(value.BoolValue())
	case value.IsNumber():
		return numberOf(value.NumberValue())
	case value.IsArray():
		return cty.TupleVal(mapped(value.ArrayValue(), literalOf))
	case value.IsObject():
		attributes := map[string]cty.Value{}
		for _, key := range value.ObjectValue().StableKeys() {
			attributes[cty.NormalizeString(string(key))] = literalOf(value.ObjectValue()[key])
		}
		return cty.ObjectVal(attributes)
	}
	return absent
}
