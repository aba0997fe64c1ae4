package bridge

// The steps of a resource's life, each as Terraform's core takes it.

import (
	"errors"
	"fmt"
	"slices"
	"time"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/plans/objchange"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"
)

// instance is a resource as Terraform keeps it. Its value is null if there is none.
type instance struct {
	value cty.Value
	stateMeta
}

func (e *entity) none() instance { return instance{value: cty.NullVal(e.root.valueType)} }

// change is the provider's plan.
type change struct {
	prior, planned instance
	config         cty.Value
	// replace has the paths whose change forces a replacement.
	replace []*tftypes.AttributePath
	// legacy marks a provider built on SDKv2, which Terraform does not hold to its word.
	legacy bool
}

func (c change) empty() bool { return len(c.replace) == 0 && c.planned.value.RawEquals(c.prior.value) }

// received decodes an answer. It may return both an instance and an error.
func (o *operation) received(state *tf.DynamicValue, private []byte, identity *tf.ResourceIdentityData, diagnostics []*tf.Diagnostic) (instance, error) {
	value, err := o.unpack(state)
	result := instance{value, stateMeta{SchemaVersion: o.schema.Version, Private: private}}
	o.setIdentity(&result.stateMeta, identity)
	// The diagnostics may quote a secret that is new with this answer.
	if len(diagnostics) > 0 && present(value) {
		o.root.toPulumi(value, quietly)
	}
	return result, errors.Join(o.report(diagnostics), err)
}

// upgrade brings Terraform's JSON of a resource to the provider's present schema.
func (o *operation) upgrade(raw []byte, meta stateMeta) (instance, error) {
	if meta.SchemaVersion > o.schema.Version {
		return o.none(), errors.New("the resource's state was written by a newer version of the provider\nhint: use that version of the package")
	}
	response, err := send(o, o.upstream.UpgradeResourceState, &tf.UpgradeResourceStateRequest{
		TypeName: o.name, Version: meta.SchemaVersion, RawState: &tf.RawState{JSON: raw},
	})
	if err != nil {
		return o.none(), err
	}
	upgraded, err := o.received(response.UpgradedState, nil, nil, response.Diagnostics)
	if err == nil && !present(upgraded.value) {
		// To take this for a resource that is gone would drop it from the stack.
		err = errors.New("the Terraform provider returned nothing for the resource's stored state, and no error")
	}
	meta.SchemaVersion = o.schema.Version
	o.upgradeIdentity(&meta)
	return instance{o.root.withEmptyBlocks(upgraded.value), meta}, err
}

// read gives a null value for a resource that is gone.
func (o *operation) read(prior instance) (instance, error) {
	packed, err := o.pack(prior.value)
	if err != nil {
		return o.none(), err
	}
	response, err := send(o, o.upstream.ReadResource, &tf.ReadResourceRequest{
		TypeName: o.name, CurrentState: packed[0], Private: prior.Private, CurrentIdentity: prior.identity(),
	})
	if err != nil {
		return o.none(), err
	}
	read, err := o.received(response.NewState, response.Private, response.NewIdentity, response.Diagnostics)
	read.value, read.Tainted = o.root.withEmptyBlocks(cty.UnknownAsNull(read.value)), prior.Tainted
	return read, err
}

// planInputs plans a create, or else an update that leaves alone the paths of ignoreChanges.
func (o *operation) planInputs(prior instance, inputs resource.PropertyMap, ignored []string) (change, error) {
	config, err := o.root.toTerraform(inputs, prior.value)
	if err == nil {
		config, err = o.root.ignoreChanges(ignored, prior.value, config)
	}
	if err != nil {
		return change{}, err
	}
	c, err := o.plan(prior, config)
	if err == nil && c.legacy {
		// SDKv2 may plan a change of its own for what is ignored.
		c.planned.value, err = o.root.ignoreChanges(ignored, prior.value, c.planned.value)
	}
	c.replace = slices.DeleteFunc(c.replace, func(path *tftypes.AttributePath) bool {
		return prior.value.IsNull() || !o.root.changesAt(path.Steps(), prior.value, c.planned.value)
	})
	return c, err
}

// plan is for a create if prior is null, and for a delete if config is.
func (o *operation) plan(prior instance, config cty.Value) (change, error) {
	c, proposed := change{prior: prior, config: config}, config
	if !config.IsNull() {
		proposed = objchange.ProposedNew(o.block, prior.value, config)
	}
	packed, err := o.pack(prior.value, proposed, config)
	if err != nil {
		return c, err
	}
	response, err := send(o, o.upstream.PlanResourceChange, &tf.PlanResourceChangeRequest{
		TypeName: o.name, PriorState: packed[0], ProposedNewState: packed[1], Config: packed[2],
		PriorPrivate: prior.Private, PriorIdentity: prior.identity(),
	})
	if err != nil {
		return c, err
	}
	if c.planned, err = o.received(response.PlannedState, response.PlannedPrivate, response.PlannedIdentity, response.Diagnostics); err != nil {
		return c, err
	}
	c.replace, c.legacy = slices.Clone(response.RequiresReplace), response.UnsafeToUseLegacyTypeSystem
	return c, o.checkPlan(c)
}

// apply may return both an instance and an error. timeout is the program's customTimeouts for the step, or zero.
func (o *operation) apply(c change, step string, timeout time.Duration) (result instance, err error) {
	result = o.none()
	timed := o.withTimeout(c, step, timeout)
	packed, err := o.pack(timed.prior.value, timed.planned.value, timed.config)
	if err != nil {
		return result, err
	}
	response, err := send(o, o.upstream.ApplyResourceChange, &tf.ApplyResourceChangeRequest{
		TypeName: o.name, PriorState: packed[0], PlannedState: packed[1], Config: packed[2],
		PlannedPrivate: timed.planned.Private, PlannedIdentity: c.planned.identity(),
	})
	if err != nil {
		return result, err
	}

	// From here on the change is made, and result must reach the caller whatever else happens.
	result.value, _ = o.unpack(response.NewState)
	result.value = cty.UnknownAsNull(result.value)
	defer recoverCrash("the plugin", &err)
	answer, err := o.received(response.NewState, response.Private, response.NewIdentity, response.Diagnostics)
	result.stateMeta = answer.stateMeta
	result.value = withTimeoutsOf(c.planned.value, timed.planned.value, result.value)
	switch {
	case err != nil:
		return result, err
	case result.value.IsNull() != c.planned.value.IsNull():
		return result, fmt.Errorf("the Terraform provider did not %s the resource, and gave no error", step)
	}
	return result, o.checkResult(timed.planned.value, answer.value, c.legacy || response.UnsafeToUseLegacyTypeSystem)
}

// refuses counts the provider's objections to a resource's inputs.
func (o *operation) refuses(inputs resource.PropertyMap) int {
	refusals, err := o.validate(inputs, resourceValidator)
	if err != nil {
		return 1
	}
	return len(refusals)
}

// try validates and plans inputs that the program has not given. Without a plan, planned is null and counts as one
// more objection.
func (o *operation) try(prior instance, inputs resource.PropertyMap) (planned cty.Value, objections int) {
	o = o.quiet()
	if objections = o.refuses(inputs); objections == 0 {
		if c, err := o.planInputs(prior, inputs, nil); err == nil {
			return c.planned.value, 0
		}
	}
	return o.none().value, objections + 1
}
