package bridge

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pulumi/pulumi/pkg/v3/resource/provider"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// A plugin has one engine, and one set of secrets to keep out of all that it says.
var (
	engine       engineLog
	knownSecrets redactor
)

// Log reaches the user's terminal, where a plugin's stderr needs --debug. It leaves out the secrets that it knows.
var Log io.Writer = &engine

// Hiding anything shorter would garble messages, and give the secret away by doing so.
const shortestRedacted = 4

type redactor struct {
	mutex    sync.Mutex
	texts    map[string]bool
	replacer *strings.Replacer
}

// learn remembers every string inside a secret.
func (r *redactor) learn(value resource.PropertyValue, secret bool) {
	switch {
	case value.IsSecret():
		r.learn(value.SecretValue().Element, true)
	case value.IsArray():
		for _, element := range value.ArrayValue() {
			r.learn(element, secret)
		}
	case value.IsObject():
		for _, element := range value.ObjectValue() {
			r.learn(element, secret)
		}
	case secret && value.IsString() && len(value.StringValue()) >= shortestRedacted:
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if r.texts[value.StringValue()] {
			return
		}
		if r.texts == nil {
			r.texts = map[string]bool{}
		}
		quoted := fmt.Sprintf("%q", value.StringValue())
		r.texts[value.StringValue()], r.texts[quoted[1:len(quoted)-1]], r.replacer = true, true, nil
	}
}

// credentialVariable matches such as OS_PASSWORD=..., which a provider reads by itself. A short value is likelier a switch.
var credentialVariable = regexp.MustCompile(`^\w*(?:PASSWORD|SECRET|TOKEN|(?:API|SECRET|SECRET_ACCESS)_KEY)=(.{8,})$`)

func (r *redactor) learnEnvironment(variables []string) {
	for _, variable := range variables {
		if match := credentialVariable.FindStringSubmatch(variable); match != nil {
			r.learn(resource.NewStringProperty(match[1]), true)
		}
	}
}

func (r *redactor) redact(text string) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.replacer == nil {
		var pairs []string
		longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
		for _, secret := range slices.SortedFunc(maps.Keys(r.texts), longestFirst) {
			pairs = append(pairs, secret, "[secret]")
		}
		r.replacer = strings.NewReplacer(pairs...)
	}
	return r.replacer.Replace(text)
}

// engineLog carries messages to the engine: ours, the bridge's, and those of a linked provider.
type engineLog struct {
	host atomic.Pointer[provider.HostClient]
	said sync.Map
}

func (e *engineLog) Write(data []byte) (int, error) {
	return len(data), e.Log(context.Background(), diag.Info, "", strings.TrimSpace(string(data)))
}

// once is for what would otherwise be repeated by each plan of a resource.
func (e *engineLog) once(ctx context.Context, severity diag.Severity, urn resource.URN, message string) {
	if _, repeated := e.said.LoadOrStore(string(urn)+message, true); !repeated {
		// A message that cannot be delivered must not fail the operation.
		_ = e.Log(ctx, severity, urn, message)
	}
}

func (e *engineLog) Log(ctx context.Context, severity diag.Severity, urn resource.URN, message string) error {
	if severity == diag.Debug {
		// These messages of the bridge quote a resource's state, sensitive values included.
		if strings.Contains(message, "[rawstate]") || strings.Contains(message, "raw state") {
			return nil
		}
		// The engine shows debug messages only with --debug, and TF_LOG alone should be enough.
		level := strings.ToUpper(os.Getenv("TF_LOG"))
		if level == "TRACE" || level == "DEBUG" && !strings.HasPrefix(message, "[TRACE]") {
			severity = diag.Info
		}
	}
	message = knownSecrets.redact(message)
	host := e.host.Load()
	if host == nil {
		_, err := fmt.Fprintf(os.Stderr, "%s: %s\n", severity, message)
		return err
	}
	// The message outlives its call, but must not hold up a plugin whose engine has gone.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	return host.Log(ctx, severity, urn, strings.ToValidUTF8(message, "\uFFFD"))
}

func (e *engineLog) LogStatus(ctx context.Context, severity diag.Severity, urn resource.URN, message string) error {
	if host := e.host.Load(); host != nil {
		return host.LogStatus(ctx, severity, urn, knownSecrets.redact(message))
	}
	return nil
}
