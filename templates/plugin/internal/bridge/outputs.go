package bridge

// What the engine gets and stores of a resource.

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"
)

// missingID is the ID of a resource that has none, as in Pulumi's dynamic bridge.
const missingID = "missing ID"

// outputs are what a program sees of a state. They are usable even beside an error, which is the hook's.
// A property that is secret in one of sources is secret in them too.
func (o *operation) outputs(value cty.Value, sources ...resource.PropertyMap) (resource.PropertyMap, error) {
	outputs, err := o.hooked(value)
	if err != nil {
		outputs = o.root.toPulumi(value, o.warn)
	}
	for _, source := range sources {
		carrySecrets(outputs, withoutInternals(source))
	}
	return outputs, err
}

func (o *operation) hooked(value cty.Value) (_ resource.PropertyMap, err error) {
	outputs := o.root.toPulumi(value, o.warn)
	if o.hooks.Outputs == nil {
		return outputs, nil
	}
	defer recoverCrash("the Outputs hook", &err)
	if outputs, err = o.hooks.Outputs(o.ctx, o.urn, outputs); err != nil {
		return nil, err
	}
	// The delta must be written for the outputs as the engine will have them.
	if outputs, err = decode(encode(outputs)); err == nil && outputs.ContainsUnknowns() && value.IsWhollyKnown() {
		err = errors.New("the Outputs hook has made a value unknown")
	}
	return o.root.markSecrets(withoutInternals(outputs)), err
}

// record gives the ID and the outputs for the engine to store, from which parseState gets the instance back.
// That holds even beside an error.
func (o *operation) record(i instance, sources ...resource.PropertyMap) (id string, outputs resource.PropertyMap, err error) {
	defer func() {
		if outputs == nil {
			// Nothing can be shown, but a copy of the whole state keeps the resource.
			outputs = resource.PropertyMap{deltaKey: copyOf(i.value, o.root.valueType)}
		}
		if meta := i.encoded(append(sources, outputs)); !meta.IsNull() {
			outputs[metaKey] = meta
		}
	}()
	defer recoverCrash("the plugin", &err)
	id = missingID
	shown, err := o.outputs(i.value, sources...)
	id = o.idOf(i.value, shown)
	shown[deltaKey] = o.root.delta(i.value, resource.NewObjectProperty(shown), false)
	return id, shown, err
}

// encoded is null if there is nothing to say, and secret if the provider has put a secret of the resource into it.
func (m stateMeta) encoded(properties []resource.PropertyMap) resource.PropertyValue {
	// Numbers, booleans and bytes always have a JSON form.
	text, _ := json.Marshal(m)
	if string(text) == "{}" {
		return null
	}
	meta := resource.NewStringProperty(string(text))
	held := func(text string) bool {
		return bytes.Contains(m.Identity, []byte(text)) || bytes.Contains(m.Private, []byte(text))
	}
	if slices.ContainsFunc(slices.Concat(mapped(properties, secretTexts)...), held) {
		return secret(meta)
	}
	return meta
}

// idOf never returns a secret: the engine stores and prints IDs in clear.
func (e *entity) idOf(value cty.Value, outputs resource.PropertyMap) string {
	source := e.root.Fields[e.ID]
	if source == nil {
		return missingID
	}
	switch id, shown := value.GetAttr(e.ID), outputs[source.Name]; {
	case shown.IsString() && shown.StringValue() != "":
		return shown.StringValue()
	case shown.IsNumber() && present(id) && shown.DeepEquals(plainOf(id)):
		return id.AsBigFloat().Text('f', -1)
	case shown.IsNumber():
		return numberText(shown.NumberValue())
	}
	return missingID
}
