package bridge

import (
	"context"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
)

func (s *server) Delete(ctx context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	op, _, prior, err := s.beginStored(ctx, request.Urn, request.Id, request.Properties)
	if err != nil || prior.value.IsNull() {
		return &emptypb.Empty{}, err
	}
	replacement := op.history.created.Load()
	if replacement != nil && op.isOverwritten(prior, request.Id, decodeStored(request.OldInputs), replacement) {
		op.warn("the replacement has taken the old resource's place, so nothing is deleted; " +
			"to delete first, give the resource the option `deleteBeforeReplace`")
		return &emptypb.Empty{}, nil
	}
	nothing := op.none().value
	c := change{prior: prior, planned: instance{nothing, prior.stateMeta}, config: nothing}
	if op.upstream.plansDestroy {
		if c, err = op.plan(prior, nothing); err != nil {
			return nil, err
		}
	}
	if _, err = op.apply(c, "delete", seconds(request.Timeout)); err != nil {
		return nil, err
	}
	if replacement != nil && !op.history.orderGiven.Load() {
		if read, err := op.quiet().read(replacement.instance); err == nil && read.value.IsNull() {
			op.warn("deleting the old resource has removed its replacement too; run `pulumi up --refresh` to make it again")
		}
	}
	return &emptypb.Empty{}, nil
}

// isOverwritten tells whether deleting a resource would delete the replacement that this process has just made.
// That happens where a create overwrites: `pulumi up --replace` never asks Diff for the order, and creates first.
func (o *operation) isOverwritten(old instance, id string, inputs resource.PropertyMap, replacement *creation) bool {
	if id == replacement.id && id != missingID {
		// With other inputs, one ID can name two objects, as in two regions. But where nobody has chosen to create
		// first, leaving an object behind is the lesser harm.
		config, _ := o.root.toTerraform(inputs, absent)
		if !o.history.orderGiven.Load() || config.RawEquals(replacement.config) {
			return true
		}
	}
	// Otherwise the provider knows: it finds the old resource gone, or finds the new one in its place.
	o = o.quiet()
	found, err := o.read(old)
	if err != nil || found.value.IsNull() {
		return err == nil
	}
	made, err := o.read(replacement.instance)
	return err == nil && found.value.RawEquals(made.value)
}
