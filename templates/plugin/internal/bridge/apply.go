package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

func (u *upstream) ApplyResourceChange(ctx context.Context, request *tf.ApplyResourceChangeRequest) (*tf.ApplyResourceChangeResponse, error) {
	if isNull(request.PlannedState) {
		return u.delete(ctx, request)
	}
	op := operationOf(ctx)
	step := "create"
	if !isNull(request.PriorState) {
		step = "update"
		// Terraform never applies an empty plan, and a resource that cannot be updated would refuse it.
		if op.entity.equal(request.PriorState, request.PlannedState) {
			return &tf.ApplyResourceChangeResponse{NewState: request.PriorState, Private: op.state.meta.Private}, nil
		}
		if err := u.addIdentity(ctx, request); err != nil {
			return nil, err
		}
	}
	planned := request.PlannedState
	patched, err := op.applyTimeout(ctx, step, &request.PlannedPrivate, &request.PlannedState, &request.Config)
	if err != nil {
		return nil, err
	}
	response, err := guardConfigured(ctx, u, u.ProviderServer.ApplyResourceChange, request, &request.Config)
	if err != nil {
		return nil, err
	}
	failure := op.report(ctx, &response.Diagnostics)
	if isNull(response.NewState) {
		if failure == nil {
			failure = fmt.Errorf("the Terraform provider returned no resource from its %s, and no error", step)
		}
		return nil, op.fail(failure)
	}
	// From here on the resource exists. Given an error, the bridge would throw its state away.
	op.partial, op.failure = failure, nil
	if patched {
		err = op.entity.copyTimeouts(&response.NewState, planned)
	}
	return response, errors.Join(err, op.makeStorable(ctx, &response.NewState))
}

func (e *entity) equal(a, b *tf.DynamicValue) bool {
	first, firstErr := a.Unmarshal(e.valueType)
	second, secondErr := b.Unmarshal(e.valueType)
	if firstErr != nil || secondErr != nil {
		return false
	}
	// Equal would panic on a dynamic value whose type has changed.
	differences, err := first.Diff(second)
	return err == nil && len(differences) == 0
}

// makeStorable removes from a new state what the bridge would fail on, since failing now would lose the resource.
func (o *operation) makeStorable(ctx context.Context, state **tf.DynamicValue) (err error) {
	if *state, err = o.entity.withoutUnknowns(*state); err != nil {
		return err
	}
	_, err = o.entity.rewrite(state, func(f *field, value tftypes.Value) (tftypes.Value, bool) {
		if f.Type != kindOne || len(elementsOf(value)) <= 1 {
			return value, false
		}
		o.warn(ctx, fmt.Sprintf("the provider returned %d values for `%s`, and this package has room for one; "+
			"ask the package's author to make it a list", len(elementsOf(value)), f.Name))
		return tftypes.NewValue(value.Type(), elementsOf(value)[:1]), true
	})
	return err
}

// delete gives the provider what the bridge leaves out: its private data, and a state in its present schema.
func (u *upstream) delete(ctx context.Context, request *tf.ApplyResourceChangeRequest) (*tf.ApplyResourceChangeResponse, error) {
	op := operationOf(ctx)
	request.PlannedPrivate = op.state.meta.Private
	if op.state.raw != nil {
		upgraded, err := u.UpgradeResourceState(ctx, &tf.UpgradeResourceStateRequest{
			TypeName: request.TypeName,
			Version:  op.state.meta.SchemaVersion,
			RawState: &tf.RawState{JSON: op.state.raw},
		})
		if err != nil {
			return nil, err
		}
		request.PriorState = upgraded.UpgradedState
	}
	if _, err := op.applyTimeout(ctx, "delete", &request.PlannedPrivate, &request.PriorState); err != nil {
		return nil, err
	}
	response, err := guard(ctx, u, u.ProviderServer.ApplyResourceChange, request)
	if err != nil {
		return nil, err
	}
	return response, op.report(ctx, &response.Diagnostics)
}

// addIdentity reads a resource's identity, which Pulumi does not store and a provider expects back in an update.
func (u *upstream) addIdentity(ctx context.Context, request *tf.ApplyResourceChangeRequest) error {
	if u.identities()[request.TypeName] == nil {
		return nil
	}
	private := operationOf(ctx).state.meta.Private
	read, err := u.ReadResource(ctx, &tf.ReadResourceRequest{TypeName: request.TypeName, CurrentState: request.PriorState, Private: private})
	if err == nil {
		request.PlannedIdentity = read.NewIdentity
	}
	return err
}

// sdkTimeoutsKey is where SDKv2 keeps a resource's timeouts, in nanoseconds, in its private data.
const sdkTimeoutsKey = "e2bfb730-ecaa-11e6-8f88-34363bc7c4c0"

// applyTimeout passes on customTimeouts. SDKv2 takes a timeout from the private data, and other providers from the
// `timeouts` attribute of values; it tells whether it changed those.
func (o *operation) applyTimeout(ctx context.Context, step string, private *[]byte, values ...**tf.DynamicValue) (patched bool, err error) {
	if o.timeout <= 0 {
		return false, nil
	}
	var data map[string]json.RawMessage
	var timeouts map[string]any
	if json.Unmarshal(*private, &data) == nil && json.Unmarshal(data[sdkTimeoutsKey], &timeouts) == nil && timeouts != nil {
		timeouts[step] = o.timeout.Nanoseconds()
		if data[sdkTimeoutsKey], err = json.Marshal(timeouts); err == nil {
			*private, err = json.Marshal(data)
		}
		return false, err
	}
	object, _ := o.entity.valueType.(tftypes.Object).AttributeTypes[timeoutsName].(tftypes.Object)
	if stepType := object.AttributeTypes[step]; stepType == nil || !stepType.Is(tftypes.String) {
		o.warn(ctx, fmt.Sprintf("the provider has no %s timeout for this resource; remove it from `customTimeouts`", step))
		return false, nil
	}
	for _, value := range values {
		err = errors.Join(err, o.entity.editTimeouts(value, func(old tftypes.Value) tftypes.Value {
			steps := nullAttributes(object)
			maps.Copy(steps, attributesOf(old))
			steps[step] = tftypes.NewValue(tftypes.String, o.timeout.String())
			return tftypes.NewValue(object, steps)
		}))
	}
	return true, err
}

// copyTimeouts keeps customTimeouts out of the state, where the next plan would find it to be a change.
func (e *entity) copyTimeouts(state **tf.DynamicValue, from *tf.DynamicValue) error {
	source, err := from.Unmarshal(e.valueType)
	if err != nil {
		return err
	}
	return e.editTimeouts(state, func(tftypes.Value) tftypes.Value { return attributesOf(source)[timeoutsName] })
}

func (e *entity) editTimeouts(packed **tf.DynamicValue, edit func(tftypes.Value) tftypes.Value) error {
	value, err := (*packed).Unmarshal(e.valueType)
	if err != nil {
		return err
	}
	attributes := attributesOf(value)
	attributes[timeoutsName] = edit(attributes[timeoutsName])
	*packed, err = e.pack(tftypes.NewValue(e.valueType, attributes))
	return err
}
