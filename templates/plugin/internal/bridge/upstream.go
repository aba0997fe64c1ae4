package bridge

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// terraformVersion is what providers are told. Some parse it, and write-only attributes need 1.11.
const terraformVersion = "1.11.0"

// upstream is the Terraform provider as the bridge sees it.
type upstream struct {
	tf.ProviderServer
	schemas     *tf.GetProviderSchemaResponse
	identities  func() map[string]*tf.ResourceIdentitySchema
	stopped     context.Context
	cancelCalls context.CancelFunc
}

func newUpstream(provider tf.ProviderServer) *upstream {
	u := &upstream{ProviderServer: provider}
	u.stopped, u.cancelCalls = context.WithCancel(context.Background())
	u.identities = sync.OnceValue(func() map[string]*tf.ResourceIdentitySchema {
		response, err := guard(u.stopped, u, provider.GetResourceIdentitySchemas, &tf.GetResourceIdentitySchemasRequest{})
		if err != nil {
			// The provider is older than identities.
			return nil
		}
		return response.IdentitySchemas
	})
	return u
}

// guard does for a linked provider what its own process would: stop cancels the call, and a panic ends only the call.
func guard[Request, Response any](
	ctx context.Context, u *upstream, call func(context.Context, *Request) (*Response, error), request *Request,
) (_ *Response, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(u.stopped, cancel)()
	defer func() {
		if op, ok := ctx.Value(operationKey{}).(*operation); ok {
			op.failure = err
		}
	}()
	defer recoverCrash(&err)
	return call(ctx, request)
}

// stackLines is how much of a stack trace the user sees. Each frame takes two lines.
const stackLines = 16

func recoverCrash(err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	lines := strings.Split(string(debug.Stack()), "\n")
	if start := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "panic(") }); start >= 0 {
		lines = lines[start+2:]
	}
	*err = fmt.Errorf("the Terraform provider crashed:\n\npanic: %v\n\n%s", cause, strings.Join(lines[:min(len(lines), stackLines)], "\n"))
}

// stop asks the provider to give up what it is doing. The calls in progress still return what they have done.
func (u *upstream) stop(ctx context.Context) {
	// A provider that cannot be asked has already crashed, and the call that met the crash has said so.
	_, _ = guard(ctx, u, u.StopProvider, &tf.StopProviderRequest{})
	u.cancelCalls()
}

func (u *upstream) fetchSchemas(ctx context.Context) (_ *tf.GetProviderSchemaResponse, err error) {
	if u.schemas, err = guard(ctx, u, u.ProviderServer.GetProviderSchema, &tf.GetProviderSchemaRequest{}); err != nil {
		return nil, err
	}
	// A linked provider may return maps that it goes on using.
	u.schemas = &tf.GetProviderSchemaResponse{
		Provider:          cmp.Or(u.schemas.Provider, &tf.Schema{Block: &tf.SchemaBlock{}}),
		ResourceSchemas:   maps.Clone(u.schemas.ResourceSchemas),
		DataSourceSchemas: maps.Clone(u.schemas.DataSourceSchemas),
		Diagnostics:       u.schemas.Diagnostics,
	}
	return u.schemas, joinErrors(&field{}, u.schemas.Diagnostics)
}

func (u *upstream) GetProviderSchema(context.Context, *tf.GetProviderSchemaRequest) (*tf.GetProviderSchemaResponse, error) {
	return u.schemas, nil
}

// guardConfigured is guard for a request with a config, which it first puts in the form that Terraform sends.
func guardConfigured[Request, Response any](
	ctx context.Context, u *upstream, call func(context.Context, *Request) (*Response, error), request *Request, config **tf.DynamicValue,
) (*Response, error) {
	if _, err := operationOf(ctx).entity.rewrite(config, asTerraformSends); err != nil {
		return nil, err
	}
	return guard(ctx, u, call, request)
}

func (u *upstream) ValidateProviderConfig(ctx context.Context, request *tf.ValidateProviderConfigRequest) (*tf.ValidateProviderConfigResponse, error) {
	response, err := guardConfigured(ctx, u, u.ProviderServer.ValidateProviderConfig, request, &request.Config)
	if err != nil {
		return nil, err
	}
	return response, operationOf(ctx).reportValidation(ctx, &response.Diagnostics)
}

