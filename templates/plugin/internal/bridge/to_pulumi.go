package bridge

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"
)

// toPulumi turns a state into properties, with the mapping's secrets marked. It cannot fail, because it runs after a
// resource has been made. It calls warn for each value that it cannot show whole; the delta keeps those.
func (f *field) toPulumi(state cty.Value, warn func(string)) resource.PropertyMap {
	return f.markSecrets(f.show(state, warn).ObjectValue())
}

// quietly is the warn of a conversion whose result nobody sees.
func quietly(string) {}

func (f *field) show(value cty.Value, warn func(string)) resource.PropertyValue {
	switch {
	case !present(value):
		return plainOf(value)
	case f.Type == kindObject || f.Type == kindMap:
		properties := resource.PropertyMap{}
		for name, member := range membersOf(value) {
			child, key := f.member(name)
			if shown := child.show(member, warn); !shown.IsNull() || f.Type == kindMap {
				properties[key] = shown
			}
		}
		return resource.NewObjectProperty(properties)
	case f.Elem != nil:
		return f.showElements(value, warn)
	case f.Type == kindString && value.Type() == cty.Number:
		return resource.NewStringProperty(value.AsBigFloat().Text('f', -1))
	}
	if holdsRounded(value) {
		advice := "a program that passes it on gets another number"
		if f.Type != kindAny {
			advice += "; ask the package's author to give it `type = \"string\"`"
		}
		warn(fmt.Sprintf("`%s` has more digits than a Pulumi number, and is shown rounded. The state keeps them all, but %s", f.label, advice))
	}
	return plainOf(value)
}

func (f *field) showElements(value cty.Value, warn func(string)) resource.PropertyValue {
	elements := elementsOf(value)
	if f.isSet() && len(elements) > 1 && !value.IsWhollyKnown() {
		// Neither the order nor the length is known yet.
		return unknown
	}
	shown := mapped(elements, func(element cty.Value) resource.PropertyValue { return f.Elem.show(element, warn) })
	switch {
	case f.Type == kindList:
		return resource.NewArrayProperty(shown)
	case len(shown) == 0:
		return null
	case len(shown) > 1:
		warn(fmt.Sprintf("the provider returned %d values for `%s`, and this package has room for one; "+
			"ask the package's author to make it a list", len(shown), f.label))
	}
	return shown[0]
}

func holdsRounded(value cty.Value) bool {
	if present(value) && value.Type() == cty.Number {
		return isRounded(value)
	}
	if hasMembers(value) {
		return slices.ContainsFunc(slices.Collect(maps.Values(membersOf(value))), holdsRounded)
	}
	return slices.ContainsFunc(elementsOf(value), holdsRounded)
}

// plainOf converts a value that has no mapping.
func plainOf(value cty.Value) resource.PropertyValue {
	switch valueType := value.Type(); {
	case !value.IsKnown():
		return unknown
	case value.IsNull():
		return null
	case valueType == cty.String:
		return resource.NewStringProperty(validText(value.AsString()))
	case valueType == cty.Bool:
		return resource.NewBoolProperty(value.True())
	case valueType == cty.Number:
		return resource.NewNumberProperty(floatOf(value))
	case hasMembers(value):
		properties := resource.PropertyMap{}
		for name, member := range membersOf(value) {
			properties[resource.PropertyKey(validText(name))] = plainOf(member)
		}
		return resource.NewObjectProperty(properties)
	}
	return resource.NewArrayProperty(mapped(elementsOf(value), plainOf))
}
