package bridge

import (
	"context"
	"errors"
	"fmt"
	"strings"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// operation is one call from the engine, about one entity.
type operation struct {
	*entity
	ctx      context.Context
	upstream *upstream
	hooks    Hooks
	muted    bool

	// The rest is for resources. urn has the entity's present token, where the engine's givenURN may have an alias.
	urn, givenURN resource.URN
	history       *history
}

// send calls the provider. Its response is never nil.
func send[Request, Response any](o *operation, call func(context.Context, *Request) (*Response, error), request *Request) (*Response, error) {
	return guard(o.ctx, o.upstream, call, request)
}

// quiet is the same operation without warnings, for questions that the program has not asked.
func (o *operation) quiet() *operation {
	copied := *o
	copied.muted = true
	return &copied
}

func (o *operation) warn(message string) {
	if !o.muted {
		engine.once(rpc.LogSeverity_WARNING, o.givenURN, message)
	}
}

func (o *operation) inform(message string) { engine.once(rpc.LogSeverity_INFO, o.givenURN, message) }

// errorsOf shows the warnings among diagnostics, and words the rest.
func (o *operation) errorsOf(diagnostics []*tf.Diagnostic) (texts []string) {
	for _, diagnostic := range diagnostics {
		switch {
		case diagnostic == nil:
		case diagnostic.Severity == tf.DiagnosticSeverityWarning:
			o.warn(o.root.describe(diagnostic))
		default:
			texts = append(texts, o.root.describe(diagnostic))
		}
	}
	return texts
}

// report shows the warnings among diagnostics, and makes one error of the rest.
func (o *operation) report(diagnostics []*tf.Diagnostic) error {
	return errors.Join(mapped(o.errorsOf(diagnostics), errors.New)...)
}

func (f *field) describe(diagnostic *tf.Diagnostic) string {
	text := strings.TrimSpace(diagnostic.Summary)
	if detail := strings.TrimSpace(diagnostic.Detail); detail != "" && detail != text {
		text += ": " + detail
	}
	if path := f.pulumiPath(diagnostic.Attribute); len(path) > 0 {
		return fmt.Sprintf("`%s`: %s", path, text)
	}
	return text
}
