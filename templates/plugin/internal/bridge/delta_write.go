package bridge

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// delta records how a value differs from shown, its Pulumi form, in the format that delta_read.go describes.
// It is null if nothing needs saying.
func (f *field) delta(value cty.Value, shown resource.PropertyValue, insideSecret bool) resource.PropertyValue {
	insideSecret, shown = insideSecret || shown.IsSecret(), revealed(shown)
	switch {
	case value.IsNull() && shown.IsNull() && value.Type().Equals(f.valueType):
		return null
	case value.IsNull() || f.Type == kindAny || f.valueType == cty.DynamicPseudoType:
		// Only a copy can hold a dynamic value's type.
	case f.Type == kindOne && value.LengthInt() == 0 && shown.IsNull():
		return deltaOf("plu", nil)
	case f.Type == kindOne && value.LengthInt() == 1 && !shown.IsNull():
		return deltaOf("plu", resource.PropertyMap{"i": f.Elem.delta(elementsOf(value)[0], shown, insideSecret)})
	case f.Type == kindList && shown.IsArray() && len(shown.ArrayValue()) == value.LengthInt():
		deltas := resource.PropertyMap{}
		for index, element := range elementsOf(value) {
			deltas[indexKey(index)] = f.Elem.delta(element, shown.ArrayValue()[index], insideSecret)
		}
		if elements := compact(deltas); !elements.IsNull() {
			return deltaOf("arr", resource.PropertyMap{"el": elements})
		}
		return null
	case f.Type == kindMap && shown.IsObject() && sameKeys(membersOf(value), shown.ObjectValue()):
		deltas := resource.PropertyMap{}
		for name, element := range membersOf(value) {
			key := resource.PropertyKey(name)
			deltas[key] = f.Elem.delta(element, shown.ObjectValue()[key], insideSecret)
		}
		elements := compact(deltas)
		if insideSecret && !elements.IsNull() {
			// The keys of a secret map are secret too.
			return secret(deltaOf("map", resource.PropertyMap{"el": elements}))
		}
		return deltaOf("map", resource.PropertyMap{"el": elements})
	case f.Type == kindObject && shown.IsObject():
		return f.objectDelta(value, shown.ObjectValue(), insideSecret)
	case value.Type() == cty.Number && shown.IsString() && !value.AsBigFloat().IsInf() && shown.StringValue() == value.AsBigFloat().Text('f', -1):
		return deltaOf("num", nil)
	case value.Type() == cty.Number && (isRounded(value) || math.Abs(floatOf(value)) >= exactLimit):
	case value.Type().IsPrimitiveType() && shown.DeepEquals(plainOf(value)):
		return null
	}
	return copyOf(value, f.valueType)
}

func (f *field) objectDelta(value cty.Value, shown resource.PropertyMap, insideSecret bool) resource.PropertyValue {
	deltas, renamed, added := resource.PropertyMap{}, resource.PropertyMap{}, shown.Copy()
	for name, child := range f.Fields {
		key := child.Name
		deltas[key] = child.delta(value.GetAttr(name), shown[key], insideSecret)
		if _, isShown := shown[key]; (isShown || deltas.HasValue(key)) && snakeCase(key) != name {
			renamed[key] = resource.NewStringProperty(name)
		}
		delete(added, key)
	}
	members := resource.PropertyMap{"ps": compact(deltas), "renamed": compact(renamed)}
	if len(added) > 0 {
		// A hook has added them.
		members["ignored"] = resource.NewArrayProperty(mapped(added.StableKeys(), func(key resource.PropertyKey) resource.PropertyValue {
			return resource.NewStringProperty(string(key))
		}))
	}
	return deltaOf("obj", members)
}

func sameKeys(members map[string]cty.Value, properties resource.PropertyMap) bool {
	for name := range members {
		if _, ok := properties[resource.PropertyKey(name)]; !ok {
			return false
		}
	}
	return len(members) == len(properties)
}

// copyOf is always secret: the engine may make the original one after we have answered.
func copyOf(value cty.Value, valueType cty.Type) resource.PropertyValue {
	text, err := ctyjson.Marshal(finite(value), valueType)
	if err != nil {
		// Only a value of another type than the field's has no JSON, and unpack gives none.
		panic(err)
	}
	content := resource.PropertyMap{"raw": null}
	var raw any
	if json.Unmarshal(text, &raw) == nil {
		content["raw"] = resource.NewPropertyValue(raw)
	}
	// `raw` has passed through floats. It is there for Pulumi's bridges, which know nothing else.
	if again, _ := json.Marshal(jsonOf(content["raw"])); !bytes.Equal(again, text) && (raw == nil || holdsRounded(value)) {
		content["text"] = resource.NewStringProperty(string(text))
	}
	return secret(resource.NewObjectProperty(resource.PropertyMap{"replace": resource.NewObjectProperty(content)}))
}

// finite makes an infinity the largest float, since JSON has none.
func finite(value cty.Value) cty.Value {
	// The function returns no error, so neither does Transform.
	value, _ = cty.Transform(value, func(_ cty.Path, inner cty.Value) (cty.Value, error) {
		if present(inner) && inner.Type() == cty.Number && inner.AsBigFloat().IsInf() {
			return numberOf(floatOf(inner)), nil
		}
		return inner, nil
	})
	return value
}

// compact leaves out nulls, and is null itself if nothing remains.
func compact(members resource.PropertyMap) resource.PropertyValue {
	maps.DeleteFunc(members, func(_ resource.PropertyKey, value resource.PropertyValue) bool { return value.IsNull() })
	if len(members) == 0 {
		return null
	}
	return resource.NewObjectProperty(members)
}

func deltaOf(key resource.PropertyKey, members resource.PropertyMap) resource.PropertyValue {
	content := compact(members)
	if content.IsNull() {
		content = resource.NewObjectProperty(resource.PropertyMap{})
	}
	return resource.NewObjectProperty(resource.PropertyMap{key: content})
}
