package launch

import (
	"context"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	wire "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin6"
)

func (p *Provider) ValidateProviderConfig(ctx context.Context, request *tf.ValidateProviderConfigRequest) (*tf.ValidateProviderConfigResponse, error) {
	response, err := call[wire.ValidateProviderConfig_Response](ctx, p, "ValidateProviderConfig", &wire.ValidateProviderConfig_Request{
		Config: toValue(request.Config),
	})
	return &tf.ValidateProviderConfigResponse{PreparedConfig: request.Config, Diagnostics: fromDiagnostics(response.Diagnostics)}, err
}

func (p *Provider) ConfigureProvider(ctx context.Context, request *tf.ConfigureProviderRequest) (*tf.ConfigureProviderResponse, error) {
	response, err := call[wire.ConfigureProvider_Response](ctx, p, "ConfigureProvider", &wire.ConfigureProvider_Request{
		TerraformVersion: request.TerraformVersion,
		Config:           toValue(request.Config),
	})
	return &tf.ConfigureProviderResponse{Diagnostics: fromDiagnostics(response.Diagnostics)}, err
}

func (p *Provider) StopProvider(ctx context.Context, _ *tf.StopProviderRequest) (*tf.StopProviderResponse, error) {
	response, err := call[wire.StopProvider_Response](ctx, p, "StopProvider", &wire.StopProvider_Request{})
	return &tf.StopProviderResponse{Error: response.Error}, err
}

// GetResourceIdentitySchemas tells which resources have an identity. The plugin never looks inside one.
func (p *Provider) GetResourceIdentitySchemas(ctx context.Context, _ *tf.GetResourceIdentitySchemasRequest) (*tf.GetResourceIdentitySchemasResponse, error) {
	response, err := call[wire.GetResourceIdentitySchemas_Response](ctx, p, "GetResourceIdentitySchemas", &wire.GetResourceIdentitySchemas_Request{})
	schemas := map[string]*tf.ResourceIdentitySchema{}
	for name, schema := range response.IdentitySchemas {
		schemas[name] = &tf.ResourceIdentitySchema{Version: schema.GetVersion()}
	}
	return &tf.GetResourceIdentitySchemasResponse{IdentitySchemas: schemas, Diagnostics: fromDiagnostics(response.Diagnostics)}, err
}

func (p *Provider) ValidateResourceConfig(ctx context.Context, request *tf.ValidateResourceConfigRequest) (*tf.ValidateResourceConfigResponse, error) {
	response, err := call[wire.ValidateResourceConfig_Response](ctx, p, "ValidateResourceConfig", &wire.ValidateResourceConfig_Request{
		TypeName:           request.TypeName,
		Config:             toValue(request.Config),
		ClientCapabilities: &wire.ClientCapabilities{WriteOnlyAttributesAllowed: true},
	})
	return &tf.ValidateResourceConfigResponse{Diagnostics: fromDiagnostics(response.Diagnostics)}, err
}

func (p *Provider) UpgradeResourceState(ctx context.Context, request *tf.UpgradeResourceStateRequest) (*tf.UpgradeResourceStateResponse, error) {
	response, err := call[wire.UpgradeResourceState_Response](ctx, p, "UpgradeResourceState", &wire.UpgradeResourceState_Request{
		TypeName: request.TypeName,
		Version:  request.Version,
		RawState: &wire.RawState{Json: request.RawState.JSON, Flatmap: request.RawState.Flatmap},
	})
	return &tf.UpgradeResourceStateResponse{
		UpgradedState: fromValue(response.UpgradedState),
		Diagnostics:   fromDiagnostics(response.Diagnostics),
	}, err
}

func (p *Provider) UpgradeResourceIdentity(ctx context.Context, request *tf.UpgradeResourceIdentityRequest) (*tf.UpgradeResourceIdentityResponse, error) {
	response, err := call[wire.UpgradeResourceIdentity_Response](ctx, p, "UpgradeResourceIdentity", &wire.UpgradeResourceIdentity_Request{
		TypeName:    request.TypeName,
		Version:     request.Version,
		RawIdentity: &wire.RawState{Json: request.RawIdentity.JSON},
	})
	return &tf.UpgradeResourceIdentityResponse{
		UpgradedIdentity: fromIdentity(response.UpgradedIdentity),
		Diagnostics:      fromDiagnostics(response.Diagnostics),
	}, err
}

