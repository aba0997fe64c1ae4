package bridge

import (
	"context"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// Check completes a resource's inputs and has the provider validate them.
func (s *server) Check(ctx context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	op, err := s.beginResource(ctx, request.Urn)
	if err != nil {
		return nil, err
	}
	// Whatever Diff comes next is not that of a refresh.
	op.history.takeRefresh()
	inputs, err := decode(request.News)
	if hook := op.hooks.Check; hook != nil && err == nil {
		knownSecrets.learn(inputs)
		inputs, err = hook(ctx, op.urn, inputs)
	}
	if err != nil {
		return nil, err
	}
	inputs, refusals := op.root.prepare(withoutInternals(inputs))
	if len(refusals) > 0 {
		return &rpc.CheckResponse{Failures: failuresOf(refusals)}, nil
	}
	if inputs, err = op.named(inputs, decodeStored(request.Olds), request); err != nil {
		return nil, err
	}
	refusals, err = op.validate(inputs, resourceValidator)
	return &rpc.CheckResponse{Inputs: encode(inputs), Failures: failuresOf(refusals)}, err
}
