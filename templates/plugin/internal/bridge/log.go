package bridge

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
)

// A plugin has one engine.
var engine engineLog

// Log reaches the user's terminal, where a plugin's stderr needs --debug. It leaves out the secrets that it knows.
var Log io.Writer = &engine

// engineLog carries messages to the engine.
type engineLog struct {
	host atomic.Pointer[grpc.ClientConn]
	said sync.Map
}

func (e *engineLog) connect(address string) error {
	host, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy())
	e.host.Store(host)
	return err
}

func (e *engineLog) Write(data []byte) (int, error) {
	e.log(rpc.LogSeverity_INFO, "", strings.TrimSpace(string(data)))
	return len(data), nil
}

// once is for what would otherwise be repeated by each plan of a resource.
func (e *engineLog) once(severity rpc.LogSeverity, urn resource.URN, message string) {
	if _, repeated := e.said.LoadOrStore(string(urn)+message, true); !repeated {
		e.log(severity, urn, message)
	}
}

func (e *engineLog) log(severity rpc.LogSeverity, urn resource.URN, message string) {
	message = knownSecrets.redact(message)
	host := e.host.Load()
	if host == nil {
		fmt.Fprintf(os.Stderr, "%s: %s\n", severity, message)
		return
	}
	// A message must not hold up a plugin whose engine has gone, nor fail an operation.
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_, _ = rpc.NewEngineClient(host).Log(ctx, &rpc.LogRequest{Severity: severity, Urn: string(urn), Message: message})
}
