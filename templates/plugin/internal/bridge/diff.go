package bridge

import (
	"context"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
)

// Diff tells the engine whether the provider plans no change, an update or a replacement.
func (s *server) Diff(ctx context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	op, stored, prior, err := s.beginStored(ctx, request.Urn, request.Id, request.Olds)
	if err != nil {
		return nil, err
	}
	// A refresh, and a question about a dependent, come with stored inputs that Check has not seen.
	inputs := op.currentInputs(decodeStored(request.News), stored, prior.value)
	if before := op.history.takeRefresh(); before != nil {
		return op.drift(*before, prior, inputs, request.IgnoreChanges), nil
	}
	response, err := op.diff(stored, prior, inputs, request.IgnoreChanges)
	if err != nil || response.Changes == rpc.DiffResponse_DIFF_NONE {
		return response, err
	}
	// The order is given for every change, since the program's replaceOnChanges can turn any into a replacement.
	response.DeleteBeforeReplace = op.deletesFirst(prior, inputs)
	op.history.orderGiven.Store(true)
	if len(response.Replaces) > 0 {
		// Nothing is to be deleted for a replacement that cannot even be planned.
		err = op.planReplacement(inputs)
	}
	return response, err
}

func (o *operation) diff(stored *state, prior instance, inputs resource.PropertyMap, ignored []string) (*rpc.DiffResponse, error) {
	if o.mustReplace(prior) {
		return new(display).response([]resource.PropertyPath{idPath}), nil
	}
	c, err := o.planInputs(prior, inputs, ignored)
	if err != nil {
		return nil, err
	}
	if c.empty() && !stored.meta.Tainted && !o.needsRewrite(stored, prior.value, inputs) {
		return noDiff(), nil
	}
	return displayOf(o.root, prior.value, c.planned.value, inputs).response(o.causes(c)), nil
}

// drift answers the Diff with which the engine decides what to show of a refresh. It must not fail the refresh.
func (o *operation) drift(before cty.Value, current instance, inputs resource.PropertyMap, ignored []string) *rpc.DiffResponse {
	wanted := before
	if c, err := o.quiet().planInputs(current, inputs, ignored); err == nil {
		wanted = c.planned.value
	}
	if d := displayOf(o.root, current.value, wanted, inputs); len(d.paths) > 0 {
		return d.response(nil)
	}
	return noDiff()
}

func noDiff() *rpc.DiffResponse { return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE} }
