package bridge

// Stored properties that are older than a rename, a change of shape or a new secret.

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"
)

// renamed gives the top level of stored inputs or outputs the names that root has for them now.
func (s *state) renamed(root *field, properties resource.PropertyMap) resource.PropertyMap {
	result := resource.PropertyMap{}
	for key, value := range properties {
		if current := root.Fields[terraformName(at(s.outputs[deltaKey], "obj"), key)]; current != nil {
			key = current.Name
		}
		result[key] = value
	}
	return result
}

// currentInputs gives stored inputs their present names. One that has another shape now is taken from the state.
func (o *operation) currentInputs(inputs resource.PropertyMap, stored *state, value cty.Value) resource.PropertyMap {
	if _, refusals := o.root.prepare(inputs); len(refusals) == 0 || !present(value) {
		return inputs
	}
	inputs = stored.renamed(o.root, inputs)
	fromState := o.root.inputsOf(o.root.toPulumi(value, quietly), func(*field, resource.PropertyValue) bool { return true })
	carrySecrets(fromState, inputs)
	for key, input := range inputs {
		if _, refusals := o.root.prepare(resource.PropertyMap{key: input}); len(refusals) > 0 && o.root.property(key) != nil {
			inputs[key] = fromState[key]
		}
	}
	return inputs
}

// needsRewrite tells whether an unchanged resource needs an update, which does not reach the provider, only because
// the engine would keep its old outputs. That is spared for a renamed value that the program itself has.
func (o *operation) needsRewrite(stored *state, value cty.Value, inputs resource.PropertyMap) bool {
	const harmless = "this update rewrites the state and leaves the resource as it is"
	if key, found := o.exposed(stored, value, inputs); found {
		o.inform(fmt.Sprintf("`%s` has become a secret; %s", key, harmless))
		return true
	}
	outdated := stored.outdated(o.root)
	lost := slices.IndexFunc(outdated, func(key resource.PropertyKey) bool { return stored.outputs.HasValue(key) || !inputs.HasValue(key) })
	if lost >= 0 {
		o.inform(fmt.Sprintf("the state has `%s` under an older name or shape; %s", outdated[lost], harmless))
	} else if len(outdated) > 0 {
		o.warn(fmt.Sprintf("the state has `%s` under an older name; run `pulumi refresh` before you read it as an output", outdated[0]))
	}
	return lost >= 0
}

// exposed finds a secret input whose output is stored in clear.
func (o *operation) exposed(stored *state, value cty.Value, inputs resource.PropertyMap) (resource.PropertyKey, bool) {
	olds := stored.renamed(o.root, stored.outputs)
	for _, key := range inputs.StableKeys() {
		if inputs[key].ContainsSecrets() && olds.HasValue(key) && !olds[key].ContainsSecrets() {
			// A write-only secret has no output to hide.
			outputs, _ := o.quiet().outputs(value, inputs)
			if outputs[key].ContainsSecrets() {
				return key, true
			}
		}
	}
	return "", false
}

// outdated lists the outputs that the state holds under another name or shape than root gives them now.
func (s *state) outdated(root *field) []resource.PropertyKey {
	var attributes map[string]any
	if json.Unmarshal(s.raw, &attributes) != nil {
		return nil
	}
	var keys []resource.PropertyKey
	for name, child := range root.Fields {
		if !child.Hidden && !child.describes(attributes[name], s.outputs[child.Name]) {
			keys = append(keys, child.Name)
		}
	}
	slices.Sort(keys)
	return keys
}

// describes tells whether value is laid out as this field lays out the Terraform value raw.
func (f *field) describes(raw any, value resource.PropertyValue) bool {
	value = revealed(value)
	list, isList := raw.([]any)
	object, isObject := raw.(map[string]any)
	switch {
	case raw == nil || isList && len(list) == 0 || isObject && len(object) == 0:
	case f.valueType == cty.DynamicPseudoType || f.Type == kindAny:
		// A dynamic value is stored beside its type, and may be a typed null.
		return !value.IsNull() || isObject && object["value"] == nil || f.Type == kindOne
	case f.Type == kindOne && isList:
		return f.Elem.describes(list[0], value)
	case f.Type == kindList && isList:
		if !value.IsArray() {
			return false
		}
		for index, element := range value.ArrayValue() {
			if index < len(list) && !f.Elem.describes(list[index], element) {
				return false
			}
		}
	case (f.Type == kindMap || f.Type == kindObject) && isObject:
		if !value.IsObject() {
			return false
		}
		for name, element := range object {
			if child, key := f.member(name); child != anyField && !child.Hidden && !child.describes(element, value.ObjectValue()[key]) {
				return false
			}
		}
	default:
		return !value.IsNull() && (isList || !value.IsArray())
	}
	return true
}
