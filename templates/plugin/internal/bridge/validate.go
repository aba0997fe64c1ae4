package bridge

import (
	"fmt"
	"slices"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
)

// A validator asks the provider about the configuration of a resource, a data source or the provider itself.
type validator func(o *operation, config *tf.DynamicValue) ([]*tf.Diagnostic, error)

func resourceValidator(o *operation, config *tf.DynamicValue) ([]*tf.Diagnostic, error) {
	response, err := send(o, o.upstream.ValidateResourceConfig, &tf.ValidateResourceConfigRequest{
		TypeName:           o.name,
		Config:             config,
		ClientCapabilities: &tf.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
	})
	return response.Diagnostics, err
}

func dataSourceValidator(o *operation, config *tf.DynamicValue) ([]*tf.Diagnostic, error) {
	response, err := send(o, o.upstream.ValidateDataResourceConfig, &tf.ValidateDataResourceConfigRequest{TypeName: o.name, Config: config})
	return response.Diagnostics, err
}

func settingsValidator(o *operation, config *tf.DynamicValue) ([]*tf.Diagnostic, error) {
	response, err := send(o, o.upstream.ValidateProviderConfig, &tf.ValidateProviderConfigRequest{Config: config})
	return response.Diagnostics, err
}

// validate lists what is wrong with prepared inputs. As in Terraform, the provider sees only what fits its schema.
func (o *operation) validate(inputs resource.PropertyMap, ask validator) (refusals []string, err error) {
	config, err := o.root.toTerraform(inputs, absent)
	if err != nil {
		return []string{err.Error()}, nil
	}
	if refusals = o.root.omissions(config, nil); len(refusals) > 0 {
		slices.Sort(refusals)
		return refusals, nil
	}
	packed, err := o.pack(config)
	if err != nil {
		return nil, err
	}
	diagnostics, err := ask(o, packed[0])
	return o.errorsOf(diagnostics), err
}

// omissions finds required attributes that are null, and blocks that are null, too few or too many.
func (f *field) omissions(value cty.Value, path resource.PropertyPath) (found []string) {
	switch {
	case f.attribute != nil && f.attribute.Required && value.IsNull():
		return []string{fmt.Sprintf("`%s` is required", path)}
	case !present(value) || f.body() == nil && f.Type != kindObject:
		return nil
	case f.Type == kindObject || f.Type == kindMap:
		for name, member := range membersOf(value) {
			child, key := f.member(name)
			found = append(found, child.omissions(member, below(path, key))...)
		}
		return found
	}
	elements := elementsOf(value)
	for index, element := range elements {
		place := path
		if f.Type == kindList && !f.isSet() {
			place = below(path, index)
		}
		if element.IsNull() && f.block != nil {
			found = append(found, fmt.Sprintf("`%s` must not hold a null", path))
		}
		found = append(found, f.element().omissions(element, place)...)
	}
	switch {
	case f.block == nil:
	case len(elements) == 0 && f.block.MinItems == 1:
		found = append(found, fmt.Sprintf("`%s` is required", path))
	case len(elements) < f.block.MinItems:
		found = append(found, fmt.Sprintf("`%s` needs at least %d elements", path, f.block.MinItems))
	case f.block.MaxItems > 0 && len(elements) > f.block.MaxItems && value.IsWhollyKnown():
		found = append(found, fmt.Sprintf("`%s` takes at most %d elements", path, f.block.MaxItems))
	}
	return found
}

// failuresOf names no property apart, since the engine would then print its value.
func failuresOf(refusals []string) []*rpc.CheckFailure {
	return mapped(refusals, func(reason string) *rpc.CheckFailure { return &rpc.CheckFailure{Reason: knownSecrets.redact(reason)} })
}
