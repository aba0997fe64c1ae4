package main

import (
	"context"
	"reflect"
	"slices"
	"unsafe"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
)

// engine answers a case's one request and records it.
type engine struct {
	pulumirpc.ResourceMonitorClient
	returns, record object
}

type reference string

type request interface {
	GetVersion() string
	GetPluginDownloadURL() string
}

func (e *engine) note(token string, request request, aliases, secretOutputs []string) {
	sorted := func(texts []string) []string {
		return append([]string{}, slices.Compact(slices.Sorted(slices.Values(texts)))...)
	}
	e.record["token"], e.record["version"], e.record["pluginDownloadURL"] = token, request.GetVersion(), request.GetPluginDownloadURL()
	e.record["aliases"], e.record["secretOutputs"] = sorted(aliases), sorted(secretOutputs)
}

// mocks is the engine as the mock monitor sees it.
type mocks struct{ *engine }

func (e mocks) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	e.record["inputs"] = asJSON(args.Inputs)
	if args.ReadRPC != nil {
		e.record["id"] = args.ID
		e.note(args.TypeToken, args.ReadRPC, nil, args.ReadRPC.AdditionalSecretOutputs)
	} else {
		var aliases []string
		for _, alias := range args.RegisterRPC.Aliases {
			aliases = append(aliases, alias.GetSpec().GetType())
		}
		for _, urn := range args.RegisterRPC.AliasURNs {
			aliases = append(aliases, string(resource.URN(urn).Type()))
		}
		e.note(args.TypeToken, args.RegisterRPC, aliases, args.RegisterRPC.AdditionalSecretOutputs)
	}
	return "id", fromJSON(e.returns), nil
}

func (e mocks) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) {
	e.record["inputs"] = asJSON(args.Args)
	return fromJSON(e.returns), nil
}

// watchInvokes puts the engine before the context's monitor, since the mocks are not shown an invoke's options.
func (e *engine) watchInvokes(ctx *pulumi.Context) {
	field := reflect.ValueOf(ctx).Elem().FieldByName("state").Elem().FieldByName("monitor")
	monitor := (*pulumirpc.ResourceMonitorClient)(unsafe.Pointer(field.UnsafeAddr()))
	e.ResourceMonitorClient, *monitor = *monitor, e
}

func (e *engine) Invoke(ctx context.Context, in *pulumirpc.ResourceInvokeRequest, opts ...grpc.CallOption) (*pulumirpc.InvokeResponse, error) {
	if in.Tok != "pulumi:pulumi:getResource" {
		e.note(in.Tok, in, nil, nil)
	}
	return e.ResourceMonitorClient.Invoke(ctx, in, opts...)
}

func asJSON(properties resource.PropertyMap) object {
	var special func(resource.PropertyValue) (any, bool)
	special = func(value resource.PropertyValue) (any, bool) {
		if !value.IsSecret() {
			return nil, false
		}
		return object{"$secret": value.SecretValue().Element.MapRepl(nil, special)}, true
	}
	return properties.MapRepl(nil, special)
}

func fromJSON(values object) resource.PropertyMap {
	return resource.NewPropertyMapFromMapRepl(values, nil, func(value any) (resource.PropertyValue, bool) {
		if urn, ok := value.(reference); ok {
			return resource.MakeCustomResourceReference(resource.URN(urn), "id", ""), true
		}
		if wrapper, ok := value.(object); ok && wrapper["$secret"] != nil {
			return resource.MakeSecret(resource.NewPropertyValue(wrapper["$secret"])), true
		}
		return resource.PropertyValue{}, false
	})
}
