package bridge

import (
	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/configs/configschema"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"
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
	Functions   map[string]*function
}

// entity is a resource, a data source, a function or the provider's configuration.
type entity struct {
	Token   string
	Aliases []string
	// ID is the attribute that gives a resource its Pulumi ID, if any does.
	ID string
	// DeleteBeforeReplace is nil unless the package's config decides the order of a replacement.
	DeleteBeforeReplace *bool
	Fields              unparsed

	name string
	// function is nil unless the entity is one.
	function *function
	// load sets the remaining fields, on first use.
	load   func() error
	root   *field
	schema *tf.Schema
	// block is the schema again, in the form that Terraform's own planning code takes.
	block *configschema.Block
}

// unparsed is a json.RawMessage that points into the embedded mapping instead of copying it.
type unparsed []byte

func (u *unparsed) UnmarshalJSON(data []byte) error {
	*u = data
	return nil
}

// kind is the shape that a value has in Pulumi.
type kind string

const (
	kindString  kind = ""
	kindBool    kind = "bool"
	kindInteger kind = "integer"
	kindNumber  kind = "number"
	// kindAny is a dynamic value or a tuple.
	kindAny  kind = "any"
	kindList kind = "list"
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
	AutoName *autoName

	// The rest comes from the provider's own schema.
	valueType cty.Type
	// dynamic tells whether valueType leaves any type open, at any depth.
	dynamic bool
	// At most one of these is set. Elements, and the fields of a plain object type, have neither.
	attribute *configschema.Attribute
	block     *configschema.NestedBlock
	// unmapped marks what a newer provider has and the mapping lacks.
	unmapped bool
	// label is the dotted path of Pulumi names, for messages.
	label string
}

type autoName struct {
	MaxLength int
	Separator string
	// Always asks for a name even where the provider would go without.
	Always bool
	// FormerNames are other names that a stack's inputs may have for the field.
	FormerNames []resource.PropertyKey
}

// anyField stands for each part of a dynamic value.
var anyField = &field{Type: kindAny, valueType: cty.DynamicPseudoType, dynamic: true}

func (f *field) isSet() bool { return f.valueType.IsSetType() }

func (f *field) isWriteOnly() bool { return f.attribute != nil && f.attribute.WriteOnly }

// isInput tells whether a program may set the field.
func (f *field) isInput() bool { return !f.Output && !f.Hidden }

// element is the field of each element of a collection.
func (f *field) element() *field {
	if f.Elem == nil {
		return anyField
	}
	return f.Elem
}

// member is the field and the Pulumi key of an object's attribute or a map's element.
func (f *field) member(name string) (*field, resource.PropertyKey) {
	if child := f.Fields[name]; child != nil {
		return child, child.Name
	}
	return f.element(), resource.PropertyKey(validText(name))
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
		if name, ok := nameOf(step); ok {
			if f.Type == kindObject && f.Fields[name] == nil {
				break
			}
			child, key := f.member(name)
			f, result = child, append(result, string(key))
		} else if f.Type == kindOne {
			f = f.Elem
		} else if index, ok := step.(tftypes.ElementKeyInt); ok && f.Type != kindObject {
			f, result = f.element(), append(result, int(index))
		} else {
			break
		}
	}
	return result
}

// nameOf is the attribute or map key that a step names, if it names one.
func nameOf(step tftypes.AttributePathStep) (string, bool) {
	switch step := step.(type) {
	case tftypes.AttributeName:
		return string(step), true
	case tftypes.ElementKeyString:
		return string(step), true
	}
	return "", false
}