func (p *Provider) ReadResource(ctx context.Context, request *tf.ReadResourceRequest) (*tf.ReadResourceResponse, error) {
	response, err := call[wire.ReadResource_Response](ctx, p, "ReadResource", &wire.ReadResource_Request{
		TypeName:        request.TypeName,
		CurrentState:    toValue(request.CurrentState),
		Private:         request.Private,
		CurrentIdentity: toIdentity(request.CurrentIdentity),
	})
	return &tf.ReadResourceResponse{
		NewIdentity: fromIdentity(response.NewIdentity),
		NewState:    fromValue(response.NewState),
		Private:     response.Private,
		Diagnostics: fromDiagnostics(response.Diagnostics),
	}, err
}

func (p *Provider) PlanResourceChange(ctx context.Context, request *tf.PlanResourceChangeRequest) (*tf.PlanResourceChangeResponse, error) {
	response, err := call[wire.PlanResourceChange_Response](ctx, p, "PlanResourceChange", &wire.PlanResourceChange_Request{
		TypeName:         request.TypeName,
		PriorState:       toValue(request.PriorState),
		ProposedNewState: toValue(request.ProposedNewState),
		Config:           toValue(request.Config),
		PriorPrivate:     request.PriorPrivate,
		PriorIdentity:    toIdentity(request.PriorIdentity),
	})
	return &tf.PlanResourceChangeResponse{
		PlannedState:                fromValue(response.PlannedState),
		PlannedPrivate:              response.PlannedPrivate,
		PlannedIdentity:             fromIdentity(response.PlannedIdentity),
		RequiresReplace:             convertAll(response.RequiresReplace, fromPath),
		UnsafeToUseLegacyTypeSystem: response.LegacyTypeSystem,
		Diagnostics:                 fromDiagnostics(response.Diagnostics),
	}, err
}

func (p *Provider) ApplyResourceChange(ctx context.Context, request *tf.ApplyResourceChangeRequest) (*tf.ApplyResourceChangeResponse, error) {
	message := &wire.ApplyResourceChange_Request{
		TypeName:        request.TypeName,
		PriorState:      toValue(request.PriorState),
		PlannedState:    toValue(request.PlannedState),
		Config:          toValue(request.Config),
		PlannedPrivate:  request.PlannedPrivate,
		PlannedIdentity: toIdentity(request.PlannedIdentity),
	}
	response, err := call[wire.ApplyResourceChange_Response](ctx, p, "ApplyResourceChange", message)
	return &tf.ApplyResourceChangeResponse{
		NewState:                    fromValue(response.NewState),
		NewIdentity:                 fromIdentity(response.NewIdentity),
		Private:                     response.Private,
		UnsafeToUseLegacyTypeSystem: response.LegacyTypeSystem,
		Diagnostics:                 fromDiagnostics(response.Diagnostics),
	}, err
}

func (p *Provider) ImportResourceState(ctx context.Context, request *tf.ImportResourceStateRequest) (*tf.ImportResourceStateResponse, error) {
	response, err := call[wire.ImportResourceState_Response](ctx, p, "ImportResourceState", &wire.ImportResourceState_Request{
		TypeName: request.TypeName,
		Id:       request.ID,
	})
	imported := convertAll(response.ImportedResources, func(found *wire.ImportResourceState_ImportedResource) *tf.ImportedResource {
		return &tf.ImportedResource{TypeName: found.TypeName, State: fromValue(found.State), Private: found.Private, Identity: fromIdentity(found.Identity)}
	})
	return &tf.ImportResourceStateResponse{ImportedResources: imported, Diagnostics: fromDiagnostics(response.Diagnostics)}, err
}

