package bridge

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/reservedkeys"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil/rpcerror"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

// beginResource also rewrites urn for the bridge, which knows no aliases.
func (s *server) beginResource(ctx context.Context, urn *string) (context.Context, *operation, error) {
	given, err := resource.ParseURN(*urn)
	if err != nil {
		return nil, nil, err
	}
	ctx, op, err := s.begin(ctx, func(session *session) (*entity, error) { return s.lookUp(session.resources, string(given.Type())) })
	if err != nil {
		return nil, nil, err
	}
	op.urn = given
	if token := tokens.Type(op.entity.Token); token != given.Type() {
		op.urn = resource.NewURN(given.Stack(), given.Project(), "", token, given.Name())
	}
	*urn = string(op.urn)
	return ctx, op, nil
}

// beginStored is beginResource for a resource that has outputs.
func (s *server) beginStored(ctx context.Context, urn *string, id string, outputs **structpb.Struct) (context.Context, *operation, error) {
	ctx, op, err := s.beginResource(ctx, urn)
	if err != nil {
		return nil, nil, err
	}
	if op.state, err = parseState(op.decode(*outputs)); err == nil {
		knownSecrets.learn(resource.NewObjectProperty(withoutInternals(op.state.outputs)), false)
		op.entity.restoreID(op.state, id)
		*outputs = op.encode(op.state.outputs)
	}
	return ctx, op, op.outcome(err)
}

func withoutInternals(properties resource.PropertyMap) resource.PropertyMap {
	public := properties.Copy()
	maps.DeleteFunc(public, func(key resource.PropertyKey, _ resource.PropertyValue) bool {
		return resource.IsInternalPropertyKey(key)
	})
	return public
}

func (s *server) Check(ctx context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	ctx, op, err := s.beginResource(ctx, &request.Urn)
	if err != nil {
		return nil, err
	}
	inputs := op.decode(request.News)
	if hook := s.plugin.Hooks.Check; hook != nil {
		if inputs, err = hook(ctx, op.urn, inputs); err != nil {
			return nil, op.outcome(err)
		}
	}
	inputs, failures := op.entity.root.prepare(inputs)
	if len(failures) > 0 || op.err != nil {
		return &rpc.CheckResponse{Failures: failures}, op.outcome(nil)
	}
	names, err := op.entity.root.autoNames(ctx, request, op.decode(request.Olds), inputs)
	if err != nil {
		return nil, op.outcome(err)
	}
	named := inputs.Copy()
	maps.Copy(named, names)
	response, err := op.validate(ctx, request, named)
	if (err != nil || len(response.Failures) > 0) && len(names) > 0 {
		// A name may conflict with what the program has set, such as a prefix for the provider to complete.
		if unnamed, err := op.validate(ctx, request, inputs); err == nil && len(unnamed.Failures) == 0 {
			return unnamed, nil
		}
	}
	return response, err
}

func (o *operation) validate(ctx context.Context, request *rpc.CheckRequest, inputs resource.PropertyMap) (*rpc.CheckResponse, error) {
	request.News = o.encode(o.entity.root.markSecrets(inputs))
	response, err := o.bridge.Check(ctx, request)
	if err != nil {
		return nil, o.outcome(err)
	}
	for _, failure := range response.Failures {
		failure.Reason = knownSecrets.redact(failure.Reason)
	}
	response.Inputs = request.News
	return response, o.outcome(nil)
}

func (s *server) Diff(ctx context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	ctx, op, err := s.beginStored(ctx, &request.Urn, request.Id, &request.Olds)
	if err != nil {
		return nil, err
	}
	op.diffing = true
	response, err := op.bridge.Diff(ctx, request)
	if err != nil {
		return nil, op.outcome(err)
	}
	if response.Changes == rpc.DiffResponse_DIFF_NONE {
		response = op.diffOfLayout(ctx, op.decode(request.News))
	}
	markReplacements(response)
	return response, op.outcome(nil)
}

// diffOfLayout deals with an unchanged resource whose state is older than a rename or a change of shape. The engine
// would keep the old outputs, and the program would find nothing under the new names. An update rewrites them; it does
// not reach the provider. That is spared where the program itself has the value.
func (o *operation) diffOfLayout(ctx context.Context, inputs resource.PropertyMap) *rpc.DiffResponse {
	outdated := o.state.outdated(o.entity.root)
	lost := slices.IndexFunc(outdated, func(key resource.PropertyKey) bool { return o.state.outputs.HasValue(key) || !inputs.HasValue(key) })
	if lost >= 0 {
		engine.once(ctx, diag.Info, o.urn, fmt.Sprintf("the state has `%s` under an older name or shape; "+
			"this update rewrites the state and leaves the resource as it is", outdated[lost]))
		return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_SOME, HasDetailedDiff: true}
	}
	if len(outdated) > 0 {
		o.warn(ctx, fmt.Sprintf("the state has `%s` under an older name; run `pulumi refresh` before you read it as an output", outdated[0]))
	}
	return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE}
}

var replacing = map[rpc.PropertyDiff_Kind]rpc.PropertyDiff_Kind{
	rpc.PropertyDiff_ADD:    rpc.PropertyDiff_ADD_REPLACE,
	rpc.PropertyDiff_DELETE: rpc.PropertyDiff_DELETE_REPLACE,
	rpc.PropertyDiff_UPDATE: rpc.PropertyDiff_UPDATE_REPLACE,
}

