package bridge

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"google.golang.org/protobuf/types/known/structpb"
)

var wireOptions = plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true}

// codec converts to and from the engine's messages, and keeps the first error.
type codec struct{ err error }

func (c *codec) decode(message *structpb.Struct) resource.PropertyMap {
	properties, err := plugin.UnmarshalProperties(message, wireOptions)
	if err != nil {
		c.keep(err)
		return resource.PropertyMap{}
	}
	return properties
}

func (c *codec) encode(properties resource.PropertyMap) *structpb.Struct {
	message, err := plugin.MarshalProperties(properties, wireOptions)
	c.keep(err)
	return message
}

func (c *codec) keep(err error) {
	if c.err == nil {
		c.err = err
	}
}

// A visitor returns the value to use in place of the one it is given, which is never null, unknown or a secret.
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
		return secret(f.transformValue(value.SecretValue().Element, path, visit))
	case value.IsObject():
		value = resource.NewObjectProperty(value.ObjectValue().Copy())
	}
	value = visit(f, value, path)
	path = slices.Clip(path)
	switch {
	case f.Type == kindOne:
		return f.Elem.transformValue(value, path, visit)
	case f.Type == kindList && value.IsArray():
		elements := slices.Clone(value.ArrayValue())
		for index, element := range elements {
			elements[index] = f.Elem.transformValue(element, append(path, index), visit)
		}
		return resource.NewArrayProperty(elements)
	case f.Type == kindMap && value.IsObject():
		for key, element := range value.ObjectValue() {
			value.ObjectValue()[key] = f.Elem.transformValue(element, append(path, string(key)), visit)
		}
	case f.Type == kindObject && value.IsObject():
		for _, child := range f.Fields {
			if element, ok := value.ObjectValue()[child.Name]; ok {
				value.ObjectValue()[child.Name] = child.transformValue(element, append(path, string(child.Name)), visit)
			}
		}
	}
	return value
}

func secret(value resource.PropertyValue) resource.PropertyValue {
	if value.IsSecret() {
		return value
	}
	return resource.MakeSecret(value)
}

func revealed(value resource.PropertyValue) resource.PropertyValue {
	for value.IsSecret() {
		value = value.SecretValue().Element
	}
	return value
}

// markSecrets marks what the mapping calls secret, and keeps those values out of messages from now on.
func (f *field) markSecrets(properties resource.PropertyMap) resource.PropertyMap {
	marked := f.transform(properties, func(f *field, value resource.PropertyValue, _ resource.PropertyPath) resource.PropertyValue {
		if f.Secret {
			return secret(value)
		}
		return value
	})
	knownSecrets.learn(resource.NewObjectProperty(marked), false)
	return marked
}

// carrySecrets makes each result secret that has the name of a secret in source. The bridge drops all such marks.
func carrySecrets(results, source resource.PropertyMap) {
	for key, original := range source {
		result, ok := results[key]
		if !ok || !original.ContainsSecrets() {
			continue
		}
		if result.IsObject() && original.IsObject() && hasEveryKey(result.ObjectValue(), original.ObjectValue()) {
			carrySecrets(result.ObjectValue(), original.ObjectValue())
		} else {
			// The elements of a set move and properties get renamed, so nothing finer is safe.
			results[key] = secret(result)
		}
	}
}

func hasEveryKey(properties, of resource.PropertyMap) bool {
	for key, value := range of {
		if _, ok := properties[key]; !ok && !value.IsNull() {
			return false
		}
	}
	return true
}