func (u *upstream) ConfigureProvider(ctx context.Context, request *tf.ConfigureProviderRequest) (*tf.ConfigureProviderResponse, error) {
	request.TerraformVersion = terraformVersion
	response, err := guardConfigured(ctx, u, u.ProviderServer.ConfigureProvider, request, &request.Config)
	if err != nil {
		return nil, err
	}
	return response, operationOf(ctx).report(ctx, &response.Diagnostics)
}

func (u *upstream) ValidateResourceConfig(ctx context.Context, request *tf.ValidateResourceConfigRequest) (*tf.ValidateResourceConfigResponse, error) {
	response, err := guardConfigured(ctx, u, u.ProviderServer.ValidateResourceConfig, request, &request.Config)
	if err != nil {
		return nil, err
	}
	return response, operationOf(ctx).reportValidation(ctx, &response.Diagnostics)
}

func (u *upstream) ValidateDataResourceConfig(ctx context.Context, request *tf.ValidateDataResourceConfigRequest) (*tf.ValidateDataResourceConfigResponse, error) {
	response, err := guardConfigured(ctx, u, u.ProviderServer.ValidateDataResourceConfig, request, &request.Config)
	if err != nil {
		return nil, err
	}
	return response, operationOf(ctx).report(ctx, &response.Diagnostics)
}

func (u *upstream) ReadDataSource(ctx context.Context, request *tf.ReadDataSourceRequest) (*tf.ReadDataSourceResponse, error) {
	response, err := guardConfigured(ctx, u, u.ProviderServer.ReadDataSource, request, &request.Config)
	if err != nil {
		return nil, err
	}
	return response, operationOf(ctx).report(ctx, &response.Diagnostics)
}

func (u *upstream) ReadResource(ctx context.Context, request *tf.ReadResourceRequest) (*tf.ReadResourceResponse, error) {
	response, err := guard(ctx, u, u.ProviderServer.ReadResource, request)
	if err != nil {
		return nil, err
	}
	return response, operationOf(ctx).report(ctx, &response.Diagnostics)
}

func (u *upstream) ImportResourceState(ctx context.Context, request *tf.ImportResourceStateRequest) (*tf.ImportResourceStateResponse, error) {
	response, err := guard(ctx, u, u.ProviderServer.ImportResourceState, request)
	if err != nil {
		return nil, err
	}
	// Some importers add related resources of other types. Pulumi imports one resource at a time.
	response.ImportedResources = slices.DeleteFunc(response.ImportedResources, func(found *tf.ImportedResource) bool {
		return found.TypeName != "" && found.TypeName != request.TypeName
	})
	return response, operationOf(ctx).report(ctx, &response.Diagnostics)
}

func (u *upstream) UpgradeResourceState(ctx context.Context, request *tf.UpgradeResourceStateRequest) (*tf.UpgradeResourceStateResponse, error) {
	op := operationOf(ctx)
	response, err := guard(ctx, u, u.ProviderServer.UpgradeResourceState, request)
	if err != nil {
		return nil, err
	}
	if err := op.report(ctx, &response.Diagnostics); err != nil || !op.state.meta.Failed {
		return response, err
	}
	// Providers count on Terraform's refresh before each plan to find out how far a failed change got.
	// Where that read fails too, the stored state is still the best there is, and must not block a delete.
	read, err := u.ReadResource(ctx, &tf.ReadResourceRequest{TypeName: request.TypeName, CurrentState: response.UpgradedState, Private: op.state.meta.Private})
	if op.failure = nil; err == nil && !isNull(read.NewState) {
		response.UpgradedState = read.NewState
	}
	return response, nil
}

func (u *upstream) PlanResourceChange(ctx context.Context, request *tf.PlanResourceChangeRequest) (*tf.PlanResourceChangeResponse, error) {
	op := operationOf(ctx)
	changed, err := op.entity.rewrite(&request.Config, asTerraformSends)
	if err == nil && changed {
		request.ProposedNewState, err = op.entity.propose(request.PriorState, request.Config)
	}
	if err != nil {
		return nil, err
	}
	response, err := guard(ctx, u, u.ProviderServer.PlanResourceChange, request)
	if err == nil {
		err = op.report(ctx, &response.Diagnostics)
	}
	if err == nil && op.diffing && op.entity.dynamic {
		response.PlannedState, err = op.entity.comparableWith(request.PriorState, response.PlannedState)
	}
	return response, err
}
