package bridge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
)

// migrateAll takes the members of each instance's JSON, but for its URN and type.
func migrateAll(t testing.TB, plugin Plugin, instances ...string) []migrated {
	t.Helper()
	var input, output bytes.Buffer
	for _, members := range instances {
		fmt.Fprintf(&input, `{"urn": %q, "type": "x_thing", %s}`+"\n", urn, members)
	}
	if err := migrate(plugin, &input, &output); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(output.String()), "\n")
	return mapped(lines[2:], func(line string) (result migrated) {
		if err := json.Unmarshal([]byte(line), &result); err != nil {
			t.Fatal(err)
		}
		return result
	})
}

// migrates stores an instance in the stack, and asserts its inputs.
func (s *stack) migrates(members, inputs string) migrated {
	s.t.Helper()
	result := migrateAll(s.t, s.start().plugin, members)[0]
	if result.Error != "" {
		s.t.Fatal(result.Error)
	}
	s.id, s.inputs, s.outputs = result.ID, message(string(result.Inputs)), message(string(result.Outputs))
	if got := withoutInternals(decodeStored(s.inputs)); !got.DeepEquals(properties(inputs)) {
		s.t.Fatalf("the inputs are %s, not %s", result.Inputs, inputs)
	}
	return result
}

// defaults plans these values for what the config leaves out.
func (s *stack) defaults(values map[string]cty.Value) {
	s.legacy = true
	s.onPlan = func(request *tf.PlanResourceChangeRequest, response *tf.PlanResourceChangeResponse) {
		for name, value := range values {
			if s.value(request.Config).GetAttr(name).IsNull() {
				s.set(&response.PlannedState, name, value)
			}
		}
	}
}

func TestMigrationGivesTheFewestInputs(t *testing.T) {
	s := newStack(t, text("name", "optional computed"), text("zone", "optional computed"), text("network", "optional computed"),
		text("tier", "optional"), text("note", "optional"), attribute("sealed", `"bool"`, "optional"),
		nested("rule", tf.SchemaNestedBlockNestingModeSet, 0, text("port", "required"), text("label", "optional")))
	s.defaults(map[string]cty.Value{"tier": cty.StringVal("basic"), "sealed": cty.True})
	const inputs = `{"name": "a", "network": "net-1", "note": "hi", "sealed": false, "rule": [{"port": "1", "label": "x"}, {"port": "2"}]}`
	result := s.migrates(`"referring": ["network"], "attributes": {"id": "7", "name": "a", "zone": "z", "network": "net-1", "tier": "basic",
		"note": "hi", "sealed": false, "rule": [{"port": "1", "label": "x"}, {"port": "2"}]}`, inputs)
	if !result.Planned || result.ID != "7" || len(result.Changes) > 0 {
		t.Fatalf("%+v", result)
	}
	s.unchanged(inputs)
}

func TestMigrationHeedsValidation(t *testing.T) {
	s := newStack(t, text("name", "optional computed"), text("prefix", "optional"), text("image", "optional computed"), text("zone", "optional computed"))
	s.onValidate = func(config cty.Value) (refusals []string) {
		if !config.GetAttr("name").IsNull() && !config.GetAttr("prefix").IsNull() {
			refusals = append(refusals, "name conflicts with prefix")
		}
		if config.GetAttr("image").IsNull() {
			refusals = append(refusals, "an image is needed")
		}
		return refusals
	}
	s.migrates(`"attributes": {"id": "1", "name": "p-1", "prefix": "p-", "image": "i", "zone": "z"}`, `{"prefix": "p-", "image": "i"}`)
	s.unchanged(`{"prefix": "p-", "image": "i"}`)
}

func TestMigrationGivesARequiredListThatIsStoredAsNull(t *testing.T) {
	s := newStack(t, attribute("privileges", `["set", "string"]`, "required"))
	s.legacy = true
	s.onPlan = func(request *tf.PlanResourceChangeRequest, response *tf.PlanResourceChangeResponse) {
		response.PlannedState = request.PriorState
	}
	s.migrates(`"attributes": {"id": "1", "privileges": null}`, `{"privileges": []}`)
}

