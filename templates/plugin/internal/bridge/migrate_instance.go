package bridge

// From one instance of a Terraform state to the resource that the engine stores.

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// terraformInstance has the parts of an instance as the state file spells them.
type terraformInstance struct {
	URN             resource.URN
	Type            string
	SchemaVersion   int64
	Attributes      json.RawMessage
	Sensitive       [][]markStep
	Private         []byte
	Identity        json.RawMessage
	IdentityVersion int64
	Tainted         bool
	// Referring lists the attributes that hold the ID of a dependency.
	Referring []string
}

// markStep is a step of a path that the state marks as sensitive. Its value is a name, or a key beside its type.
type markStep struct{ Value any }

type migrated struct {
	// Error is set instead of all the rest.
	Error   string          `json:"error,omitempty"`
	ID      string          `json:"id"`
	Inputs  json.RawMessage `json:"inputs,omitempty"`
	Outputs json.RawMessage `json:"outputs,omitempty"`
	// Planned tells whether the provider has planned the inputs. Changes then lists what it would change.
	Planned bool     `json:"planned"`
	Changes []string `json:"changes,omitempty"`
	// Ignored lists the inputs that give no change only under ignoreChanges.
	Ignored []string `json:"ignored,omitempty"`
	// Unstored lists the write-only inputs that the program has to give.
	Unstored []string `json:"unstored,omitempty"`
	// Objections are those of the provider's validation.
	Objections []string `json:"objections,omitempty"`
	// Timeouts tells that the state has timeouts, for which the package has only customTimeouts.
	Timeouts bool `json:"timeouts,omitempty"`
	// SecretID tells that the ID, which Pulumi never encrypts, holds a secret.
	SecretID bool `json:"secretId,omitempty"`
}

// migrated also tells whether a call has failed, as it does when the provider crashes.
func (o *operation) migrated(from *terraformInstance, asked effort) (_ *migrated, troubled bool, err error) {
	defer recoverCrash("the plugin", &err)
	if from.SchemaVersion > o.schema.Version {
		return nil, false, errors.New("its state was written by a newer version of the provider than the package has")
	}
	meta := stateMeta{SchemaVersion: from.SchemaVersion, Private: from.Private, Tainted: from.Tainted}
	current, isUpgraded := o.none(), false
	if asked >= askUpgrade {
		current, err = o.upgrade(from.Attributes, meta)
		isUpgraded, troubled = err == nil, err != nil
	}
	if !isUpgraded {
		// An upgrade may need settings. The plugin asks again whenever it opens the resource.
		current, asked = instance{o.fitting(from.Attributes), meta}, min(asked, askValidation)
	}
	troubled = !o.takeIdentity(from, &current.stateMeta, asked) || troubled

	result := &migrated{}
	if f := o.root.Fields[timeoutsName]; f != nil && f.Hidden {
		none := new(converter).convert(f, null)
		// No program can repeat them, and any provider but SDKv2's would plan to remove them.
		if result.Timeouts = !current.value.GetAttr(timeoutsName).RawEquals(none); !o.isBuiltOnSDK() {
			current.value = with(current.value, timeoutsName, none)
		}
	}
	marked := o.markedProperties(current.value, from.Sensitive)
	id, outputs, err := o.record(current, marked)
	if err != nil {
		return nil, troubled, err
	}
	if !isUpgraded {
		outputs[deltaKey] = copyOfJSON(from.Attributes)
	}

	search := o.newInputSearch(current, marked, from.Referring, asked)
	best := search.run()
	inputs := best.inputs
	if _, f := o.nameField(); f != nil && !inputs.HasValue(f.Name) {
		// Check takes a resource with no old inputs for a new one, which it might name.
		inputs[filledInKey] = resource.NewArrayProperty([]resource.PropertyValue{})
	}
	result.ID, result.Inputs, result.Outputs = id, wireJSON(inputs), wireJSON(outputs)
	result.Planned, result.Changes, result.Ignored, result.Objections = best.plan != nil, best.changes, best.ignored, best.objections
	result.Unstored = best.unstored
	result.SecretID = slices.ContainsFunc(secretTexts(marked), func(text string) bool { return id != missingID && strings.Contains(id, text) })
	return result, troubled || search.troubled, nil
}

// isBuiltOnSDK goes by a habit of SDKv2, which calls every id optional and computed.
func (e *entity) isBuiltOnSDK() bool {
	id := e.block.Attributes["id"]
	return id != nil && id.Optional && id.Computed
}

