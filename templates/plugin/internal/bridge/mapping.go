package bridge

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// mapping is mapping.json. Its maps are keyed by Terraform names.
type mapping struct {
	Upstream struct {
		Type    string
		Version string
	}
	Config      entity
	Resources   map[string]*entity
	DataSources map[string]*entity
}

// entity is a resource, a data source or the provider's configuration.
type entity struct {
	Token   string
	Aliases []string
	// ID is the attribute that gives a resource its Pulumi ID, if any does.
	ID                  string
	DeleteBeforeReplace bool
	Fields              unparsed

	name string
	// load sets the remaining fields, on first use.
	load      func() error
	root      *field
	schema    *tf.Schema
	valueType tftypes.Type
	// dynamic tells whether any attribute, at any depth, has no fixed type.
	dynamic bool
}

// unparsed is a json.RawMessage that points into the embedded mapping instead of copying it.
type unparsed []byte

func (u *unparsed) UnmarshalJSON(data []byte) error {
	*u = data
	return nil
}

type kind string

const (
	kindString  kind = ""
	kindBool    kind = "bool"
	kindInteger kind = "integer"
	kindNumber  kind = "number"
	kindAny     kind = "any"
	kindList    kind = "list"
	// kindOne is a Terraform list or set that Pulumi sees as its only element.
	kindOne    kind = "one"
	kindMap    kind = "map"
	kindObject kind = "object"
)

// field is an attribute, a block, or the element of a collection.
type field struct {
	Name     resource.PropertyKey
	Type     kind
	Elem     *field
	Fields   map[string]*field
	Required bool
	// Output means that only the provider sets it.
	Output bool
	Secret bool
	// Hidden means that the Pulumi schema leaves it out.
	Hidden   bool
	Env      []string
	Default  any
	AutoName *struct {
		MaxLength int
		Separator string
		// FormerNames are other names that a stack's inputs may have for the field.
		FormerNames []resource.PropertyKey
	}

	// nesting is zero for all but blocks.
	nesting tf.SchemaNestedBlockNestingMode
}

// bind parses the entity's fields and checks them against the provider's own schema.
func (e *entity) bind(schema *tf.Schema) error {
	root := &field{Type: kindObject}
	if err := json.Unmarshal(e.Fields, &root.Fields); err != nil {
		return fmt.Errorf("the plugin's mapping of `%s` is damaged: %w", e.name, err)
	}
	valueType := schema.ValueType()
	if err := root.fits(valueType, e.name); err != nil {
		return err
	}
	root.noteBlocks(schema.Block)
	e.root, e.schema, e.valueType, e.dynamic = root, schema, valueType, root.holdsAny()
	return nil
}

func (f *field) holdsAny() bool {
	for _, child := range f.Fields {
		if child.holdsAny() {
			return true
		}
	}
	return f.Type == kindAny || f.Elem != nil && f.Elem.holdsAny()
}

// fits refuses a provider that lacks a mapped attribute: the bridge would drop that input in silence.
func (f *field) fits(valueType tftypes.Type, path string) error {
	switch actual := valueType.(type) {
	case tftypes.Object:
		if f.Type == kindObject {
			for _, name := range slices.Sorted(maps.Keys(f.Fields)) {
				if err := f.Fields[name].fits(actual.AttributeTypes[name], path+"."+name); err != nil {
					return err
				}
			}
			return nil
		}
	case tftypes.List:
		if f.Type == kindList || f.Type == kindOne {
			return f.Elem.fits(actual.ElementType, path)
		}
	case tftypes.Set:
		return f.fits(tftypes.List{ElementType: actual.ElementType}, path)
	case tftypes.Map:
		if f.Type == kindMap {
			return f.Elem.fits(actual.ElementType, path)
		}
	case tftypes.Tuple:
		return fmt.Errorf("`%s` is a tuple, which Pulumi's Terraform bridge cannot serve", path)
	case nil:
		return mismatch(fmt.Sprintf("has no `%s`", path))
	default:
		if valueType.Is(tftypes.DynamicPseudoType) && f.Type == kindString {
			// The SDKs call a map of dynamic values a map of strings.
			f.Type = kindAny
		}
		if f.Elem == nil && f.Type != kindObject {
			return nil
		}
	}
	return mismatch(fmt.Sprintf("has another type for `%s`", path))
}

// mismatch completes the sentence "the Terraform provider ...".
type mismatch string

func (m mismatch) Error() string { return "the Terraform provider " + string(m) }

func (f *field) noteBlocks(block *tf.SchemaBlock) {
	if block == nil {
		return
	}
	for f.Elem != nil {
		f = f.Elem
	}
	for _, nested := range block.BlockTypes {
		if child := f.Fields[nested.TypeName]; child != nil {
			child.nesting = nested.Nesting
			child.noteBlocks(nested.Block)
		}
	}
}

// info tells the bridge every name and shape, so that it guesses none.
func (f *field) info() *info.Schema {
	schema := &info.Schema{Name: string(f.Name), Secret: &f.Secret}
	if f.Type == kindList || f.Type == kindOne {
		one := f.Type == kindOne
		schema.MaxItemsOne = &one
	}
	if f.Elem != nil {
		schema.Elem = f.Elem.info()
	}
	if f.Type == kindObject {
		schema.Fields = make(map[string]*info.Schema, len(f.Fields))
		for name, child := range f.Fields {
			schema.Fields[name] = child.info()
		}
	}
	return schema
}

// property finds a field of an object by its Pulumi name.
func (f *field) property(key resource.PropertyKey) *field {
	for _, child := range f.Fields {
		if child.Name == key {
			return child
		}
	}
	return nil
}

// pulumiPath spells a Terraform path as a program would, as far as it can be followed.
func (f *field) pulumiPath(path *tftypes.AttributePath) resource.PropertyPath {
	var result resource.PropertyPath
	for _, step := range path.Steps() {
		parent := f
		f = parent.Elem
		switch step := step.(type) {
		case tftypes.AttributeName:
			if f = parent.Fields[string(step)]; f != nil {
				result = append(result, string(f.Name))
			}
		case tftypes.ElementKeyString:
			result = append(result, string(step))
		case tftypes.ElementKeyInt:
			if parent.Type != kindOne {
				result = append(result, int(step))
			}
		default:
			return result
		}
		if f == nil {
			break
		}
	}
	return result
}
