// Package bridge serves a Terraform provider to Pulumi's engine.
//
// Pulumi's Terraform bridge does the translation, between two layers of ours:
//
//	engine -> server -> Pulumi's bridge -> upstream -> Terraform provider
//
// Both layers correct what the bridge gets wrong, and share an operation through the context of each call.
package bridge

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/pkg/v3/resource/provider"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// Plugin is all that differs from one provider to the next.
type Plugin struct {
	Name    string
	Version string
	// Schema is the Pulumi schema, and Mapping the Pulumi name and shape of each Terraform attribute. Both are JSON.
	Schema  string
	Mapping []byte
	Hooks   Hooks
	// Upstream is called once, when the Terraform provider is first needed.
	Upstream func(context.Context) (tfprotov6.ProviderServer, error)
}

// Hooks are the package author's own changes of behaviour. Any of them may be nil.
type Hooks struct {
	// Configure may change the provider's settings. Its changes are not kept in the state.
	Configure func(ctx context.Context, settings resource.PropertyMap) (resource.PropertyMap, error)
	// Check may change or refuse a resource's inputs.
	Check func(ctx context.Context, urn resource.URN, inputs resource.PropertyMap) (resource.PropertyMap, error)
	// Outputs may change the values of a resource's outputs.
	Outputs func(ctx context.Context, urn resource.URN, outputs resource.PropertyMap) (resource.PropertyMap, error)
	// Upstream may wrap the Terraform provider.
	Upstream func(tfprotov6.ProviderServer) tfprotov6.ProviderServer
}

// Main serves the plugin until the engine ends it.
func Main(plugin Plugin) {
	if slices.Contains(os.Args[1:], "--version") || slices.Contains(os.Args[1:], "-version") {
		fmt.Println(plugin.Version)
		return
	}
	knownSecrets.learnEnvironment(os.Environ())
	server := newServer(plugin)
	ended := make(chan error)
	go func() {
		ended <- provider.Main(plugin.Name, func(host *provider.HostClient) (rpc.ResourceProviderServer, error) {
			engine.host.Store(host)
			return server, nil
		})
	}()

	// The engine ends a plugin with SIGINT, which Terraform providers ignore.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	var err error
	select {
	case err = <-ended:
	case <-signals:
	case <-orphaned(server):
	}
	server.close()
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

// orphaned tells when the engine that started the plugin has died without ending it.
func orphaned(server *server) <-chan struct{} {
	gone := make(chan struct{})
	parent := os.Getppid()
	go func() {
		// A plugin that was started by hand, for a debugger to attach to, has no engine as its parent.
		for os.Getppid() == parent || server.attached.Load() || engine.host.Load() == nil {
			time.Sleep(time.Second)
		}
		close(gone)
	}()
	return gone
}
