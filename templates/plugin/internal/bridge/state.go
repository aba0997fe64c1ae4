package bridge

import (
	"encoding/json"
	"fmt"
	"maps"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// The two outputs that turn the others back into Terraform's state. Their format is that of Pulumi's bridges, with
// additions that those pass over, so a stack can move in either direction.
const (
	metaKey  = "__meta"
	deltaKey = "__pulumi_raw_state_delta"
)

// stateMeta is what Terraform keeps beside a resource's attributes.
type stateMeta struct {
	SchemaVersion int64  `json:"schema_version,string,omitempty"`
	Private       []byte `json:"private_state,omitempty"`
	// Identity is in the provider's own encoding, which is good for one version of its identity schema.
	Identity        []byte `json:"identity,omitempty"`
	IdentityVersion int64  `json:"identity_version,omitempty"`
	// Failed marks what a failed change left, which may claim more than was done. A read clears it.
	Failed bool `json:"failed,omitempty"`
	// Tainted marks what a failed create left, which is to be replaced.
	Tainted bool `json:"tainted,omitempty"`
}

func parseMeta(text []byte) (meta stateMeta, err error) {
	var others map[string]json.RawMessage
	if err = json.Unmarshal(text, &others); err != nil {
		return meta, err
	}
	if err = json.Unmarshal(text, &meta); err != nil {
		return meta, err
	}
	for _, ours := range []string{"schema_version", "private_state", "identity", "identity_version", "failed", "tainted"} {
		delete(others, ours)
	}
	if len(others) > 0 && meta.Private == nil {
		// A bridge that links SDKv2 stores that SDK's private data as it is, with the schema version in it.
		meta.Private = text
	}
	return meta, nil
}

// state is a resource as the engine has stored it, perhaps under an earlier mapping or version of the provider.
type state struct {
	outputs resource.PropertyMap
	meta    stateMeta
	// raw is Terraform's own JSON, which no mapping affects. A state from an older bridge has none.
	raw []byte
}

func parseState(outputs resource.PropertyMap) (s *state, err error) {
	knownSecrets.learn(outputs)
	s = &state{outputs: outputs}
	if text := revealed(outputs[metaKey]); text.IsString() {
		if s.meta, err = parseMeta([]byte(text.StringValue())); err != nil {
			return nil, fmt.Errorf("`%s` in the resource's state is damaged: %w", metaKey, err)
		}
	}
	if !outputs.HasValue(deltaKey) {
		return s, nil
	}
	if s.raw, err = restore(outputs); err != nil {
		return nil, fmt.Errorf("`%s` does not fit the resource's outputs: %w\nhint: if you have edited them, remove it", deltaKey, err)
	}
	return s, nil
}

// open gives a stored resource as the provider now sees it.
func (o *operation) open(stored *state, id string) (instance, error) {
	if stored.raw != nil {
		return o.upgrade(stored.raw, stored.meta)
	}
	outputs := withoutInternals(stored.outputs)
	if source := o.root.Fields[o.ID]; source != nil && id != missingID && !outputs.HasValue(source.Name) {
		outputs[source.Name] = resource.NewStringProperty(id)
	}
	raw, err := json.Marshal(o.root.guessRaw(resource.NewObjectProperty(outputs)))
	if err != nil {
		return o.none(), fmt.Errorf("cannot read the resource's state: %w", err)
	}
	return o.upgrade(raw, stored.meta)
}

// settled finds out how far a failed change got, as Terraform's refresh would. A read that fails blocks nothing.
func (o *operation) settled(prior instance) instance {
	if prior.Failed {
		if read, err := o.read(prior); err == nil {
			return read
		}
	}
	return prior
}

// guessRaw gives Terraform's JSON for outputs that have no delta. What the mapping does not know is passed on by the
// usual naming, since the provider's upgrade of an older state may need it.
func (f *field) guessRaw(value resource.PropertyValue) any {
	switch value = revealed(value); {
	case value.IsNull():
		return nil
	case f.dynamic && f != anyField && f.Type != kindObject:
		text, _ := ctyjson.Marshal(new(converter).convert(f, value), f.valueType)
		return json.RawMessage(text)
	case f.Type == kindOne && (!value.IsArray() || f.Elem.Type == kindList), f.Type == kindList && !value.IsArray():
		return []any{f.Elem.guessRaw(value)}
	case value.IsArray():
		return mapped(value.ArrayValue(), f.element().guessRaw)
	case !value.IsObject():
		return jsonOf(value)
	}
	members, rest := map[string]any{}, value.ObjectValue().Copy()
	known := map[string]any{}
	for name, child := range f.Fields {
		if member, ok := rest[child.Name]; ok {
			known[name] = child.guessRaw(member)
			delete(rest, child.Name)
		}
	}
	for key, member := range rest {
		if f.Type != kindObject {
			members[string(key)] = f.element().guessRaw(member)
		} else if name := snakeCase(key); !resource.IsInternalPropertyKey(key) {
			child, _ := f.member(name)
			members[name] = child.guessRaw(member)
		}
	}
	maps.Copy(members, known)
	return members
}
