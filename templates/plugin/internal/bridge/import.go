package bridge

import (
	"slices"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"
)

// importByID gives what the provider needs to read a resource. given is what a program has passed to `get`.
func (o *operation) importByID(id string, given *state) (instance, error) {
	response, err := send(o, o.upstream.ImportResourceState, &tf.ImportResourceStateRequest{TypeName: o.name, ID: id})
	if err == nil {
		err = o.report(response.Diagnostics)
	}
	if err != nil && len(given.outputs) > 0 {
		// A resource that has no importer can still be read, if the program says enough about it.
		given.meta.SchemaVersion = o.schema.Version
		return o.open(given, id)
	} else if err != nil {
		return o.none(), err
	}
	// Some importers add related resources of other types. Pulumi imports one resource at a time.
	for _, found := range response.ImportedResources {
		if found.TypeName == "" || found.TypeName == o.name {
			imported, err := o.received(found.State, found.Private, found.Identity, nil)
			imported.value = o.root.withEmptyBlocks(cty.UnknownAsNull(imported.value))
			return imported, err
		}
	}
	return o.none(), nil
}

// trial is what the provider makes of one way to write an imported resource.
type trial struct {
	inputs     resource.PropertyMap
	objections int
	// changed lists the inputs for which it plans a change. It is nil if there is no plan.
	changed []string
}

func (o *operation) trialOf(current instance, inputs resource.PropertyMap) trial {
	t := trial{inputs: inputs}
	planned, objections := o.try(current, inputs)
	if t.objections = objections; objections > 0 {
		// Some imports are refused until the user adds to them, a password for example, and can still be planned.
		c, err := o.quiet().planInputs(current, inputs, nil)
		if err != nil {
			t.objections++
			return t
		}
		planned = c.planned.value
	}
	t.changed = topLevelKeys(displayOf(o.root, current.value, planned, inputs).paths)
	return t
}

// importedInputs are the fewest that describe the resource, less those that the provider refuses and can do without.
func (o *operation) importedInputs(current instance) resource.PropertyMap {
	outputs := o.root.toPulumi(current.value, quietly)
	all := o.root.inputsOf(outputs, func(*field, resource.PropertyValue) bool { return true })
	// SDKv2 reports a zero value for what was never set, and may refuse it as an input.
	best := o.trialOf(current, o.root.inputsOf(outputs, func(f *field, value resource.PropertyValue) bool { return f.Required || !f.isZero(value) }))
	if len(best.changed) > 0 {
		for _, changed := range best.changed {
			if key := resource.PropertyKey(changed); all.HasValue(key) {
				best.inputs[key] = all[key]
			}
		}
		best = o.trialOf(current, best.inputs)
	}
	// Backwards, so that `namePrefix` goes before `name`, and `zoneId` before `zone`.
	for _, path := range slices.Backward(o.root.optionalPaths(best.inputs)) {
		if best.objections == 0 {
			break
		}
		fewer := o.trialOf(current, o.root.without(best.inputs, path))
		if fewer.objections < best.objections && (best.changed == nil || len(fewer.changed) <= len(best.changed)) {
			best = fewer
		}
	}
	return best.inputs
}

// inputsOf takes from outputs what a program could have set, as far as wanted agrees.
func (f *field) inputsOf(outputs resource.PropertyMap, wanted func(*field, resource.PropertyValue) bool) resource.PropertyMap {
	inputs := f.transform(outputs, func(f *field, value resource.PropertyValue, _ resource.PropertyPath) resource.PropertyValue {
		for _, child := range f.Fields {
			if !child.isInput() || !wanted(child, value.ObjectValue()[child.Name]) {
				delete(value.ObjectValue(), child.Name)
			}
		}
		return value
	})
	// SDKv2 calls every id optional, and then refuses it.
	if id := f.Fields["id"]; id != nil && id.attribute != nil && id.attribute.Computed {
		delete(inputs, id.Name)
	}
	return inputs
}

func (f *field) isZero(value resource.PropertyValue) bool {
	switch value = revealed(value); {
	case value.IsArray():
		return len(value.ArrayValue()) == 0
	case value.IsObject():
		return f.Type == kindMap && len(value.ObjectValue()) == 0
	default:
		return value.V == "" || value.V == false || value.V == 0.0 || f.valueType == cty.Number && value.V == "0"
	}
}

// optionalPaths lists the inputs that are set and need not be, at any depth, each before its children.
func (f *field) optionalPaths(inputs resource.PropertyMap) (paths []resource.PropertyPath) {
	f.transform(inputs, func(f *field, value resource.PropertyValue, path resource.PropertyPath) resource.PropertyValue {
		if f.Name != "" && !f.Required {
			paths = append(paths, path)
		}
		return value
	})
	slices.SortFunc(paths, func(a, b resource.PropertyPath) int { return slices.Compare([]byte(a.String()), []byte(b.String())) })
	return paths
}

// without copies inputs, but for one of its optionalPaths.
func (f *field) without(inputs resource.PropertyMap, unwanted resource.PropertyPath) resource.PropertyMap {
	last := len(unwanted) - 1
	return f.transform(inputs, func(f *field, value resource.PropertyValue, path resource.PropertyPath) resource.PropertyValue {
		if f.Type == kindObject && slices.Equal(path, unwanted[:last]) {
			delete(value.ObjectValue(), resource.PropertyKey(unwanted[last].(string)))
		}
		return value
	})
}
