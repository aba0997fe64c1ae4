// A program for the orch provider with no SDK, so that nothing checks its inputs before the plugin does.
package main

import (
	"context"
	"log"
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func program(ctx *pulumi.Context) error {
	if os.Args[1] == "wrong-inputs" {
		inputs := pulumi.ToMap(map[string]any{"type": "vm", "url": []any{"one"}, "guidId": "mine", "colour": "red"})
		return ctx.RegisterResource("orch:index/iaasResource:IaasResource", "machine", inputs, &pulumi.CustomResourceState{})
	}
	var provider pulumi.ProviderResourceState
	if err := ctx.RegisterResource("pulumi:providers:orch", "orch", pulumi.Map{"directory": pulumi.String("there")}, &provider); err != nil {
		return err
	}
	result, err := ctx.Call("pulumi:providers:orch/terraformConfig", nil, pulumi.MapOutput{}, &provider, pulumi.Provider(&provider))
	ctx.Export("config", result)
	return err
}

func main() {
	ctx := context.Background()
	stack, err := auto.UpsertStackInlineSource(ctx, "test", "test", program)
	if err == nil {
		_, err = stack.Up(ctx)
	}
	if err != nil {
		log.Fatal(err)
	}
}
