package bridge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/configs/configschema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// mismatch completes the sentence "the Terraform provider ...".
type mismatch string

func (m mismatch) Error() string { return "the Terraform provider " + string(m) }

// bind parses the entity's fields, and joins them with the provider's own schema.
func (e *entity) bind(schema *tf.Schema) error {
	root := &field{Type: kindObject}
	if err := json.Unmarshal(e.Fields, &root.Fields); err != nil {
		return fmt.Errorf("the plugin's mapping of `%s` is damaged: %w", e.name, err)
	}
	e.root, e.schema, e.block = root, schema, blockOf(schema.Block)
	return root.bind(typeOf(e.block), e.block, e.name)
}

func typeOf(block *configschema.Block) cty.Type {
	return block.ImpliedType().WithoutOptionalAttributesDeep()
}

// bind gives the field its type. body is the schema of the object below any collections, unless that is a plain type.
func (f *field) bind(valueType cty.Type, body *configschema.Block, path string) (err error) {
	f.valueType = valueType
	var element cty.Type
	isList := f.Type == kindList || f.Type == kindOne
	switch {
	case f.Type == kindAny, f.Type == kindString && valueType == cty.DynamicPseudoType:
		// The SDKs call a map of dynamic values a map of strings.
		f.Type, f.dynamic = kindAny, valueType.HasDynamicTypes()
		return nil
	case f.Type == kindObject && valueType.IsObjectType():
		return f.bindFields(cmp.Or(body, &configschema.Block{}), path)
	case f.Elem == nil && f.Type != kindObject && valueType.IsPrimitiveType():
		return nil
	case isList && (valueType.IsListType() || valueType.IsSetType()), f.Type == kindMap && valueType.IsMapType():
		element = valueType.ElementType()
	case f.Elem != nil && f.block != nil && valueType == cty.DynamicPseudoType:
		// Blocks that hold dynamic values may differ in type, so Terraform keeps them in a tuple or an object.
		element = typeOf(body)
	default:
		return mismatch(fmt.Sprintf("has another type for `%s`", path))
	}
	f.Elem.label = f.label
	err = f.Elem.bind(element, body, path)
	f.dynamic = f.Elem.dynamic
	return err
}

// bindFields refuses a provider that lacks a mapped attribute, and makes room for those that the mapping lacks.
func (f *field) bindFields(body *configschema.Block, path string) error {
	types := f.valueType.AttributeTypes()
	if f.Fields == nil {
		f.Fields = map[string]*field{}
	}
	for name := range types {
		if f.Fields[name] == nil {
			f.addUnmapped(name, body.BlockTypes[name])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.Fields)) {
		valueType, exists := types[name]
		if !exists {
			return mismatch(fmt.Sprintf("has no `%s.%s`", path, name))
		}
		child := f.Fields[name]
		child.attribute, child.block = body.Attributes[name], body.BlockTypes[name]
		child.label = strings.TrimPrefix(f.label+"."+string(child.Name), ".")
		if err := child.bind(valueType, child.body(), path+"."+name); err != nil {
			return err
		}
		f.dynamic = f.dynamic || child.dynamic
	}
	return nil
}

func (f *field) body() *configschema.Block {
	switch {
	case f.block != nil:
		return &f.block.Block
	case f.attribute != nil && f.attribute.NestedType != nil:
		return &configschema.Block{Attributes: f.attribute.NestedType.Attributes}
	}
	return nil
}

// addUnmapped keeps a value in the state alone. It is secret, since the package's author has not looked at it.
func (f *field) addUnmapped(name string, block *configschema.NestedBlock) {
	child := &field{Name: resource.PropertyKey(name), Type: kindAny, Hidden: true, Secret: true, unmapped: true}
	for f.property(child.Name) != nil {
		child.Name += "_"
	}
	switch {
	case block == nil:
	case block.Nesting == configschema.NestingList || block.Nesting == configschema.NestingSet:
		child.Type, child.Elem = kindList, &field{Type: kindObject}
	case block.Nesting == configschema.NestingMap:
		child.Type, child.Elem = kindMap, &field{Type: kindObject}
	default:
		child.Type = kindObject
	}
	f.Fields[name] = child
}

// nestings is indexed by the protocol's numbers, which blocks and nested attributes share.
var nestings = map[int32]configschema.NestingMode{
	1: configschema.NestingSingle,
	2: configschema.NestingList,
	3: configschema.NestingSet,
	4: configschema.NestingMap,
	5: configschema.NestingGroup,
}

func blockOf(from *tf.SchemaBlock) *configschema.Block {
	if from == nil {
		return &configschema.Block{}
	}
	block := &configschema.Block{Attributes: attributesOf(from.Attributes), BlockTypes: map[string]*configschema.NestedBlock{}}
	block.Deprecated = from.Deprecated
	for _, nested := range from.BlockTypes {
		block.BlockTypes[nested.TypeName] = &configschema.NestedBlock{
			Block:    *blockOf(nested.Block),
			Nesting:  nestings[int32(nested.Nesting)],
			MinItems: int(nested.MinItems),
			MaxItems: int(nested.MaxItems),
		}
	}
	return block
}

func attributesOf(list []*tf.SchemaAttribute) map[string]*configschema.Attribute {
	attributes := map[string]*configschema.Attribute{}
	for _, from := range list {
		to := &configschema.Attribute{
			Required:   from.Required,
			Optional:   from.Optional,
			Computed:   from.Computed,
			Sensitive:  from.Sensitive,
			WriteOnly:  from.WriteOnly,
			Deprecated: from.Deprecated,
		}
		if nested := from.NestedType; nested != nil {
			to.NestedType = &configschema.Object{Attributes: attributesOf(nested.Attributes), Nesting: nestings[int32(nested.Nesting)]}
		} else {
			to.Type = plainType(from.Type)
		}
		attributes[from.Name] = to
	}
	return attributes
}

// plainType cannot fail, since both libraries spell every type in the same JSON.
func plainType(from tftypes.Type) cty.Type {
	text, _ := from.MarshalJSON()
	to, _ := ctyjson.UnmarshalType(text)
	return to
}
