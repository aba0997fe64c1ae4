package bridge

// What `pulumi convert` asks of every installed plugin, to translate from Terraform. The format is that of Pulumi's
// bridges: the provider's schema, and beside it the Pulumi name of each part.

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/configs/configschema"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
)

func isTerraformKey(key string) bool { return key == "terraform" || key == "tf" }

func (s *server) GetMappings(_ context.Context, request *rpc.GetMappingsRequest) (*rpc.GetMappingsResponse, error) {
	if !isTerraformKey(request.Key) {
		return &rpc.GetMappingsResponse{}, nil
	}
	var m mapping
	err := json.Unmarshal(s.plugin.Mapping, &m)
	return &rpc.GetMappingsResponse{Providers: []string{m.Upstream.Type}}, err
}

func (s *server) GetMapping(_ context.Context, request *rpc.GetMappingRequest) (*rpc.GetMappingResponse, error) {
	if !isTerraformKey(request.Key) {
		return &rpc.GetMappingResponse{}, nil
	}
	session, err := s.start()
	if err != nil {
		return nil, err
	}
	m := &session.mapping
	if request.Provider != "" && request.Provider != m.Upstream.Type {
		return nil, fmt.Errorf("unknown provider %q", request.Provider)
	}
	shapes := map[string]any{"schema": blockShapes(m.Config.block)}
	whole := map[string]any{"name": s.plugin.Name, "version": s.plugin.Version, "provider": shapes, "config": m.Config.root.naming().Fields}
	for section, entities := range map[string]map[string]*entity{"resources": m.Resources, "dataSources": m.DataSources} {
		sectionShapes, sectionNames := map[string]any{}, map[string]any{}
		for name, e := range entities {
			if err := e.load(); err != nil {
				return nil, err
			}
			sectionShapes[name] = blockShapes(e.block)
			sectionNames[name] = map[string]any{"tok": e.Token, "fields": e.root.naming().Fields}
		}
		shapes[section], whole[section] = sectionShapes, sectionNames
	}
	data, err := json.Marshal(whole)
	return &rpc.GetMappingResponse{Provider: m.Upstream.Type, Data: data}, err
}

type naming struct {
	Name        string             `json:"name,omitempty"`
	Element     *naming            `json:"element,omitempty"`
	Fields      map[string]*naming `json:"fields,omitempty"`
	MaxItemsOne *bool              `json:"maxItemsOne,omitempty"`
	Secret      bool               `json:"secret"`
}

func (f *field) naming() *naming {
	n := &naming{Name: string(f.Name), Secret: f.Secret, Fields: map[string]*naming{}}
	if one := f.Type == kindOne; one || f.Type == kindList {
		n.MaxItemsOne = &one
	}
	if f.Elem != nil {
		n.Element = f.Elem.naming()
	}
	for name, child := range f.Fields {
		if !child.unmapped {
			n.Fields[name] = child.naming()
		}
	}
	return n
}

// The format's numbers for types. It calls a set a list, and an object a map.
const (
	shapeBool    = 1
	shapeNumber  = 3
	shapeString  = 4
	shapeList    = 5
	shapeMap     = 6
	shapeDynamic = 8
)

type shape struct {
	Type       int           `json:"type"`
	Optional   bool          `json:"optional,omitempty"`
	Required   bool          `json:"required,omitempty"`
	Computed   bool          `json:"computed,omitempty"`
	Sensitive  bool          `json:"sensitive,omitempty"`
	Deprecated string        `json:"deprecated,omitempty"`
	MinItems   int           `json:"minItems,omitempty"`
	MaxItems   int           `json:"maxItems,omitempty"`
	Element    *shapeElement `json:"element,omitempty"`
}

// shapeElement has Resource for the fields of an object, and Schema for any other element.
type shapeElement struct {
	Schema   *shape           `json:"schema,omitempty"`
	Resource map[string]shape `json:"resource,omitempty"`
}

func deprecation(deprecated bool) string {
	if deprecated {
		return "Deprecated"
	}
	return ""
}

func blockShapes(block *configschema.Block) map[string]shape {
	shapes := map[string]shape{}
	for name, attribute := range block.Attributes {
		s := shape{}
		if attribute.NestedType == nil {
			s = typeShape(attribute.Type)
		}
		s.Optional, s.Required, s.Computed = attribute.Optional, attribute.Required, attribute.Computed
		s.Sensitive, s.Deprecated = attribute.Sensitive, deprecation(attribute.Deprecated)
		if nested := attribute.NestedType; nested != nil {
			s = s.nesting(nested.Nesting, &configschema.Block{Attributes: nested.Attributes})
		}
		shapes[name] = s
	}
	for name, nested := range block.BlockTypes {
		s := shape{Optional: nested.MinItems == 0, Required: nested.MinItems > 0, Deprecated: deprecation(nested.Deprecated)}
		s.MinItems, s.MaxItems = nested.MinItems, nested.MaxItems
		shapes[name] = s.nesting(nested.Nesting, &nested.Block)
	}
	return shapes
}

// nesting completes the shape of a block or a nested attribute.
func (s shape) nesting(mode configschema.NestingMode, body *configschema.Block) shape {
	s.Type, s.Element = shapeMap, &shapeElement{Resource: blockShapes(body)}
	switch mode {
	case configschema.NestingList, configschema.NestingSet:
		s.Type = shapeList
	case configschema.NestingMap:
		single := s
		s.Element = &shapeElement{Schema: &single}
	}
	return s
}

func typeShape(valueType cty.Type) shape {
	switch {
	case valueType == cty.Bool:
		return shape{Type: shapeBool}
	case valueType == cty.Number:
		return shape{Type: shapeNumber}
	case valueType == cty.String:
		return shape{Type: shapeString}
	case valueType.IsObjectType():
		fields := map[string]shape{}
		for name, fieldType := range valueType.AttributeTypes() {
			s := typeShape(fieldType)
			s.Optional = valueType.AttributeOptional(name)
			fields[name] = s
		}
		return shape{Type: shapeMap, Element: &shapeElement{Resource: fields}}
	case valueType.IsCollectionType():
		element := typeShape(valueType.ElementType())
		if valueType.IsMapType() {
			return shape{Type: shapeMap, Element: &shapeElement{Schema: &element}}
		}
		return shape{Type: shapeList, Element: &shapeElement{Schema: &element}}
	}
	return shape{Type: shapeDynamic}
}
