package bridge

// Helpers for Pulumi's values.

import (
	"maps"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

var (
	null    = resource.NewNullProperty()
	unknown = resource.MakeComputed(resource.NewStringProperty(""))
)

// mapped never returns nil, which JSON would spell as null.
func mapped[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for index, item := range items {
		converted[index] = convert(item)
	}
	return converted
}

// part is null unless value is an object that has key. It may be a secret.
func part(value resource.PropertyValue, key resource.PropertyKey) resource.PropertyValue {
	if value = revealed(value); value.IsObject() {
		return value.ObjectValue()[key]
	}
	return null
}

// itemsOf is empty unless value is an array.
func itemsOf(value resource.PropertyValue) []resource.PropertyValue {
	if value = revealed(value); value.IsArray() {
		return value.ArrayValue()
	}
	return nil
}

// withoutInternals copies all but the keys that start with two underscores.
func withoutInternals(properties resource.PropertyMap) resource.PropertyMap {
	public := properties.Copy()
	maps.DeleteFunc(public, func(key resource.PropertyKey, _ resource.PropertyValue) bool {
		return resource.IsInternalPropertyKey(key)
	})
	return public
}

// below extends a path without sharing memory with its other extensions.
func below(path resource.PropertyPath, step any) resource.PropertyPath {
	if key, ok := step.(resource.PropertyKey); ok {
		step = string(key)
	}
	return append(slices.Clip(path), step)
}

// A visitor returns the value to use in place of the one it is given, which is never null, unknown or a secret.
// It may change an object in place.
type visitor func(f *field, value resource.PropertyValue, path resource.PropertyPath) resource.PropertyValue

// transform copies an entity's properties, visiting each value before its children.
func (f *field) transform(properties resource.PropertyMap, visit visitor) resource.PropertyMap {
	return f.transformValue(resource.NewObjectProperty(properties), nil, visit).ObjectValue()
}

func (f *field) transformValue(value resource.PropertyValue, path resource.PropertyPath, visit visitor) resource.PropertyValue {
	switch {
	case value.IsNull() || value.IsComputed():
		return value
	case value.IsSecret():
		return secret(f.transformValue(revealed(value), path, visit))
	case value.IsObject():
		value = resource.NewObjectProperty(value.ObjectValue().Copy())
	}
	switch value = visit(f, value, path); {
	case f.Type == kindOne:
		return f.Elem.transformValue(value, path, visit)
	case f.Type == kindList && value.IsArray():
		elements := slices.Clone(value.ArrayValue())
		for index, element := range elements {
			elements[index] = f.Elem.transformValue(element, below(path, index), visit)
		}
		return resource.NewArrayProperty(elements)
	case f.Type == kindMap && value.IsObject():
		for key, element := range value.ObjectValue() {
			value.ObjectValue()[key] = f.Elem.transformValue(element, below(path, key), visit)
		}
	case f.Type == kindObject && value.IsObject():
		for _, child := range f.Fields {
			if element, ok := value.ObjectValue()[child.Name]; ok {
				value.ObjectValue()[child.Name] = child.transformValue(element, below(path, child.Name), visit)
			}
		}
	}
	return value
}
