package bridge

import (
	"context"
	"errors"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
)

// Invoke reads a data source, or calls a function.
func (s *server) Invoke(ctx context.Context, request *rpc.InvokeRequest) (*rpc.InvokeResponse, error) {
	op, err := s.begin(ctx, func(session *session) (*entity, error) { return s.lookUp(session.invokable, request.Tok) })
	if err != nil {
		return nil, err
	}
	arguments, err := decode(request.Args)
	if err != nil {
		return nil, err
	}
	if op.function != nil {
		return op.callFunction(op.function, arguments)
	}
	if _, err := s.configured(); err != nil {
		return nil, err
	}
	arguments, refusals := op.root.prepare(arguments)
	if len(refusals) == 0 {
		refusals, err = op.validate(arguments, dataSourceValidator)
	}
	// Terraform never reads with unknown arguments. An empty result is how a preview says unknown.
	if err != nil || len(refusals) > 0 || arguments.ContainsUnknowns() {
		return &rpc.InvokeResponse{Failures: failuresOf(refusals)}, err
	}
	result, err := op.readData(arguments)
	if err != nil {
		return nil, err
	}
	results := op.root.toPulumi(result, op.warn)
	carrySecrets(results, arguments)
	return &rpc.InvokeResponse{Return: encode(results)}, nil
}

func (o *operation) readData(arguments resource.PropertyMap) (cty.Value, error) {
	config, err := o.root.toTerraform(arguments, absent)
	if err != nil {
		return absent, err
	}
	packed, err := o.pack(config)
	if err != nil {
		return absent, err
	}
	response, err := send(o, o.upstream.ReadDataSource, &tf.ReadDataSourceRequest{TypeName: o.name, Config: packed[0]})
	if err != nil {
		return absent, err
	}
	result, err := o.received(response.State, nil, nil, response.Diagnostics)
	if err == nil && !present(result.value) {
		err = errors.New("the Terraform provider returned no result, and no error")
	}
	return cty.UnknownAsNull(result.value), err
}
