package bridge

// Helpers for Terraform's values.

import (
	"maps"
	"slices"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/configs/configschema"
	"github.com/zclconf/go-cty/cty"
)

// absent is a null of no particular type.
var absent = cty.NullVal(cty.DynamicPseudoType)

func present(value cty.Value) bool { return value.IsKnown() && !value.IsNull() }

// hasElements tells whether value is a list, a set or a tuple, and neither null nor unknown.
func hasElements(value cty.Value) bool {
	valueType := value.Type()
	return present(value) && (valueType.IsListType() || valueType.IsSetType() || valueType.IsTupleType())
}

// hasMembers tells whether value is an object or a map, and neither null nor unknown.
func hasMembers(value cty.Value) bool {
	return present(value) && (value.Type().IsObjectType() || value.Type().IsMapType())
}

func elementsOf(value cty.Value) []cty.Value {
	if !hasElements(value) {
		return nil
	}
	return value.AsValueSlice()
}

// membersOf returns a new map, which is never nil.
func membersOf(value cty.Value) map[string]cty.Value {
	if !hasMembers(value) || value.LengthInt() == 0 {
		return map[string]cty.Value{}
	}
	return value.AsValueMap()
}

// namesOf sorts the names that either map has.
func namesOf(first, second map[string]cty.Value) []string {
	all := maps.Clone(first)
	maps.Copy(all, second)
	return slices.Sorted(maps.Keys(all))
}

// with copies an object, with another value for one attribute.
func with(object cty.Value, name string, value cty.Value) cty.Value {
	attributes := membersOf(object)
	attributes[name] = value
	return cty.ObjectVal(attributes)
}

// withEmptyBlocks spells each absent block as a configuration does. Older providers answer with nulls there.
func (f *field) withEmptyBlocks(value cty.Value) cty.Value {
	var c converter
	switch {
	case value.IsNull() && f.block != nil && f.block.Nesting != configschema.NestingSingle:
		return c.convert(f, null)
	case !present(value):
		return value
	case f.Type == kindMap:
		members := membersOf(value)
		for name, member := range members {
			members[name] = f.Elem.withEmptyBlocks(member)
		}
		return c.mapOf(f, members)
	case f.Elem != nil:
		return c.listOf(f, mapped(elementsOf(value), f.Elem.withEmptyBlocks))
	}
	attributes := membersOf(value)
	for name, child := range f.Fields {
		if child.block != nil {
			attributes[name] = child.withEmptyBlocks(attributes[name])
		}
	}
	return cty.ObjectVal(attributes)
}
