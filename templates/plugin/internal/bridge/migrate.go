package bridge

// The plugin's part of `tfbridge migrate`, which runs it with --migrate. They talk in lines of JSON: the plugin writes
// a greeting, reads instances of a Terraform state until its input ends, writes the provider's default settings, and
// then a migrated resource for each instance, in the same order.
//
// The provider is never configured, so it can reach nothing. Some providers crash when they are asked to plan so.

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

const (
	migrateFlag = "--migrate"
	// migrateProtocol is raised when either side would misread the other.
	migrateProtocol = 1
	// crashesToBear is how often a provider that seldom plans is started again for it. A large one takes seconds.
	crashesToBear = 3
	// instancesPerProcess bounds the provider's memory: HashiCorp's server keeps something of every call until it stops.
	instancesPerProcess = 1000
)

// migration takes instances through a provider, and starts that again when it crashes.
type migration struct {
	plugin Plugin
	server *server
	// efforts has what the provider survives for each Terraform type, from its first instance on.
	efforts          map[string]effort
	planned, crashes int
}

// effort is how much the provider is asked about an instance. Each includes those before it.
type effort int

const (
	askNothing effort = iota
	askValidation
	askUpgrade
	askPlan
)

// migrateMain gives the exit status.
func migrateMain(plugin Plugin) int {
	// What a linked provider or a hook prints must not get among the answers.
	answers := os.Stdout
	os.Stdout = os.Stderr
	if err := migrate(plugin, os.Stdin, answers); err != nil {
		fmt.Fprintln(os.Stderr, "error:", knownSecrets.redact(err.Error()))
		return 1
	}
	return 0
}

func migrate(plugin Plugin, input io.Reader, output io.Writer) error {
	greeting := map[string]any{"protocol": migrateProtocol, "mapping": fmt.Sprintf("%x", sha256.Sum256(plugin.Mapping))}
	if err := json.NewEncoder(output).Encode(greeting); err != nil {
		return err
	}
	var instances []*terraformInstance
	for decoder := json.NewDecoder(input); decoder.More(); {
		instances = append(instances, new(terraformInstance))
		if err := decoder.Decode(instances[len(instances)-1]); err != nil {
			return fmt.Errorf("cannot read what tfbridge has sent: %w", err)
		}
	}
	if len(instances) == 0 {
		return nil
	}

	m := &migration{plugin: plugin, server: newServer(plugin), efforts: map[string]effort{}}
	defer func() { m.server.close() }()
	op, err := m.server.beginConfig(withLoggers(context.Background()))
	if err != nil {
		return err
	}
	settings, _ := op.root.prepare(resource.PropertyMap{})
	answers := []any{wireJSON(settings)}
	for _, result := range m.convertAll(instances) {
		// Only now is every secret known.
		result.Error, result.Objections = knownSecrets.redact(result.Error), mapped(result.Objections, knownSecrets.redact)
		answers = append(answers, result)
	}
	buffered := bufio.NewWriter(output)
	for _, answer := range answers {
		err = errors.Join(err, json.NewEncoder(buffered).Encode(answer))
	}
	return errors.Join(err, buffered.Flush())
}

func (m *migration) convertAll(instances []*terraformInstance) (results []*migrated) {
	for batch := range slices.Chunk(instances, instancesPerProcess) {
		if len(results) > 0 {
			m.restart()
		}
		results = append(results, m.convertBatch(batch)...)
	}
	return results
}

// convertBatch takes the first instance of each type alone, so that a crash has one suspect, and the rest side by side.
func (m *migration) convertBatch(instances []*terraformInstance) []*migrated {
	results := make([]*migrated, len(instances))
	for index, from := range instances {
		if _, known := m.efforts[from.Type]; !known {
			results[index] = m.convertAlone(from)
		}
	}
	var workers sync.WaitGroup
	var next atomic.Int64
	var crashed atomic.Bool
	// Each spends much of its time waiting for the provider.
	for range 2 * runtime.GOMAXPROCS(0) {
		workers.Add(1)
		go func() {
			defer workers.Done()
			for index := int(next.Add(1) - 1); index < len(instances) && !crashed.Load(); index = int(next.Add(1) - 1) {
				if results[index] == nil {
					if results[index] = m.convert(instances[index], m.efforts[instances[index].Type]); results[index] == nil {
						crashed.Store(true)
					}
				}
			}
		}()
	}
	workers.Wait()
	if crashed.Load() {
		m.restart()
	}
	for index, from := range instances {
		if results[index] == nil {
			results[index] = m.convertAlone(from)
		}
	}
	return results
}

// convertAlone asks less and less, until the provider survives it.
func (m *migration) convertAlone(from *terraformInstance) *migrated {
	asked, known := m.efforts[from.Type]
	if !known {
		if asked = askPlan; m.crashes >= crashesToBear && m.crashes > m.planned {
			asked = askUpgrade
		}
	}
	result := m.convert(from, asked)
	for ; result == nil; result = m.convert(from, asked) {
		m.crashes++
		m.restart()
		asked--
	}
	if m.efforts[from.Type] = asked; !known && asked == askPlan {
		m.planned++
	}
	return result
}

func (m *migration) restart() {
	m.server.close()
	m.server = newServer(m.plugin)
}

// convert gives nil if the provider has crashed.
func (m *migration) convert(from *terraformInstance, asked effort) *migrated {
	op, err := m.server.begin(withLoggers(context.Background()), func(session *session) (*entity, error) {
		return m.server.lookUp(session.mapping.Resources, from.Type)
	})
	if err != nil {
		return &migrated{Error: err.Error()}
	}
	op.urn, op.givenURN, op.muted = from.URN, from.URN, true
	result, troubled, err := op.migrated(from, asked)
	if troubled && asked > askNothing && !op.isAlive() {
		return nil
	}
	if err != nil {
		return &migrated{Error: err.Error()}
	}
	return result
}

// isAlive asks a question that needs no settings. Whether the provider refuses it does not matter.
func (o *operation) isAlive() bool {
	packed, err := o.pack(new(converter).convert(o.root, resource.NewObjectProperty(resource.PropertyMap{})))
	if err == nil {
		_, err = resourceValidator(o, packed[0])
	}
	return err == nil
}

// wireJSON has secrets in the form that the engine takes them in.
func wireJSON(properties resource.PropertyMap) json.RawMessage {
	// encode leaves nothing that JSON cannot hold.
	text, _ := json.Marshal(encode(properties).AsMap())
	return text
}
