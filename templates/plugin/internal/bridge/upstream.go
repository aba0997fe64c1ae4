package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// terraformVersion is what providers are told. Some parse it, and write-only attributes need 1.11.
const terraformVersion = "1.11.0"

// upstream is the Terraform provider, with what is known about it.
type upstream struct {
	tf.ProviderServer
	plansDestroy bool
	identities   func() map[string]*tf.ResourceIdentitySchema
	stopped      context.Context
	cancelCalls  context.CancelFunc
}

func newUpstream(provider tf.ProviderServer) *upstream {
	u := &upstream{ProviderServer: provider}
	u.stopped, u.cancelCalls = context.WithCancel(context.Background())
	u.identities = sync.OnceValue(func() map[string]*tf.ResourceIdentitySchema {
		// A provider that is older than identities answers with an error.
		response, _ := guard(context.Background(), u, provider.GetResourceIdentitySchemas, &tf.GetResourceIdentitySchemasRequest{})
		return response.IdentitySchemas
	})
	return u
}

// guard does for a linked provider what its own process would: stop cancels the call, and a panic ends only the call.
// Its response is never nil.
func guard[Request, Response any](
	ctx context.Context, u *upstream, call func(context.Context, *Request) (*Response, error), request *Request,
) (response *Response, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(u.stopped, cancel)()
	defer func() {
		if response == nil {
			response, err = new(Response), cmp.Or(err, errors.New("the Terraform provider gave no answer, and no error"))
		}
	}()
	defer recoverCrash("the Terraform provider", &err)
	return call(ctx, request)
}

// stackLines is how much of a stack trace the user sees. Each frame takes two lines.
const stackLines = 16

// recoverCrash must be deferred directly. It adds a panic to err.
func recoverCrash(who string, err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	lines := strings.Split(string(debug.Stack()), "\n")
	if start := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "panic(") }); start >= 0 {
		lines = lines[start+2:]
	}
	*err = errors.Join(*err, fmt.Errorf("%s crashed:\n\npanic: %v\n\n%s", who, cause, strings.Join(lines[:min(len(lines), stackLines)], "\n")))
}

// stop asks the provider to give up what it is doing. The calls in progress still return what they have done.
func (u *upstream) stop(ctx context.Context) {
	// A provider that cannot be asked has already crashed, and the call that met the crash has said so.
	_, _ = guard(ctx, u, u.StopProvider, &tf.StopProviderRequest{})
	u.cancelCalls()
}

func (u *upstream) fetchSchemas(ctx context.Context) (*tf.GetProviderSchemaResponse, error) {
	response, err := guard(ctx, u, u.GetProviderSchema, &tf.GetProviderSchemaRequest{})
	// A linked provider may go on using what it has returned.
	schemas := *response
	schemas.Provider = cmp.Or(schemas.Provider, &tf.Schema{Block: &tf.SchemaBlock{}})
	u.plansDestroy = schemas.ServerCapabilities != nil && schemas.ServerCapabilities.PlanDestroy
	for _, diagnostic := range schemas.Diagnostics {
		if diagnostic.Severity != tf.DiagnosticSeverityWarning {
			err = errors.Join(err, errors.New(anyField.describe(diagnostic)))
		}
	}
	return &schemas, err
}
