package bridge

// Create and Update. Once the provider has answered, neither returns an error without the resource's state.

import (
	"context"
	"errors"
	"maps"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"
)

func (s *server) Create(ctx context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	op, err := s.beginResource(ctx, request.Urn)
	if err != nil {
		return nil, err
	}
	inputs, err := decode(request.Properties)
	if err != nil {
		return nil, err
	}
	knownSecrets.learn(inputs)
	c, err := op.planInputs(op.none(), inputs, nil)
	if err != nil {
		return nil, err
	}
	if request.Preview {
		outputs, err := op.outputs(c.planned.value, inputs)
		return &rpc.CreateResponse{Properties: encode(outputs)}, err
	}
	made, failure := op.apply(c, "create", seconds(request.Timeout))
	if made.value.IsNull() {
		return nil, failure
	}
	made.Failed, made.Tainted = failure != nil, failure != nil
	id, outputs, err := op.record(made, inputs)
	op.history.created.Store(&creation{made, id, c.config})
	response := &rpc.CreateResponse{Id: id, Properties: encode(outputs)}
	return response, partial(errors.Join(failure, err), id, request.Properties, response.Properties)
}

func (s *server) Update(ctx context.Context, request *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	op, stored, prior, err := s.beginStored(ctx, request.Urn, request.Id, request.Olds)
	if err != nil {
		return nil, err
	}
	inputs, err := decode(request.News)
	if err != nil {
		return nil, err
	}
	knownSecrets.learn(inputs)
	if !request.Preview {
		prior = op.identified(prior)
	}
	c, err := op.planInputs(prior, inputs, request.IgnoreChanges)
	if err != nil {
		return nil, err
	}
	// A secret stays one where the program no longer gives it and the provider keeps it.
	leftOver := stored.renamed(op.root, stored.outputs)
	maps.DeleteFunc(leftOver, func(key resource.PropertyKey, _ resource.PropertyValue) bool { return inputs.HasValue(key) })
	if request.Preview {
		outputs, err := op.outputs(c.planned.value, inputs, leftOver)
		return &rpc.UpdateResponse{Properties: encode(outputs)}, err
	}
	if len(c.replace) > 0 || prior.value.IsNull() {
		return nil, errors.New("the provider now plans a replacement where it had planned an update\nhint: run `pulumi up` again")
	}
	// Terraform never applies an empty plan, and a resource that cannot be updated would refuse it.
	updated, failure := prior, error(nil)
	if !c.empty() {
		if updated, failure = op.apply(c, "update", seconds(request.Timeout)); updated.value.IsNull() {
			return nil, failure
		}
	}
	updated.Failed, updated.Tainted = failure != nil, false
	id, outputs, err := op.record(updated, inputs, leftOver)
	response := &rpc.UpdateResponse{Properties: encode(outputs)}
	if id != request.Id && id != missingID && request.Id != missingID {
		// The answer to an update has no room for an ID. That to a refresh has.
		response.RefreshBeforeUpdate = true
		op.warn("the update has changed the resource's ID, and what refers to its `id` still has the old one; " +
			"run `pulumi up --refresh` to pass the new one on")
	}
	return response, partial(errors.Join(failure, err), request.Id, request.News, response.Properties)
}

// partial tells the engine what to keep of a change that failed halfway.
func partial(failure error, id string, inputs, outputs *structpb.Struct) error {
	if failure == nil {
		return nil
	}
	reason := knownSecrets.redact(failure.Error())
	kept := &rpc.ErrorResourceInitFailed{Id: id, Properties: outputs, Inputs: inputs, Reasons: []string{reason}}
	detailed, err := status.New(codes.Unknown, reason).WithDetails(kept)
	if err != nil {
		return errors.Join(failure, err)
	}
	return finalError{detailed}
}