// fitting reads those attributes of an older state that have the type of the present schema.
func (e *entity) fitting(raw json.RawMessage) cty.Value {
	var parts map[string]json.RawMessage
	// What is not an object has no attributes.
	_ = json.Unmarshal(raw, &parts)
	attributes := map[string]cty.Value{}
	for name, attributeType := range e.root.valueType.AttributeTypes() {
		attributes[name], _ = unmarshal(ctyjson.Unmarshal, parts[name], attributeType)
	}
	return e.root.withEmptyBlocks(cty.ObjectVal(attributes))
}

// copyOfJSON is a delta that stands for a whole state, of whatever schema.
func copyOfJSON(raw json.RawMessage) resource.PropertyValue {
	var plain any
	// The request that it came in has been parsed.
	_ = json.Unmarshal(raw, &plain)
	return secret(deltaOf("replace", resource.PropertyMap{"raw": resource.NewPropertyValue(plain), "text": resource.NewStringProperty(string(raw))}))
}

// takeIdentity has the provider encode the state's JSON, as Terraform does on every run. Without an answer the identity
// is left for the next read to get.
func (o *operation) takeIdentity(from *terraformInstance, meta *stateMeta, asked effort) (answered bool) {
	if asked < askUpgrade || len(from.Identity) == 0 || bytes.Equal(from.Identity, []byte("null")) || o.identitySchema() == nil {
		return true
	}
	response, err := send(o, o.upstream.UpgradeResourceIdentity, &tf.UpgradeResourceIdentityRequest{
		TypeName: o.name, Version: from.IdentityVersion, RawIdentity: &tf.RawState{JSON: from.Identity},
	})
	if err == nil && o.report(response.Diagnostics) == nil {
		o.setIdentity(meta, response.UpgradedIdentity)
	}
	return err == nil
}

// shortestCopy is the length from which a text that holds a secret is taken to have been made from it.
const shortestCopy = 8

// markedProperties is a state in Pulumi's form, with a secret wherever the mapping or the state's marks have one, and
// wherever the provider has repeated one.
func (e *entity) markedProperties(value cty.Value, paths [][]markStep) resource.PropertyMap {
	shown := resource.NewObjectProperty(e.root.toPulumi(value, quietly))
	for _, path := range paths {
		if len(path) > 0 {
			shown = e.root.marked(shown, path)
		}
	}
	properties := shown.ObjectValue()
	texts := slices.DeleteFunc(secretTexts(properties), func(text string) bool { return len(text) < shortestCopy })
	for key, property := range properties {
		// A secret ID would be no ID, and what refers to it would change.
		if source := e.root.Fields[e.ID]; (source == nil || source.Name != key) && showsAny(property, texts) {
			properties[key] = secret(property)
		}
	}
	knownSecrets.learn(properties)
	return properties
}

// marked makes a secret of what a path leads to, or of the last value before the path is lost.
func (f *field) marked(value resource.PropertyValue, path []markStep) resource.PropertyValue {
	if value.IsNull() || value.IsSecret() {
		return value
	}
	if len(path) == 0 || f.isSet() && f.Type != kindOne {
		return secret(value)
	}
	step := path[0].Value
	if typed, ok := step.(map[string]any); ok {
		step = typed["value"]
	}
	index, isIndex := step.(float64)
	switch {
	case f.Type == kindOne:
		return f.Elem.marked(value, path[1:])
	case value.IsObject():
		child, key := f.member(fmt.Sprint(step))
		if member, ok := value.ObjectValue()[key]; ok {
			value.ObjectValue()[key] = child.marked(member, path[1:])
		}
	case value.IsArray() && isIndex && !f.dynamic:
		if 0 <= index && int(index) < len(value.ArrayValue()) {
			value.ArrayValue()[int(index)] = f.element().marked(value.ArrayValue()[int(index)], path[1:])
		}
	default:
		return secret(value)
	}
	return value
}

// showsAny tells whether a value has one of the texts outside its secrets.
func showsAny(value resource.PropertyValue, texts []string) bool {
	shows := func(inner resource.PropertyValue) bool { return showsAny(inner, texts) }
	switch {
	case len(texts) == 0:
	case value.IsString():
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(value.StringValue(), text) })
	case value.IsArray():
		return slices.ContainsFunc(value.ArrayValue(), shows)
	case value.IsObject():
		for _, member := range value.ObjectValue() {
			if shows(member) {
				return true
			}
		}
	}
	return false
}
