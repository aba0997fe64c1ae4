package bridge

import (
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"
	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/hashicorp/terraform-plugin-log/tflogtest"
)

func TestNoSecretIsStoredInClear(t *testing.T) {
	s := newStack(t, attribute("any", `"dynamic"`, "optional"), text("kept", "optional computed"), text("note", "optional"),
		attribute("outer", `["object", {"inner": ["map", ["map", "string"]]}]`, "optional"))
	s.onApply = func(_ *tf.ApplyResourceChangeRequest, response *tf.ApplyResourceChangeResponse) {
		response.NewIdentity = identityOf("hush-kept")
	}
	rest := `"any": {"a": {"!": "hush-any"}}, "outer": {"!": {"inner": {"hush-key": {}}}}}`
	s.up(`{"kept": {"!": "hush-kept"}, "note": "hush-later", `+rest, "create 1")
	for _, step := range []func(){
		func() { s.up(`{"kept": {"!": "hush-kept"}, "note": {"!": "hush-later"}, ` + rest) },
		func() { s.up(`{`+rest, "update 1") },
		s.refresh,
		func() { s.unchanged(`{` + rest) },
	} {
		if step(); strings.Contains(s.inClear(), "hush") || !s.output(metaKey).IsSecret() {
			t.Fatal(s.inClear())
		}
	}
}

func TestASecretStaysSecretThroughANestedRename(t *testing.T) {
	results := properties(`{"same": {"word": "w", "user": "u"}, "renamed": {"phrase": "w"}}`)
	carrySecrets(results, properties(`{"same": {"word": {"!": "w"}}, "renamed": {"word": {"!": "w"}}}`))
	if !results.DeepEquals(properties(`{"same": {"word": {"!": "w"}, "user": "u"}, "renamed": {"!": {"phrase": "w"}}}`)) {
		t.Error(results)
	}
}

func TestRedaction(t *testing.T) {
	var r redactor
	r.learn(properties(`{"a": "public", "b": {"!": {"a": ["pass", "password", "x", "li\nne", "2024", "k3y-with-digits", "with-digits-too"]}}}`))
	r.learnEnvironment([]string{"X_PASSWORD=from-the-shell", "X_USE_TOKEN=true", "X_TOKEN_FILE=/some/file"})
	for message, want := range map[string]string{
		`public password x "li\nne" from-the-shell true /some/file`: `public [secret] x "[secret]" [secret] true /some/file`,
		`bypassed passwords db_pass 120245`:                         `bypassed passwords db_pass 120245`,
		`user:pass@host a%3Apass \npass`:                            `user:[secret]@host a%3A[secret] \n[secret]`,
		`Ak3y-with-digits-tooZ`:                                     `A[secret]Z`,
	} {
		if got := r.redact(message); got != want {
			t.Error(got)
		}
	}
}

func TestLogLevels(t *testing.T) {
	for setting, want := range map[string]hclog.Level{"": hclog.Off, "off": hclog.Off, "DEBUG": hclog.Debug, "warn": hclog.Warn, "1": hclog.Trace} {
		if t.Setenv("TF_LOG", setting); LogLevel() != want {
			t.Errorf("%q gives %s", setting, LogLevel())
		}
	}
}

func TestALinkedProvidersLogIsShownByLevel(t *testing.T) {
	t.Setenv("TF_LOG", "info")
	var shown strings.Builder
	ctx := tflogtest.RootLogger(t.Context(), entryWriter{providerLogger(&shown)})
	tflog.Debug(ctx, "detail")
	tflog.Info(ctx, "calling", object{"url": "there"})
	if !strings.HasSuffix(shown.String(), "provider: calling: url=there\n") || strings.Contains(shown.String(), "detail") {
		t.Error(shown.String())
	}
}
