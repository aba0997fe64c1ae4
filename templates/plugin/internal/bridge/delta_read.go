package bridge

// A delta says how to get Terraform's JSON from a Pulumi value. It is an object with one of these keys, or absent
// where the two are the same:
//
//	obj      an object: `ps` has the deltas of its properties, `renamed` the Terraform names that are not the snake
//	         case of theirs, and `ignored` those that Terraform does not have
//	map, arr a map or a list: `el` has the deltas of its elements
//	plu      a list that is shown as its one element, whose delta is `i`, or as null if it is empty
//	num      a number that is shown as text
//	replace  a copy, in `raw`. Where that has lost digits as a float, `text` has the JSON itself
//	asset    an asset, from a hand-written bridge

import (
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// restore gives Terraform's JSON of outputs that have a delta.
func restore(outputs resource.PropertyMap) ([]byte, error) {
	attributes := outputs.Copy()
	for _, reserved := range []resource.PropertyKey{metaKey, deltaKey, filledInKey} {
		delete(attributes, reserved)
	}
	var r restorer
	raw := r.restore(outputs[deltaKey], resource.NewObjectProperty(attributes))
	if r.misfit {
		return nil, errors.New("a value has another shape than was recorded")
	}
	text, err := json.Marshal(raw)
	if err != nil {
		// The cause would quote the value.
		return nil, errors.New("a number or a copy is not valid JSON")
	}
	return text, nil
}

type restorer struct{ misfit bool }

// at follows keys through a delta, any part of which may be secret.
func at(delta resource.PropertyValue, keys ...resource.PropertyKey) resource.PropertyValue {
	for _, key := range keys {
		delta = part(delta, key)
	}
	return revealed(delta)
}

func (r *restorer) restore(delta, value resource.PropertyValue) any {
	has := func(key resource.PropertyKey) bool { return !at(delta, key).IsNull() }
	switch value = revealed(value); {
	case at(delta, "replace", "text").IsString():
		return json.RawMessage(at(delta, "replace", "text").StringValue())
	case has("replace"):
		return jsonOf(at(delta, "replace", "raw"))
	case has("plu") && value.IsNull():
		return []any{}
	case has("plu"):
		return []any{r.restore(at(delta, "plu", "i"), value)}
	case has("num") && value.IsString():
		return json.Number(value.StringValue())
	case has("obj") && value.IsObject():
		return r.restoreObject(at(delta, "obj"), value.ObjectValue())
	case has("map") && value.IsObject():
		members := map[string]any{}
		for key, element := range value.ObjectValue() {
			members[string(key)] = r.restore(at(delta, "map", "el", key), element)
		}
		return members
	case value.IsArray():
		elements := make([]any, len(value.ArrayValue()))
		for index, element := range value.ArrayValue() {
			elements[index] = r.restore(at(delta, "arr", "el", indexKey(index)), element)
		}
		return elements
	case value.IsObject() || value.IsComputed():
		r.misfit = true
	}
	return jsonOf(value)
}

func (r *restorer) restoreObject(delta resource.PropertyValue, properties resource.PropertyMap) map[string]any {
	keys, deltas := properties.StableKeys(), at(delta, "ps")
	if deltas.IsObject() {
		// A property that is absent may still stand for something, such as an empty list.
		keys = append(keys, deltas.ObjectValue().StableKeys()...)
	}
	slices.Sort(keys)
	members, ignored := map[string]any{}, itemsOf(at(delta, "ignored"))
	for _, key := range slices.Compact(keys) {
		if !slices.ContainsFunc(ignored, resource.NewStringProperty(string(key)).DeepEquals) {
			members[terraformName(delta, key)] = r.restore(part(deltas, key), properties[key])
		}
	}
	return members
}

func indexKey(index int) resource.PropertyKey { return resource.PropertyKey(strconv.Itoa(index)) }

// jsonOf is a value as it is, for encoding/json.
func jsonOf(value resource.PropertyValue) any {
	switch value = revealed(value); {
	case value.IsNumber():
		return json.Number(numberText(value.NumberValue()))
	case value.IsString() || value.IsBool():
		return value.V
	case value.IsArray():
		return mapped(value.ArrayValue(), jsonOf)
	case value.IsObject():
		members := map[string]any{}
		for key, member := range value.ObjectValue() {
			members[string(key)] = jsonOf(member)
		}
		return members
	}
	return nil
}

// terraformName is the name that a property had in Terraform, by the `obj` delta of its object.
func terraformName(delta resource.PropertyValue, key resource.PropertyKey) string {
	if recorded := at(delta, "renamed", key); recorded.IsString() {
		return recorded.StringValue()
	}
	return snakeCase(key)
}

func snakeCase(key resource.PropertyKey) string {
	var name strings.Builder
	for index, letter := range key {
		if 'A' <= letter && letter <= 'Z' {
			if letter += 'a' - 'A'; index > 0 {
				name.WriteByte('_')
			}
		}
		name.WriteRune(letter)
	}
	return name.String()
}
