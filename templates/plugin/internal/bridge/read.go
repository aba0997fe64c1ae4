package bridge

import (
	"context"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// Read refreshes a resource that has a state, and imports any other. An empty answer means that it does not exist.
func (s *server) Read(ctx context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	op, err := s.beginResource(ctx, request.Urn)
	if err != nil {
		return nil, err
	}
	stored, err := parseState(decodeStored(request.Properties))
	if err != nil {
		return nil, err
	}
	inputs := decodeStored(request.Inputs)
	knownSecrets.learn(inputs)
	// What a program gives to `get` is not a state. The engine sends it as both inputs and outputs.
	importing := len(stored.outputs) == 0 || stored.raw == nil && inputs.DeepEquals(stored.outputs)
	var prior instance
	if importing {
		prior, err = op.importByID(request.Id, stored)
	} else {
		prior, err = op.open(stored, request.Id)
	}
	if err != nil || prior.value.IsNull() {
		return &rpc.ReadResponse{}, err
	}
	current, err := op.readWithin(prior, readTimeout(request))
	if err == nil && current.value.IsNull() && s.unsettled.Load() {
		err = errNotFoundUnsettled
	}
	if err != nil || current.value.IsNull() {
		return &rpc.ReadResponse{}, err
	}

	// A refresh leaves the inputs alone, as Terraform's does the configuration.
	inputs = op.root.markSecrets(op.currentInputs(inputs, stored, prior.value))
	id, outputs, err := op.record(current, stored.renamed(op.root, stored.outputs), inputs)
	if importing {
		inputs = op.importedInputs(current)
		carrySecrets(inputs, outputs)
	} else {
		op.history.beforeRefresh.Store(&prior.value)
	}
	if id == missingID {
		id = request.Id
	}
	return &rpc.ReadResponse{Id: id, Properties: encode(outputs), Inputs: encode(inputs)}, err
}