func TestMigrationAsksForAWriteOnlyValueAndLeavesToTheSettingsWhatTheyDecide(t *testing.T) {
	s := newStack(t, text("pin_wo", "optional write-only"), text("pin_wo_version", "optional"), text("all_tags", "optional computed"))
	s.legacy = true
	s.onValidate = func(config cty.Value) []string {
		if config.GetAttr("pin_wo").IsNull() != config.GetAttr("pin_wo_version").IsNull() {
			return []string{"both or neither"}
		}
		return nil
	}
	s.onPlan = func(_ *tf.PlanResourceChangeRequest, response *tf.PlanResourceChangeResponse) {
		s.set(&response.PlannedState, "all_tags", cty.StringVal("no defaults"))
	}
	result := s.migrates(`"attributes": {"id": "1", "pin_wo_version": "1", "all_tags": "defaults"}`, `{"pin_wo_version": "1"}`)
	if got := fmt.Sprint(result.Unstored, result.Objections, result.Ignored, result.Changes); got != "[pin_wo] [] [] [all_tags]" {
		t.Fatal(got)
	}
}

func TestMigrationKeepsTheWholeState(t *testing.T) {
	s := newStack(t, attribute("serial", `"number"`, "computed"))
	s.schema.Version, s.identityVersion = 3, 2
	s.migrates(`"schemaVersion": 1, "private": "aGk=", "tainted": true, "identity": {"serial":"s"}, "identityVersion": 1,
		"attributes": {"id": "1", "serial": 4611686018427387905}`, `{}`)
	stored := must(parseState(decodeStored(s.outputs)))
	meta := stored.meta
	if meta.SchemaVersion != 3 || string(meta.Private) != "hi" || !meta.Tainted || meta.IdentityVersion != 2 ||
		!bytes.Contains(meta.Identity, []byte(`1 {"serial":"s"}`)) || !bytes.Contains(stored.raw, []byte("4611686018427387905")) {
		t.Fatalf("%+v %s", meta, stored.raw)
	}
	if result := migrateAll(t, s.start().plugin, `"schemaVersion": 4, "attributes": {}`)[0]; !strings.Contains(result.Error, "newer version") {
		t.Fatalf("%+v", result)
	}
}

func TestMigrationLeavesAnUpgradeThatNeedsSettingsForLater(t *testing.T) {
	s := newStack(t, text("note", "optional"))
	s.schema.Version = 2
	s.onUpgrade = func(*tf.UpgradeResourceStateRequest) { panic("no client") }
	const attributes = `{"id":"1","note":"hi","gone":4611686018427387905}`
	result := s.migrates(`"schemaVersion": 1, "attributes": `+attributes, `{"note": "hi"}`)
	if stored := must(parseState(decodeStored(s.outputs))); result.Planned || stored.meta.SchemaVersion != 1 || string(stored.raw) != attributes {
		t.Fatalf("%+v %s", stored.meta, stored.raw)
	}
}

func TestMigrationHidesWhatTheStateMarksAndItsCopies(t *testing.T) {
	s := newStack(t, attribute("tags", `["map", "string"]`, "optional"), text("echo", "computed"),
		nested("lid", tf.SchemaNestedBlockNestingModeList, 1, text("pin", "optional")))
	result := s.migrates(`"attributes": {"id": "of-hush-hush-1", "tags": {"a": "hush-hush-1", "b": "open"}, "echo": "<hush-hush-1>", "lid": [{"pin": "hush-2"}]},
		"sensitive": [[{"value": "tags"}, {"value": {"value": "a", "type": "string"}}], [{"value": "lid"}, {"value": {"value": 0}}, {"value": "pin"}]]`,
		`{"tags": {"a": {"!": "hush-hush-1"}, "b": "open"}, "lid": {"pin": {"!": "hush-2"}}}`)
	if !s.output("echo").IsSecret() || !s.output("tags").ContainsSecrets() || !s.output("lid").ContainsSecrets() || !result.SecretID {
		t.Fatalf("%s", result.Outputs)
	}
}

func TestMigrationIgnoresAnInputThatIsStoredAsAHash(t *testing.T) {
	s := newStack(t, text("script", "required"))
	s.legacy, s.forceNew = true, []string{"script"}
	s.onPlan = func(request *tf.PlanResourceChangeRequest, response *tf.PlanResourceChangeResponse) {
		s.set(&response.PlannedState, "script", cty.StringVal("hash of "+s.value(request.Config).GetAttr("script").AsString()))
	}
	s.ignored = s.migrates(`"attributes": {"id": "1", "script": "hash of x"}`, `{"script": "hash of x"}`).Ignored
	s.unchanged(`{"script": "hash of x"}`)
}

