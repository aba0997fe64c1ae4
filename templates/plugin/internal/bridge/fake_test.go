package bridge

// A provider with one resource, x_thing, that runs in the test's own process.

import (
	"context"
	"fmt"
	"strings"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
)

// attribute takes a type in Terraform's JSON, and flags out of "required optional computed sensitive write-only".
func attribute(name, valueType, flags string) *tf.SchemaAttribute {
	parsed, err := tftypes.ParseJSONType([]byte(valueType))
	if err != nil {
		panic(err)
	}
	has := func(flag string) bool { return strings.Contains(flags, flag) }
	return &tf.SchemaAttribute{
		Name: name, Type: parsed, Required: has("required"), Optional: has("optional"), Computed: has("computed"),
		Sensitive: has("sensitive"), WriteOnly: has("write-only"),
	}
}

func text(name, flags string) *tf.SchemaAttribute { return attribute(name, `"string"`, flags) }

func nested(name string, nesting tf.SchemaNestedBlockNestingMode, maxItems int64, attributes ...*tf.SchemaAttribute) *tf.SchemaNestedBlock {
	return &tf.SchemaNestedBlock{TypeName: name, Nesting: nesting, MaxItems: maxItems, Block: &tf.SchemaBlock{Attributes: attributes}}
}

// fake keeps its objects by ID. A create overwrites, as that of many real providers does.
type fake struct {
	tf.ProviderServer
	schema  *tf.Schema
	objects map[string]cty.Value
	// calls lists the changes, such as "create a".
	calls []string

	// The rest is for tests to set.
	forceNew        []string
	legacy          bool
	identityVersion int64
	idOf            func(planned cty.Value) string
	onValidate      func(config cty.Value) (refusals []string)
	onPlan          func(request *tf.PlanResourceChangeRequest, response *tf.PlanResourceChangeResponse)
	onApply         func(request *tf.ApplyResourceChangeRequest, response *tf.ApplyResourceChangeResponse)
	onRead          func(request *tf.ReadResourceRequest, response *tf.ReadResourceResponse)
	onUpgrade       func(request *tf.UpgradeResourceStateRequest)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (p *fake) valueType() cty.Type { return typeOf(blockOf(p.schema.Block)) }

func (p *fake) value(packed *tf.DynamicValue) cty.Value {
	return must(msgpack.Unmarshal(packed.MsgPack, p.valueType()))
}

func (p *fake) packed(value cty.Value) *tf.DynamicValue {
	return &tf.DynamicValue{MsgPack: must(msgpack.Marshal(value, p.valueType()))}
}

// set changes one attribute of an answer, unless that is null.
func (p *fake) set(packed **tf.DynamicValue, name string, value cty.Value) {
	if object := p.value(*packed); !object.IsNull() {
		*packed = p.packed(with(object, name, value))
	}
}

func errorsIn(summaries ...string) []*tf.Diagnostic {
	return mapped(summaries, func(summary string) *tf.Diagnostic {
		return &tf.Diagnostic{Severity: tf.DiagnosticSeverityError, Summary: summary}
	})
}

func (p *fake) GetProviderSchema(context.Context, *tf.GetProviderSchemaRequest) (*tf.GetProviderSchemaResponse, error) {
	schemas := map[string]*tf.Schema{"x_thing": p.schema}
	return &tf.GetProviderSchemaResponse{
		Provider: p.schema, ResourceSchemas: schemas, DataSourceSchemas: schemas, ServerCapabilities: &tf.ServerCapabilities{PlanDestroy: true},
	}, nil
}

func (p *fake) GetResourceIdentitySchemas(context.Context, *tf.GetResourceIdentitySchemasRequest) (*tf.GetResourceIdentitySchemasResponse, error) {
	return &tf.GetResourceIdentitySchemasResponse{IdentitySchemas: map[string]*tf.ResourceIdentitySchema{"x_thing": {Version: p.identityVersion}}}, nil
}

func identityOf(serial string) *tf.ResourceIdentityData {
	value := cty.ObjectVal(map[string]cty.Value{"serial": cty.StringVal(serial)})
	return &tf.ResourceIdentityData{IdentityData: &tf.DynamicValue{MsgPack: must(msgpack.Marshal(value, value.Type()))}}
}

func (p *fake) UpgradeResourceIdentity(_ context.Context, request *tf.UpgradeResourceIdentityRequest) (*tf.UpgradeResourceIdentityResponse, error) {
	return &tf.UpgradeResourceIdentityResponse{UpgradedIdentity: identityOf(fmt.Sprintf("%d %s", request.Version, request.RawIdentity.JSON))}, nil
}

func (p *fake) ValidateProviderConfig(context.Context, *tf.ValidateProviderConfigRequest) (*tf.ValidateProviderConfigResponse, error) {
	return &tf.ValidateProviderConfigResponse{}, nil
}

func (p *fake) ValidateDataResourceConfig(context.Context, *tf.ValidateDataResourceConfigRequest) (*tf.ValidateDataResourceConfigResponse, error) {
	return &tf.ValidateDataResourceConfigResponse{}, nil
}

// ReadDataSource answers with nothing at all.
func (p *fake) ReadDataSource(context.Context, *tf.ReadDataSourceRequest) (*tf.ReadDataSourceResponse, error) {
	return &tf.ReadDataSourceResponse{}, nil
}

func (p *fake) ValidateResourceConfig(_ context.Context, request *tf.ValidateResourceConfigRequest) (*tf.ValidateResourceConfigResponse, error) {
	if p.onValidate == nil {
		return &tf.ValidateResourceConfigResponse{}, nil
	}
	return &tf.ValidateResourceConfigResponse{Diagnostics: errorsIn(p.onValidate(p.value(request.Config))...)}, nil
}

func (p *fake) UpgradeResourceState(_ context.Context, request *tf.UpgradeResourceStateRequest) (*tf.UpgradeResourceStateResponse, error) {
	if p.onUpgrade != nil {
		p.onUpgrade(request)
	}
	return &tf.UpgradeResourceStateResponse{UpgradedState: p.packed(must(ctyjson.Unmarshal(request.RawState.JSON, p.valueType())))}, nil
}

func (p *fake) PlanResourceChange(_ context.Context, request *tf.PlanResourceChangeRequest) (*tf.PlanResourceChangeResponse, error) {
	response := &tf.PlanResourceChangeResponse{
		PlannedState: request.ProposedNewState, PlannedPrivate: request.PriorPrivate, PlannedIdentity: request.PriorIdentity,
		UnsafeToUseLegacyTypeSystem: p.legacy,
	}
	for _, a := range p.schema.Block.Attributes {
		if a.WriteOnly {
			p.set(&response.PlannedState, a.Name, cty.NullVal(cty.String))
		} else if a.Computed && p.value(request.PriorState).IsNull() && p.value(request.Config).GetAttr(a.Name).IsNull() {
			p.set(&response.PlannedState, a.Name, cty.UnknownVal(p.valueType().AttributeType(a.Name)))
		}
	}
	for _, name := range p.forceNew {
		response.RequiresReplace = append(response.RequiresReplace, tftypes.NewAttributePath().WithAttributeName(name))
	}
	if p.onPlan != nil {
		p.onPlan(request, response)
	}
	return response, nil
}

func (p *fake) ApplyResourceChange(_ context.Context, request *tf.ApplyResourceChangeRequest) (*tf.ApplyResourceChangeResponse, error) {
	prior, planned := p.value(request.PriorState), p.value(request.PlannedState)
	verb, result := "update", planned
	if planned.IsNull() {
		verb, result = "delete", prior
	} else if prior.IsNull() {
		verb, result = "create", with(cty.UnknownAsNull(planned), "id", cty.StringVal(p.idOf(planned)))
	}
	id := result.GetAttr("id").AsString()
	p.calls = append(p.calls, verb+" "+id)
	response := &tf.ApplyResourceChangeResponse{NewState: p.packed(result), Private: request.PlannedPrivate, NewIdentity: request.PlannedIdentity}
	if verb == "delete" {
		response.NewState = request.PlannedState
	}
	p.objects[id] = result
	if p.onApply != nil {
		p.onApply(request, response)
	}
	// What onApply has made of the answer may not be decodable.
	if answered, err := unmarshal(msgpack.Unmarshal, response.NewState.MsgPack, p.valueType()); err == nil {
		if delete(p.objects, id); !answered.IsNull() {
			p.objects[answered.GetAttr("id").AsString()] = answered
		}
	}
	return response, nil
}

func (p *fake) ReadResource(_ context.Context, request *tf.ReadResourceRequest) (*tf.ReadResourceResponse, error) {
	object, exists := p.objects[p.value(request.CurrentState).GetAttr("id").AsString()]
	if !exists {
		object = cty.NullVal(p.valueType())
	}
	response := &tf.ReadResourceResponse{NewState: p.packed(object), Private: request.Private, NewIdentity: request.CurrentIdentity}
	if p.onRead != nil {
		p.onRead(request, response)
	}
	return response, nil
}

func (p *fake) ImportResourceState(_ context.Context, request *tf.ImportResourceStateRequest) (*tf.ImportResourceStateResponse, error) {
	state := p.packed(p.parse(fmt.Sprintf(`{"id": %q}`, request.ID)))
	return &tf.ImportResourceStateResponse{ImportedResources: []*tf.ImportedResource{{TypeName: "x_other"}, {TypeName: "x_thing", State: state}}}, nil
}

// parse reads an object from Terraform's JSON.
func (p *fake) parse(json string) cty.Value {
	return must(ctyjson.Unmarshal([]byte(json), p.valueType()))
}
