// Package bridge serves a Terraform provider to Pulumi's engine. It drives the provider's protocol as Terraform's core
// does, and takes every name and shape from the mapping.
//
// A call from the engine arrives at a method of server, and becomes an operation on an entity of the mapping. Inputs
// pass through to_terraform.go, the steps of lifecycle.go, and to_pulumi.go. outputs.go adds what state.go needs to get
// Terraform's own state back.
package bridge

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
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
	captureStandardLog()
	if slices.Contains(os.Args[1:], migrateFlag) {
		os.Exit(migrateMain(plugin))
	}
	server := newServer(plugin)
	ended := make(chan error)
	go func() { ended <- serve(server) }()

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

// largestMessage is the engine's own limit.
const largestMessage = 400 << 20

// serve tells the engine a port. The engine's own address is the last argument, after flags that do not concern us.
func serve(server *server) error {
	if last := os.Args[len(os.Args)-1]; len(os.Args) > 1 && !strings.HasPrefix(last, "-") {
		if err := engine.connect(last); err != nil {
			return err
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	service := grpc.NewServer(grpc.MaxRecvMsgSize(largestMessage), grpc.UnaryInterceptor(shield))
	rpc.RegisterResourceProviderServer(service, server)
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	return service.Serve(listener)
}

// shield keeps a panic to its own call, and secrets out of errors. It also drops any gRPC status inside an error,
// which the engine would take for the plugin's own.
func shield(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (_ any, err error) {
	defer func() {
		if _, final := err.(finalError); err != nil && !final && status.Code(err) != codes.Unimplemented {
			err = errors.New(knownSecrets.redact(err.Error()))
		}
	}()
	defer recoverCrash("the plugin", &err)
	return handle(withLoggers(ctx), request)
}

// finalError reaches the engine as it is.
type finalError struct{ status *status.Status }

func (e finalError) Error() string { return e.status.Message() }

func (e finalError) GRPCStatus() *status.Status { return e.status }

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
