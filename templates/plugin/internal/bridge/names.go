package bridge

// The name that a resource gets when the program leaves it out.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// filledInKey is the input in which Check lists the name if it has filled it in, as Pulumi's bridges do.
const filledInKey = "__defaults"

// nameField is the input that may be auto-named, if there is one, with its Terraform name.
func (e *entity) nameField() (string, *field) {
	for name, child := range e.root.Fields {
		if child.AutoName != nil {
			return name, child
		}
	}
	return "", nil
}

func isFilledIn(inputs resource.PropertyMap, key resource.PropertyKey) bool {
	return slices.ContainsFunc(itemsOf(inputs[filledInKey]), resource.NewStringProperty(string(key)).DeepEquals)
}

// mayMeanNone tells whether leaving the name out can be a way to ask for a resource without one.
func (f *field) mayMeanNone() bool {
	return !f.attribute.Required && !f.attribute.Computed && !f.AutoName.Always
}

// named adds a name to inputs that should have one. olds is empty for a new resource, and for a replacement.
func (o *operation) named(inputs, olds resource.PropertyMap, request *rpc.CheckRequest) (resource.PropertyMap, error) {
	_, f := o.nameField()
	if f == nil {
		return inputs, nil
	}
	if !revealed(inputs[f.Name]).IsNull() {
		if f.mayMeanNone() {
			// This tells a later Check that the name was the program's, and goes when the program drops it.
			inputs[filledInKey] = resource.NewArrayProperty([]resource.PropertyValue{})
		}
		return inputs, nil
	}
	isNew, name := len(olds) == 0, o.keptName(f, olds)
	disabled := request.Autonaming.GetMode() == rpc.CheckRequest_AutonamingOptions_DISABLE
	// A resource that has done without a name would be replaced if it got one now.
	if name.IsNull() && (f.attribute.Required || isNew && !disabled && o.wantsName(inputs)) {
		text, err := f.makeName(request)
		if err != nil {
			return nil, fmt.Errorf("cannot make up `%s`, so set it: %w", f.Name, err)
		}
		name = resource.NewStringProperty(text)
	}
	if name.IsNull() {
		return inputs, nil
	}
	named := inputs.Copy()
	named[f.Name] = name
	if !disabled {
		named[filledInKey] = resource.NewPropertyValue([]any{string(f.Name)})
	}
	if !f.attribute.Required && o.isBetterUnnamed(named, inputs, isNew) {
		return inputs, nil
	}
	return o.root.markSecrets(named), nil
}

// wantsName tells whether the provider needs a name, or would make one up itself. Otherwise an absent name has a
// meaning, as for a DNS record of the zone itself.
func (o *operation) wantsName(inputs resource.PropertyMap) bool {
	name, f := o.nameField()
	if f.AutoName.Always {
		return true
	}
	planned, objections := o.try(o.none(), inputs)
	return objections > 0 || !planned.GetAttr(name).IsKnown()
}

// isBetterUnnamed tells whether the provider objects to the name. It may conflict with a prefix that the program has
// set, or lack an ending that only the plan asks for.
func (o *operation) isBetterUnnamed(named, unnamed resource.PropertyMap, isNew bool) bool {
	if !isNew {
		// The name is in use, so only a conflict with another input makes it go.
		return o.quiet().refuses(named) > 0 && o.quiet().refuses(unnamed) == 0
	}
	_, with := o.try(o.none(), named)
	if with == 0 {
		return false
	}
	_, without := o.try(o.none(), unnamed)
	return without <= with
}

func (f *field) makeName(request *rpc.CheckRequest) (string, error) {
	const randomLength = 7
	limit := f.AutoName.MaxLength
	switch wish := request.Autonaming; {
	case wish == nil:
		return resource.NewUniqueName(request.RandomSeed, resource.URN(request.Urn).Name()+f.AutoName.Separator, randomLength, limit, nil)
	case wish.Mode == rpc.CheckRequest_AutonamingOptions_DISABLE:
		return "", errors.New("automatic naming is disabled")
	case wish.Mode == rpc.CheckRequest_AutonamingOptions_PROPOSE && limit > 0 && len(wish.ProposedName) > limit:
		return "", fmt.Errorf("`%s` is longer than %d", wish.ProposedName, limit)
	default:
		return wish.ProposedName, nil
	}
}

// keptName is the name that a resource already has and is to keep, or null.
func (o *operation) keptName(f *field, olds resource.PropertyMap) resource.PropertyValue {
	key := o.oldNameKey(f, olds)
	// Inputs from before the list was kept do not tell whose the name was, so there it stays.
	if f.mayMeanNone() && olds.HasValue(filledInKey) && !isFilledIn(olds, key) {
		return null
	}
	return olds[key]
}

// oldNameKey finds the name among a resource's old inputs, even if the property has been renamed since.
func (o *operation) oldNameKey(f *field, olds resource.PropertyMap) resource.PropertyKey {
	if olds.HasValue(f.Name) {
		return f.Name
	}
	for _, former := range f.AutoName.FormerNames {
		if olds.HasValue(former) && o.root.property(former) == nil {
			return former
		}
	}
	for _, key := range olds.StableKeys() {
		old := revealed(olds[key])
		if o.root.property(key) == nil && old.IsString() && strings.HasPrefix(old.StringValue(), o.urn.Name()+f.AutoName.Separator) {
			return key
		}
	}
	return f.Name
}
