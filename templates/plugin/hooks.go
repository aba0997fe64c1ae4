package provider

// This file is yours: tfbridge wrote it once and will not touch it again.
//
// Hooks change behaviour. Names, types and shapes belong in tfbridge.toml, so that the SDKs agree with the plugin.
// Properties have their Pulumi names, and a value may be secret or, in a preview, unknown.

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

func init() {
	// The provider's settings, just before the Terraform provider gets them. What you add is not kept in the state.
	hooks.Configure = func(ctx context.Context, settings resource.PropertyMap) (resource.PropertyMap, error) {
		return settings, nil
	}

	// A resource's inputs, before defaults are filled in and they are validated. urn.Type() is the resource's token.
	hooks.Check = func(ctx context.Context, urn resource.URN, inputs resource.PropertyMap) (resource.PropertyMap, error) {
		return inputs, nil
	}

	// A resource's outputs, before Pulumi gets them. Change values only: add and remove nothing.
	// The Terraform provider keeps seeing the values that it returned.
	hooks.Outputs = func(ctx context.Context, urn resource.URN, outputs resource.PropertyMap) (resource.PropertyMap, error) {
		return outputs, nil
	}

	// The Terraform provider itself. Embed it in a struct of your own to retry, log or patch single calls.
	hooks.Upstream = func(server tfprotov6.ProviderServer) tfprotov6.ProviderServer {
		return server
	}
}
