package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/reservedkeys"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// stateMeta is the output __meta. The bridge writes all but Failed.
type stateMeta struct {
	SchemaVersion int64  `json:"schema_version,string,omitempty"`
	Private       []byte `json:"private_state,omitempty"`
	// Failed marks the state that a failed create or update left, which may claim more than was done.
	Failed bool `json:"failed,omitempty"`
}

func metaOf(outputs resource.PropertyMap) (meta stateMeta, err error) {
	if text := revealed(outputs[reservedkeys.Meta]); text.IsString() {
		if err = json.Unmarshal([]byte(text.StringValue()), &meta); err != nil {
			err = fmt.Errorf("`%s` in the resource's state is damaged: %w", reservedkeys.Meta, err)
		}
	}
	return meta, err
}

func markFailed(outputs resource.PropertyMap) error {
	meta, err := metaOf(outputs)
	if err != nil {
		return err
	}
	meta.Failed = true
	text, err := json.Marshal(meta)
	outputs[reservedkeys.Meta] = resource.NewStringProperty(string(text))
	return err
}

// state is a resource as the engine has stored it, perhaps under an earlier mapping or version of the provider.
type state struct {
	outputs resource.PropertyMap
	meta    stateMeta
	// raw is Terraform's own JSON, which no mapping affects. A state from an older bridge has none.
	raw   []byte
	delta tfbridge.RawStateDelta
}

func parseState(outputs resource.PropertyMap) (*state, error) {
	meta, err := metaOf(outputs)
	s := &state{outputs: outputs, meta: meta}
	stored, ok := outputs[reservedkeys.RawStateDelta]
	if err != nil || !ok {
		return s, err
	}
	if s.delta, err = tfbridge.UnmarshalRawStateDelta(stored); err == nil {
		s.raw, err = s.delta.Recover(resource.NewObjectProperty(outputs))
	}
	return s, err
}

// renamed gives the top level of stored inputs or outputs the names that root has for them now.
func (s *state) renamed(root *field, properties resource.PropertyMap) resource.PropertyMap {
	if s.delta.Obj == nil {
		return properties
	}
	result := resource.PropertyMap{}
	for key, value := range properties {
		name, irregular := s.delta.Obj.Renamed[key]
		if !irregular {
			name = tfbridge.PulumiToTerraformName(string(key), nil, nil)
		}
		if current := root.Fields[name]; current != nil {
			key = current.Name
		}
		result[key] = value
	}
	return result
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
			child, key := f.Elem, resource.PropertyKey(name)
			if named := f.Fields[name]; named != nil {
				child, key = named, named.Name
			}
			if child != nil && !child.describes(element, value.ObjectValue()[key]) {
				return false
			}
		}
	case f.Type == kindAny:
		// A dynamic value is stored beside its type, and may be a typed null.
		return !value.IsNull() || isObject && object["value"] == nil
	default:
		return !value.IsNull() && (isList || !value.IsArray())
	}
	return true
}

// missingID is the ID of a resource that has none, as in Pulumi's dynamic bridge.
const missingID = tfbridge.MissingIDPlaceholder

// idOf never returns a secret: the engine stores and prints IDs in clear.
func (e *entity) idOf(outputs resource.PropertyMap) resource.ID {
	if source := e.root.Fields[e.ID]; source != nil {
		switch value := outputs[source.Name]; {
		case value.IsString() && value.StringValue() != "":
			return resource.ID(value.StringValue())
		case value.IsNumber():
			return resource.ID(strconv.FormatFloat(value.NumberValue(), 'f', -1, 64))
		}
	}
	return missingID
}

// restoreID puts the ID into outputs that lack it: those given to a resource's `get`, or kept by an older bridge.
func (e *entity) restoreID(s *state, id string) {
	source := e.root.Fields[e.ID]
	if source != nil && s.raw == nil && id != "" && id != missingID && len(s.outputs) > 0 && s.outputs[source.Name].IsNull() {
		s.outputs[source.Name] = resource.NewStringProperty(id)
	}
}

// The bridge fails on a top-level `timeouts` unless it is an object with every field set, and only once the resource
// is made. So that value passes through it under another name.
const (
	timeoutsName   = "timeouts"
	parkedTimeouts = "__timeouts"
)

func parkTimeouts(outputs resource.PropertyMap) {
	if value, ok := outputs[timeoutsName]; ok {
		outputs[parkedTimeouts] = value
		delete(outputs, timeoutsName)
	}
}

// unparkTimeouts also records the value in the delta, from which the bridge recovers Terraform's own state.
func (e *entity) unparkTimeouts(outputs resource.PropertyMap) error {
	if value, ok := outputs[parkedTimeouts]; ok {
		outputs[timeoutsName] = value
		delete(outputs, parkedTimeouts)
	}
	stored, ok := outputs[reservedkeys.RawStateDelta]
	timeouts := e.root.Fields[timeoutsName]
	if !ok || timeouts == nil {
		return nil
	}
	raw := timeouts.rawOf(outputs[timeoutsName])
	if raw == nil {
		return nil
	}
	replacement := resource.NewPropertyValue(map[string]any{"replace": map[string]any{"raw": raw}})
	if outputs[timeoutsName].ContainsSecrets() {
		replacement = secret(replacement)
	}
	path := resource.PropertyPath{"obj", "ps", timeoutsName}
	if _, ok := path.Add(stored, replacement); !ok {
		return errors.New("cannot record `timeouts` in the resource's state")
	}
	return nil
}

// rawOf turns a value back into Terraform's JSON.
func (f *field) rawOf(value resource.PropertyValue) any {
	value = revealed(value)
	switch {
	case value.IsNull() && f.nesting != 0 && (f.Type == kindOne || f.Type == kindList):
		return []any{}
	case value.IsNull():
		return nil
	case f.Type == kindOne:
		return []any{f.Elem.rawOf(value)}
	case f.Type == kindList && value.IsArray():
		list := []any{}
		for _, element := range value.ArrayValue() {
			list = append(list, f.Elem.rawOf(element))
		}
		return list
	case f.Type == kindObject && value.IsObject():
		object := map[string]any{}
		for name, child := range f.Fields {
			object[name] = child.rawOf(value.ObjectValue()[child.Name])
		}
		return object
	default:
		return value.Mappable()
	}
}