func (p *Provider) ValidateDataResourceConfig(ctx context.Context, request *tf.ValidateDataResourceConfigRequest) (*tf.ValidateDataResourceConfigResponse, error) {
	response, err := call[wire.ValidateDataResourceConfig_Response](ctx, p, "ValidateDataResourceConfig", &wire.ValidateDataResourceConfig_Request{
		TypeName: request.TypeName,
		Config:   toValue(request.Config),
	})
	return &tf.ValidateDataResourceConfigResponse{Diagnostics: fromDiagnostics(response.Diagnostics)}, err
}

func (p *Provider) ReadDataSource(ctx context.Context, request *tf.ReadDataSourceRequest) (*tf.ReadDataSourceResponse, error) {
	response, err := call[wire.ReadDataSource_Response](ctx, p, "ReadDataSource", &wire.ReadDataSource_Request{
		TypeName: request.TypeName,
		Config:   toValue(request.Config),
	})
	return &tf.ReadDataSourceResponse{State: fromValue(response.State), Diagnostics: fromDiagnostics(response.Diagnostics)}, err
}

func (p *Provider) CallFunction(ctx context.Context, request *tf.CallFunctionRequest) (*tf.CallFunctionResponse, error) {
	response, err := call[wire.CallFunction_Response](ctx, p, "CallFunction", &wire.CallFunction_Request{
		Name:      request.Name,
		Arguments: convertAll(request.Arguments, toValue),
	})
	if failure := response.Error; failure != nil {
		return &tf.CallFunctionResponse{Error: &tf.FunctionError{Text: failure.Text, FunctionArgument: failure.FunctionArgument}}, err
	}
	return &tf.CallFunctionResponse{Result: fromValue(response.Result)}, err
}

func convertAll[From, To any](items []From, convert func(From) To) []To {
	var converted []To
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func toValue(value *tf.DynamicValue) *wire.DynamicValue {
	if value == nil {
		return nil
	}
	return &wire.DynamicValue{Msgpack: value.MsgPack, Json: value.JSON}
}

func fromValue(value *wire.DynamicValue) *tf.DynamicValue {
	if len(value.GetMsgpack()) == 0 && len(value.GetJson()) == 0 {
		return nil
	}
	return &tf.DynamicValue{MsgPack: value.Msgpack, JSON: value.Json}
}

func toIdentity(identity *tf.ResourceIdentityData) *wire.ResourceIdentityData {
	if identity == nil {
		return nil
	}
	return &wire.ResourceIdentityData{IdentityData: toValue(identity.IdentityData)}
}

func fromIdentity(identity *wire.ResourceIdentityData) *tf.ResourceIdentityData {
	if identity == nil {
		return nil
	}
	return &tf.ResourceIdentityData{IdentityData: fromValue(identity.IdentityData)}
}

func fromDiagnostics(diagnostics []*wire.Diagnostic) []*tf.Diagnostic {
	return convertAll(diagnostics, fromDiagnostic)
}

func fromDiagnostic(diagnostic *wire.Diagnostic) *tf.Diagnostic {
	return &tf.Diagnostic{
		Severity:  tf.DiagnosticSeverity(diagnostic.Severity),
		Summary:   diagnostic.Summary,
		Detail:    diagnostic.Detail,
		Attribute: fromPath(diagnostic.Attribute),
	}
}

func fromPath(path *wire.AttributePath) *tftypes.AttributePath {
	if len(path.GetSteps()) == 0 {
		return nil
	}
	return tftypes.NewAttributePathWithSteps(convertAll(path.Steps, func(step *wire.AttributePath_Step) tftypes.AttributePathStep {
		switch selector := step.Selector.(type) {
		case *wire.AttributePath_Step_ElementKeyString:
			return tftypes.ElementKeyString(selector.ElementKeyString)
		case *wire.AttributePath_Step_ElementKeyInt:
			return tftypes.ElementKeyInt(selector.ElementKeyInt)
		default:
			return tftypes.AttributeName(step.GetAttributeName())
		}
	}))
}
