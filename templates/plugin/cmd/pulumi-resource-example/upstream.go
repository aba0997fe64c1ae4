package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"example.com/pulumi-example/provider/internal/bridge"
	"example.com/pulumi-example/provider/internal/launch"
)

// upstream starts the Terraform provider's executable.
func upstream(context.Context) (tfprotov6.ProviderServer, error) {
	path, err := launch.Find("{variable}", "{executable}")
	if err != nil {
		return nil, err
	}
	return launch.Start(path, bridge.Stderr)
}