// markReplacements blames a replacement on the properties that cause it, where the bridge blames __meta.
func markReplacements(response *rpc.DiffResponse) {
	if _, blamed := response.DetailedDiff[reservedkeys.Meta]; !blamed {
		return
	}
	delete(response.DetailedDiff, reservedkeys.Meta)
	for _, cause := range response.Replaces {
		shown := false
		for key, change := range response.DetailedDiff {
			if path, err := resource.ParsePropertyPath(key); err == nil && len(path) > 0 && path[0] == cause {
				if kind, ok := replacing[change.Kind]; ok {
					change.Kind = kind
				}
				shown = true
			}
		}
		if !shown {
			response.DetailedDiff[resource.PropertyPath{cause}.String()] = &rpc.PropertyDiff{Kind: rpc.PropertyDiff_UPDATE_REPLACE}
		}
	}
}

func (s *server) Create(ctx context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	ctx, op, err := s.beginResource(ctx, &request.Urn)
	if err != nil {
		return nil, err
	}
	op.timeout = seconds(request.Timeout)
	response, err := op.bridge.Create(ctx, request)
	if err != nil {
		return nil, op.outcome(err)
	}
	return response, op.finishChange(response.Id, request.Properties, &response.Properties)
}

func (s *server) Update(ctx context.Context, request *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	ctx, op, err := s.beginStored(ctx, &request.Urn, request.Id, &request.Olds)
	if err != nil {
		return nil, err
	}
	op.timeout = seconds(request.Timeout)
	response, err := op.bridge.Update(ctx, request)
	if err != nil {
		return nil, op.outcome(err)
	}
	return response, op.finishChange(request.Id, request.News, &response.Properties)
}

func seconds(count float64) time.Duration {
	return time.Duration(count * float64(time.Second))
}

// finishOutputs completes the bridge's outputs. Secrets in sources stay secret.
func (o *operation) finishOutputs(message *structpb.Struct, sources ...resource.PropertyMap) resource.PropertyMap {
	outputs := o.decode(message)
	o.keep(o.entity.unparkTimeouts(outputs))
	for _, source := range sources {
		carrySecrets(outputs, withoutInternals(source))
	}
	return outputs
}

// finishChange ends a create or an update. If that failed halfway, its error tells the engine what to keep.
func (o *operation) finishChange(id string, inputs *structpb.Struct, message **structpb.Struct) error {
	outputs := o.finishOutputs(*message, o.decode(inputs))
	if o.partial != nil {
		o.keep(markFailed(outputs))
	}
	*message = o.encode(outputs)
	if o.partial == nil || o.err != nil {
		return o.outcome(o.err)
	}
	reason := redacted(o.partial).Error()
	return rpcerror.WithDetails(rpcerror.New(codes.Unknown, reason),
		&rpc.ErrorResourceInitFailed{Id: id, Properties: *message, Inputs: inputs, Reasons: []string{reason}})
}

// Read refreshes a resource, or imports one if the request has no outputs.
func (s *server) Read(ctx context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	ctx, op, err := s.beginStored(ctx, &request.Urn, request.Id, &request.Properties)
	if err != nil {
		return nil, err
	}
	oldInputs := op.state.renamed(op.entity.root, op.decode(request.Inputs))
	request.Inputs = op.encode(oldInputs)
	response, err := op.bridge.Read(ctx, request)
	if err != nil || response.Id == "" {
		return response, op.outcome(err)
	}
	if response.Id == missingID {
		response.Id = request.Id
	}
	outputs := op.finishOutputs(response.Properties, op.state.renamed(op.entity.root, op.state.outputs), oldInputs)
	response.Properties = op.encode(outputs)
	inputs := op.decode(response.Inputs)
	if len(op.state.outputs) == 0 {
		inputs = op.importedInputs(ctx, response, outputs)
	} else if oldInputs.HasValue(timeoutsName) {
		inputs[timeoutsName] = oldInputs[timeoutsName]
	}
	carrySecrets(inputs, oldInputs)
	response.Inputs = op.encode(op.entity.root.markSecrets(inputs))
	return response, op.outcome(nil)
}

// importedInputs are the fewest that describe the resource: a zero value stays only where the provider, asked for a
// plan without it, would change it.
func (o *operation) importedInputs(ctx context.Context, read *rpc.ReadResponse, outputs resource.PropertyMap) resource.PropertyMap {
	inputs, all := o.entity.root.inputsOf(outputs, true), o.entity.root.inputsOf(outputs, false)
	if inputs.DeepEquals(all) {
		return inputs
	}
	o.diffing = true
	diff, err := o.bridge.Diff(ctx, &rpc.DiffRequest{Urn: string(o.urn), Id: read.Id, Olds: read.Properties, News: o.encode(inputs)})
	if err != nil {
		// Some imports cannot be planned until the user has added to them, a password for example.
		return inputs
	}
	for _, changed := range diff.Diffs {
		if value, ok := all[resource.PropertyKey(changed)]; ok {
			inputs[resource.PropertyKey(changed)] = value
		}
	}
	return inputs
}

func (s *server) Delete(ctx context.Context, request *rpc.DeleteRequest) (*emptypb.Empty, error) {
	ctx, op, err := s.beginStored(ctx, &request.Urn, request.Id, &request.Properties)
	if err != nil {
		return nil, err
	}
	op.timeout = seconds(request.Timeout)
	if op.state.raw != nil {
		// The bridge would read the outputs by today's mapping and schema. ApplyResourceChange upgrades the raw state.
		request.Properties = &structpb.Struct{}
	}
	response, err := op.bridge.Delete(ctx, request)
	return response, op.outcome(err)
}
