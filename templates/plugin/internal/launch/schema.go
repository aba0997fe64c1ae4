package launch

import (
	"context"
	"errors"
	"fmt"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	wire "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin6"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
)

// Field numbers in the response to GetProviderSchema, and in an entry of any map.
const (
	providerField    = 1
	resourcesField   = 2
	dataSourcesField = 3
	diagnosticsField = 4

	keyField   = 1
	valueField = 2
)

// GetProviderSchema leaves every schema empty until it is passed to LoadSchema. A program uses a handful of resources,
// and decoding all of a large provider's takes seconds and hundreds of megabytes.
func (p *Provider) GetProviderSchema(ctx context.Context, _ *tf.GetProviderSchemaRequest) (*tf.GetProviderSchemaResponse, error) {
	// A message with no fields keeps all of the response as unknown bytes.
	opaque, err := call[emptypb.Empty](ctx, p, "GetProviderSchema", &wire.GetProviderSchema_Request{})
	if err != nil {
		return nil, err
	}
	return p.indexSchemas(opaque.ProtoReflect().GetUnknown())
}

func (p *Provider) indexSchemas(message []byte) (*tf.GetProviderSchemaResponse, error) {
	response := &tf.GetProviderSchemaResponse{
		Provider:          &tf.Schema{},
		ResourceSchemas:   map[string]*tf.Schema{},
		DataSourceSchemas: map[string]*tf.Schema{},
	}
	p.encoded = map[*tf.Schema][]byte{}
	index := func(schemas map[string]*tf.Schema, entry []byte) error {
		schema := &tf.Schema{}
		return eachField(entry, func(number protowire.Number, content []byte) error {
			switch number {
			case keyField:
				schemas[string(content)] = schema
			case valueField:
				p.encoded[schema] = content
			}
			return nil
		})
	}
	err := eachField(message, func(number protowire.Number, content []byte) error {
		switch number {
		case providerField:
			p.encoded[response.Provider] = content
		case resourcesField:
			return index(response.ResourceSchemas, content)
		case dataSourcesField:
			return index(response.DataSourceSchemas, content)
		case diagnosticsField:
			diagnostic := &wire.Diagnostic{}
			err := proto.Unmarshal(content, diagnostic)
			response.Diagnostics = append(response.Diagnostics, fromDiagnostic(diagnostic))
			return err
		}
		return nil
	})
	return response, err
}

// eachField visits the strings and messages in an encoded message.
func eachField(message []byte, visit func(protowire.Number, []byte) error) error {
	for len(message) > 0 {
		number, kind, length := protowire.ConsumeField(message)
		if length < 0 {
			return protowire.ParseError(length)
		}
		if kind == protowire.BytesType {
			content, _ := protowire.ConsumeBytes(message[protowire.SizeTag(number):])
			if err := visit(number, content); err != nil {
				return err
			}
		}
		message = message[length:]
	}
	return nil
}

// LoadSchema fills in one of the schemas that GetProviderSchema returned.
func (p *Provider) LoadSchema(schema *tf.Schema) error {
	encoded, ours := p.encoded[schema]
	if !ours && schema.Block != nil {
		return nil
	}
	decoded := &wire.Schema{}
	if err := proto.Unmarshal(encoded, decoded); err != nil {
		return err
	}
	var reader schemaReader
	schema.Version, schema.Block = decoded.GetVersion(), reader.block(decoded.GetBlock())
	return reader.err
}

type schemaReader struct{ err error }

func (r *schemaReader) block(block *wire.Schema_Block) *tf.SchemaBlock {
	return &tf.SchemaBlock{
		Attributes: convertAll(block.GetAttributes(), r.attribute),
		BlockTypes: convertAll(block.GetBlockTypes(), r.nestedBlock),
		Deprecated: block.GetDeprecated(),
	}
}

func (r *schemaReader) nestedBlock(nested *wire.Schema_NestedBlock) *tf.SchemaNestedBlock {
	return &tf.SchemaNestedBlock{
		TypeName: nested.TypeName,
		Block:    r.block(nested.Block),
		Nesting:  tf.SchemaNestedBlockNestingMode(nested.Nesting),
		MinItems: nested.MinItems,
		MaxItems: nested.MaxItems,
	}
}

func (r *schemaReader) attribute(attribute *wire.Schema_Attribute) *tf.SchemaAttribute {
	result := &tf.SchemaAttribute{
		Name:        attribute.Name,
		Description: attribute.Description,
		Required:    attribute.Required,
		Optional:    attribute.Optional,
		Computed:    attribute.Computed,
		Sensitive:   attribute.Sensitive,
		Deprecated:  attribute.Deprecated,
	}
	if nested := attribute.NestedType; nested != nil {
		result.NestedType = &tf.SchemaObject{
			Attributes: convertAll(nested.Attributes, r.attribute),
			Nesting:    tf.SchemaObjectNestingMode(nested.Nesting),
		}
		return result
	}
	var err error
	// Marked deprecated to keep providers away from it; a client has no other parser.
	if result.Type, err = tftypes.ParseJSONType(attribute.Type); err != nil {
		r.err = errors.Join(r.err, fmt.Errorf("the type of `%s`: %w", attribute.Name, err))
	}
	return result
}
