package bridge

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// prepare does for inputs what Terraform's core does before a provider sees them: it converts text to booleans and
// numbers, and refuses what has no place in the schema. It also fills in the mapping's defaults and marks its secrets.
func (f *field) prepare(inputs resource.PropertyMap) (resource.PropertyMap, []*rpc.CheckFailure) {
	var failures []*rpc.CheckFailure
	refuse := func(path resource.PropertyPath, reason string) {
		failures = append(failures, &rpc.CheckFailure{Reason: fmt.Sprintf("`%s` %s", path, reason)})
	}
	prepared := f.transform(inputs, func(f *field, value resource.PropertyValue, path resource.PropertyPath) resource.PropertyValue {
		converted, wanted := f.convert(value)
		if wanted != "" {
			refuse(path, "must be "+wanted)
		} else if f.Type == kindObject {
			f.prepareObject(converted.ObjectValue(), func(key resource.PropertyKey, reason string) {
				refuse(append(slices.Clip(path), string(key)), reason)
			})
		}
		return converted
	})
	slices.SortFunc(failures, func(a, b *rpc.CheckFailure) int { return strings.Compare(a.Reason, b.Reason) })
	return f.markSecrets(prepared), failures
}

func (f *field) prepareObject(properties resource.PropertyMap, refuse func(resource.PropertyKey, string)) {
	for key, value := range properties {
		switch child := f.property(key); {
		case value.IsNull() || resource.IsInternalPropertyKey(key):
		case child == nil || child.Hidden:
			refuse(key, "is not a property here; check its spelling, and that the SDK and the plugin have the same version")
		case child.Output:
			refuse(key, "is computed by the provider and cannot be set; remove it, and read it as an output")
		}
	}
	for _, child := range f.Fields {
		if !properties[child.Name].IsNull() {
			continue
		}
		if set := slices.IndexFunc(child.Env, func(name string) bool { return os.Getenv(name) != "" }); set >= 0 {
			value, wanted := child.convert(resource.NewStringProperty(os.Getenv(child.Env[set])))
			if wanted != "" {
				refuse(child.Name, fmt.Sprintf("comes from %s, which must be %s", child.Env[set], wanted))
				continue
			}
			properties[child.Name] = value
		} else if child.Default != nil {
			properties[child.Name] = resource.NewPropertyValue(child.Default)
		}
	}
}

// convert gives a value the field's type, or else says what is wanted. It never quotes the value, which may be secret.
func (f *field) convert(value resource.PropertyValue) (converted resource.PropertyValue, wanted string) {
	if value.IsString() {
		switch text := value.StringValue(); f.Type {
		case kindBool:
			if parsed, err := strconv.ParseBool(text); err == nil {
				value = resource.NewBoolProperty(parsed)
			}
		case kindInteger, kindNumber:
			if parsed, err := strconv.ParseFloat(text, 64); err == nil && math.Abs(parsed) <= 1<<53 {
				value = resource.NewNumberProperty(parsed)
			} else if _, err := strconv.ParseInt(text, 10, 64); err == nil {
				// Too large for a Pulumi number. The bridge reads it from the text, exactly.
				return value, ""
			}
		}
	}
	switch {
	case f.Type == kindBool && !value.IsBool():
		wanted = "true or false"
	case f.Type == kindNumber && !value.IsNumber():
		wanted = "a number"
	case f.Type == kindInteger && (!value.IsNumber() || value.NumberValue() != math.Trunc(value.NumberValue())):
		wanted = "a whole number"
	case f.Type == kindString && !value.IsString() && !value.IsNumber() && !value.IsBool():
		wanted = "a string"
	case f.Type == kindList && !value.IsArray():
		wanted = "a list"
	case (f.Type == kindMap || f.Type == kindObject) && !value.IsObject():
		wanted = "an object"
	}
	return value, wanted
}

// autoNames makes a value for each auto-named input that the program left out.
func (f *field) autoNames(ctx context.Context, request *rpc.CheckRequest, olds, news resource.PropertyMap) (resource.PropertyMap, error) {
	names := resource.PropertyMap{}
	for _, child := range f.Fields {
		if child.AutoName == nil || !news[child.Name].IsNull() {
			continue
		}
		urn := resource.URN(request.Urn)
		if old := f.oldName(child, urn, olds); !old.IsNull() {
			names[child.Name] = old
			continue
		}
		// A resource that has done without a name would be replaced if it got one now.
		disabled := request.Autonaming.GetMode() == rpc.CheckRequest_AutonamingOptions_DISABLE
		if !child.Required && (disabled || len(olds) > 0) {
			continue
		}
		options := info.ComputeDefaultOptions{URN: urn, Seed: request.RandomSeed}
		if wish := request.Autonaming; wish != nil {
			options.Autonaming = &info.ComputeDefaultAutonamingOptions{
				ProposedName: wish.ProposedName,
				Mode:         info.ComputeDefaultAutonamingOptionsMode(wish.Mode),
			}
		}
		style := info.AutoNameOptions{Separator: child.AutoName.Separator, Maxlen: child.AutoName.MaxLength, Randlen: 7}
		name, err := info.ComputeAutoNameDefault(ctx, style, options)
		if err != nil {
			return nil, fmt.Errorf("cannot make up `%s`, so set it: %w", child.Name, err)
		}
		names[child.Name] = resource.NewPropertyValue(name)
	}
	return names, nil
}

// oldName finds the name that a resource already has, even if the property has been renamed since.
func (f *field) oldName(child *field, urn resource.URN, olds resource.PropertyMap) resource.PropertyValue {
	if old, ok := olds[child.Name]; ok {
		return old
	}
	for _, former := range child.AutoName.FormerNames {
		if old, ok := olds[former]; ok && f.property(former) == nil {
			return old
		}
	}
	for _, key := range olds.StableKeys() {
		old := revealed(olds[key])
		if f.property(key) == nil && old.IsString() && strings.HasPrefix(old.StringValue(), urn.Name()+child.AutoName.Separator) {
			return olds[key]
		}
	}
	return resource.NewNullProperty()
}

// inputsOf takes from an imported resource's outputs what a program could have set. With sparse, it leaves out the
// zero values too, which an SDKv2 provider reports for what was never set and may refuse as inputs.
func (f *field) inputsOf(outputs resource.PropertyMap, sparse bool) resource.PropertyMap {
	inputs := f.transform(outputs, func(f *field, value resource.PropertyValue, _ resource.PropertyPath) resource.PropertyValue {
		if f.Type == kindObject && value.IsObject() {
			for key, element := range value.ObjectValue() {
				child := f.property(key)
				if child == nil || child.Hidden || child.Output || sparse && !child.Required && child.isZero(element) {
					delete(value.ObjectValue(), key)
				}
			}
		}
		return value
	})
	// SDKv2 calls every id optional, and then refuses it.
	if id := f.Fields["id"]; id != nil && !id.Required {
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
		return value.V == "" || value.V == false || value.V == 0.0
	}
}
