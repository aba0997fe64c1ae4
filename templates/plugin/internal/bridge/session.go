package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/proto"
	pf "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// executable is what a provider in another process offers beyond the protocol.
type executable interface {
	Path() string
	// LoadSchema fills in a schema that GetProviderSchema left empty.
	LoadSchema(*tf.Schema) error
	Close()
}

// session is the bridge around a running Terraform provider.
type session struct {
	mapping  mapping
	upstream *upstream
	bridge   rpc.ResourceProviderServer
	// process is nil for a linked provider.
	process executable
	// Each entity is listed under its token and its aliases.
	resources map[string]*entity
	functions map[string]*entity
}

// newSession checks that the provider has every mapped resource and data source. It leaves their attributes for later.
func newSession(ctx context.Context, plugin Plugin, provider tf.ProviderServer) (*session, error) {
	s := &session{resources: map[string]*entity{}, functions: map[string]*entity{}}
	s.process, _ = provider.(executable)
	if wrap := plugin.Hooks.Upstream; wrap != nil {
		provider = wrap(provider)
	}
	s.upstream = newUpstream(provider)

	// Each takes a noticeable time for a large provider.
	parsed := make(chan error, 1)
	go func() { parsed <- json.Unmarshal(plugin.Mapping, &s.mapping) }()
	schemas, err := s.upstream.fetchSchemas(ctx)
	if damaged := <-parsed; damaged != nil {
		return nil, fmt.Errorf("the plugin's mapping is damaged: %w", damaged)
	}
	if err != nil {
		return nil, err
	}

	// The schemas of excluded entities are never loaded, so the bridge must not see them.
	maps.DeleteFunc(schemas.ResourceSchemas, func(name string, _ *tf.Schema) bool { return s.mapping.Resources[name] == nil })
	maps.DeleteFunc(schemas.DataSourceSchemas, func(name string, _ *tf.Schema) bool { return s.mapping.DataSources[name] == nil })

	description := info.Provider{
		P:                             proto.New(ctx, s.upstream),
		Name:                          plugin.Name,
		Version:                       plugin.Version,
		ResourcePrefix:                s.mapping.Upstream.Type,
		MetadataInfo:                  tfbridge.NewProviderMetadata([]byte("{}")),
		EnableAccuratePFBridgePreview: true,
		Resources:                     map[string]*info.Resource{},
		DataSources:                   map[string]*info.DataSource{},
	}
	if err := s.register(&s.mapping.Config, "provider", schemas.Provider, &description.Config); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(s.mapping.Resources)) {
		e := s.mapping.Resources[name]
		description.Resources[name] = resourceInfo(e, plugin.Hooks)
		if err := s.register(e, name, schemas.ResourceSchemas[name], &description.Resources[name].Fields); err != nil {
			return nil, err
		}
		e.addTo(s.resources)
	}
	for _, name := range slices.Sorted(maps.Keys(s.mapping.DataSources)) {
		e := s.mapping.DataSources[name]
		description.DataSources[name] = &info.DataSource{Tok: tokens.ModuleMember(e.Token)}
		if err := s.register(e, name, schemas.DataSourceSchemas[name], &description.DataSources[name].Fields); err != nil {
			return nil, err
		}
		e.addTo(s.functions)
	}
	if err := s.mapping.Config.load(); err != nil {
		return nil, err
	}
	// The bridge insists on a schema, but is never asked for it.
	s.bridge, err = pf.NewProviderServer(ctx, &engine, description, pf.ProviderMetadata{PackageSchema: []byte("{}")})
	return s, err
}

func (e *entity) addTo(byToken map[string]*entity) {
	for _, alias := range e.Aliases {
		if byToken[alias] == nil {
			byToken[alias] = e
		}
	}
	byToken[e.Token] = e
}

// register arranges for an entity's first use to fill in its schema and the bridge's fields.
func (s *session) register(e *entity, name string, schema *tf.Schema, fields *map[string]*info.Schema) error {
	if schema == nil {
		return s.explain(mismatch(fmt.Sprintf("has no `%s`", name)))
	}
	e.name = name
	e.load = sync.OnceValue(func() error {
		if s.process != nil {
			if err := s.process.LoadSchema(schema); err != nil {
				return fmt.Errorf("cannot read the schema of `%s` from %s: %w", name, s.process.Path(), err)
			}
		}
		if err := e.bind(schema); err != nil {
			return s.explain(err)
		}
		*fields = e.root.info().Fields
		return nil
	})
	return nil
}

// explain adds to a mismatch which provider was found and which is wanted.
func (s *session) explain(err error) error {
	var problem mismatch
	if !errors.As(err, &problem) {
		return err
	}
	wanted := "the version whose schema this package was generated from"
	if version := s.mapping.Upstream.Version; version != "" {
		wanted = "version " + version
	}
	found := "that is linked into the plugin"
	if s.process != nil {
		found = "at " + s.process.Path()
	}
	return fmt.Errorf("the Terraform provider %s %s, so it is the wrong version\nhint: use terraform-provider-%s in %s",
		found, string(problem), s.mapping.Upstream.Type, wanted)
}

func resourceInfo(e *entity, hooks Hooks) *info.Resource {
	return &info.Resource{
		Tok:                 tokens.Type(e.Token),
		DeleteBeforeReplace: e.DeleteBeforeReplace,
		ComputeID: func(_ context.Context, outputs resource.PropertyMap) (resource.ID, error) {
			return e.idOf(outputs), nil
		},
		TransformOutputs: func(ctx context.Context, outputs resource.PropertyMap) (_ resource.PropertyMap, err error) {
			if hooks.Outputs != nil {
				if outputs, err = hooks.Outputs(ctx, operationOf(ctx).urn, outputs); err != nil {
					return nil, err
				}
			}
			parkTimeouts(outputs)
			return outputs, nil
		},
	}
}

// loadAll is for the one request that needs every entity.
func (s *session) loadAll() error {
	for _, entities := range []map[string]*entity{s.mapping.Resources, s.mapping.DataSources} {
		for _, e := range entities {
			if err := e.load(); err != nil {
				return err
			}
		}
	}
	return nil
}