// fragile dies, as a process does, when it plans a resource whose note is "fatal".
type fragile struct {
	*fake
	mutex sync.Mutex
	dead  bool
}

func (p *fragile) dies(now bool) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.dead = p.dead || now; p.dead {
		return errors.New("crashed")
	}
	return nil
}

func (p *fragile) PlanResourceChange(ctx context.Context, request *tf.PlanResourceChangeRequest) (*tf.PlanResourceChangeResponse, error) {
	response, _ := p.fake.PlanResourceChange(ctx, request)
	return response, p.dies(p.value(request.PriorState).GetAttr("note").AsString() == "fatal")
}

func (p *fragile) ValidateResourceConfig(ctx context.Context, request *tf.ValidateResourceConfigRequest) (*tf.ValidateResourceConfigResponse, error) {
	response, _ := p.fake.ValidateResourceConfig(ctx, request)
	return response, p.dies(false)
}

func TestMigrationOutlivesAProviderThatCannotPlan(t *testing.T) {
	s := newStack(t, text("note", "optional"), text("empty", "optional"), attribute("sealed", `"bool"`, "optional"))
	s.onValidate = func(config cty.Value) []string {
		if config.GetAttr("empty").IsNull() {
			return nil
		}
		return []string{"must not be empty"}
	}
	plugin := s.start().plugin
	plugin.Upstream = func(context.Context) (tf.ProviderServer, error) { return &fragile{fake: s.fake}, nil }
	results := migrateAll(t, plugin, `"attributes": {"id": "1", "note": "fine"}`, `"attributes": {"id": "2", "note": "fatal", "empty": "", "sealed": false}`)
	if planned := mapped(results, func(result migrated) bool { return result.Planned }); !slices.Equal(planned, []bool{true, false}) {
		t.Fatalf("%+v", results)
	}
	if got := string(results[1].Inputs); got != `{"note":"fatal","sealed":false}` {
		t.Fatal(got)
	}
}

func TestMigrationWithoutAPlanLeavesOutABlockThatTheAPIDidNotReport(t *testing.T) {
	const list = tf.SchemaNestedBlockNestingModeList
	s := newStack(t, text("note", "optional"), nested("unreported", list, 0, text("mode", "required"), text("level", "optional")),
		nested("written", list, 0, text("level", "optional")), nested("allow", list, 0))
	id := s.schema.Block.Attributes[slices.IndexFunc(s.schema.Block.Attributes, func(a *tf.SchemaAttribute) bool { return a.Name == "id" })]
	id.Optional = true
	plugin := s.start().plugin
	plugin.Upstream = func(context.Context) (tf.ProviderServer, error) { return &fragile{fake: s.fake}, nil }
	result := migrateAll(t, plugin, `"attributes": {"id": "1", "note": "fatal", "unreported": [{}], "written": [{"level": ""}], "allow": [{}]}`)[0]
	if got := string(result.Inputs); result.Planned || got != `{"allow":[{}],"note":"fatal","written":[{"level":""}]}` {
		t.Fatal(got)
	}
}

func TestMigrationOfALargeStateStartsTheProviderAgainAndKeepsTheOrder(t *testing.T) {
	s := newStack(t)
	plugin, starts := s.start().plugin, 0
	plugin.Upstream = func(context.Context) (tf.ProviderServer, error) {
		starts++
		return s.fake, nil
	}
	var instances, ids []string
	for number := range instancesPerProcess + 1 {
		ids = append(ids, fmt.Sprint(number))
		instances = append(instances, fmt.Sprintf(`"attributes": {"id": "%d"}`, number))
	}
	got := mapped(migrateAll(t, plugin, instances...), func(result migrated) string { return result.ID })
	if starts != 2 || !slices.Equal(got, ids) {
		t.Fatal(starts, got)
	}
}

func TestARefreshDropsNothingBeforeAMigratedStackHasSettings(t *testing.T) {
	s := newStack(t)
	s.migrates(`"attributes": {"id": "1"}`, `{}`)
	read := &rpc.ReadRequest{Urn: urn, Id: s.id, Inputs: s.inputs, Properties: s.outputs}
	plugin := s.start()
	if response, err := ask(plugin.Read, read); err != nil || response.Id != "" {
		t.Fatal(response, err)
	}
	plugin.unsettled.Store(isMigrated(properties(`{"__migrated": true}`)))
	_, err := ask(plugin.Read, read)
	s.fails(err, "without `--refresh`")
}
