package bridge

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// operation is one call from the engine. It carries around the bridge what the bridge would lose.
type operation struct {
	codec
	bridge rpc.ResourceProviderServer
	entity *entity
	// urn has the entity's present token, where the engine's may have an alias.
	urn   resource.URN
	state *state
	// diffing means that the plan will be compared with the state, and not applied.
	diffing bool
	// timeout is the program's customTimeouts for this step, or zero.
	timeout time.Duration

	// failure is what the Terraform provider said, before the bridge wrapped it.
	failure error
	// partial is the error of a create or update that failed but still returned a state.
	partial error
}

type operationKey struct{}

func operationOf(ctx context.Context) *operation {
	return ctx.Value(operationKey{}).(*operation)
}

// outcome is the error for the engine, if there is any, given the bridge's.
func (o *operation) outcome(err error) error {
	switch {
	case err != nil && o.failure != nil:
		err = o.failure
	case err != nil && o.partial != nil:
		err = fmt.Errorf("%w\nthe state that it left could not be read: %w", o.partial, err)
	case err == nil:
		err = o.err
	}
	return redacted(err)
}

// redacted also drops any gRPC status inside err, which the engine would take for the plugin's own.
func redacted(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(knownSecrets.redact(err.Error()))
}

func (o *operation) fail(err error) error {
	o.failure = err
	return err
}

func (o *operation) warn(ctx context.Context, message string) {
	engine.once(ctx, diag.Warning, o.urn, message)
}

// errorsOf shows the warnings among diagnostics, which the bridge drops or takes for errors, and returns the rest.
func (o *operation) errorsOf(ctx context.Context, diagnostics []*tf.Diagnostic) []*tf.Diagnostic {
	var rest []*tf.Diagnostic
	for _, diagnostic := range diagnostics {
		if diagnostic.Severity == tf.DiagnosticSeverityWarning {
			o.warn(ctx, describe(o.entity.root, diagnostic))
		} else {
			rest = append(rest, diagnostic)
		}
	}
	return rest
}

// report empties diagnostics into warnings and one error. The bridge would show the first error alone.
func (o *operation) report(ctx context.Context, diagnostics *[]*tf.Diagnostic) error {
	err := joinErrors(o.entity.root, o.errorsOf(ctx, *diagnostics))
	*diagnostics = nil
	return o.fail(err)
}

// reportValidation leaves errors to the bridge if each is about one attribute, since it words those well.
func (o *operation) reportValidation(ctx context.Context, diagnostics *[]*tf.Diagnostic) error {
	*diagnostics = o.errorsOf(ctx, *diagnostics)
	for _, diagnostic := range *diagnostics {
		if len(o.entity.root.pulumiPath(diagnostic.Attribute)) == 0 {
			return o.report(ctx, diagnostics)
		}
	}
	return nil
}

func joinErrors(root *field, diagnostics []*tf.Diagnostic) error {
	var all []error
	for _, diagnostic := range diagnostics {
		if diagnostic.Severity != tf.DiagnosticSeverityWarning {
			all = append(all, errors.New(describe(root, diagnostic)))
		}
	}
	return errors.Join(all...)
}

func describe(root *field, diagnostic *tf.Diagnostic) string {
	text := strings.TrimSpace(diagnostic.Summary)
	if detail := strings.TrimSpace(diagnostic.Detail); detail != "" && detail != text {
		text += ": " + detail
	}
	if path := root.pulumiPath(diagnostic.Attribute); len(path) > 0 {
		return fmt.Sprintf("`%s`: %s", path, text)
	}
	return text
}
