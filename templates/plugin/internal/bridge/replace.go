package bridge

// When a resource is replaced, and in which order.

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"
)

// keepVariable lists, by name or URN and with commas between, the failed creates that are not to be replaced.
const keepVariable = "TFBRIDGE_UNTAINT"

// idPath takes the blame for a replacement that no input causes.
var idPath = resource.PropertyPath{"id"}

// mustReplace tells whether a failed change has left nothing to update.
func (o *operation) mustReplace(prior instance) bool {
	if prior.value.IsNull() {
		o.inform("an earlier change of this resource failed and it no longer exists, so it is made again")
		return true
	}
	kept := func(name string) bool { return strings.Contains(","+os.Getenv(keepVariable)+",", ","+name+",") }
	if !prior.Tainted || kept(o.urn.Name()) || kept(string(o.givenURN)) {
		return false
	}
	o.inform(fmt.Sprintf("its create failed halfway, so it is replaced; to keep it instead, run `pulumi up` once with %s set to `%s`",
		keepVariable, o.urn.Name()))
	return true
}

// changesAt tells whether a path that the provider says forces a replacement really changes.
// A write-only value is null before and after, so there the provider is taken at its word. As in Terraform, a path
// that exists on one side alone has changed, even if it ends in a null.
func (f *field) changesAt(steps []tftypes.AttributePathStep, prior, planned cty.Value) bool {
	if f.isWriteOnly() {
		return true
	}
	if len(steps) > 0 && planned.IsKnown() && !f.isSet() {
		if name, ok := nameOf(steps[0]); ok {
			child, _ := f.member(name)
			_, was := membersOf(prior)[name]
			_, is := membersOf(planned)[name]
			return was != is || child.changesAt(steps[1:], memberOr(prior, name), memberOr(planned, name))
		}
		if index, ok := steps[0].(tftypes.ElementKeyInt); ok {
			was, is := int(index) < len(elementsOf(prior)), int(index) < len(elementsOf(planned))
			return was != is || f.element().changesAt(steps[1:], elementOr(prior, int(index)), elementOr(planned, int(index)))
		}
	}
	return !prior.RawEquals(planned) && !(prior.IsNull() && planned.IsNull())
}

// memberOr is null where there is no such member.
func memberOr(value cty.Value, name string) cty.Value {
	if member, ok := membersOf(value)[name]; ok {
		return member
	}
	return absent
}

// elementOr is null where there is no such element.
func elementOr(value cty.Value, index int) cty.Value {
	if elements := elementsOf(value); 0 <= index && index < len(elements) {
		return elements[index]
	}
	return absent
}

// causes names the inputs that force a replacement. It is empty only for a change that is none.
func (o *operation) causes(c change) (causes []resource.PropertyPath) {
	for _, path := range c.replace {
		cause := o.root.pulumiPath(path)
		if len(cause) == 0 {
			continue
		}
		// SDKv2 adds `id` to any other cause.
		if f := o.root.property(resource.PropertyKey(cause[0].(string))); f.isInput() && f != o.root.Fields["id"] {
			if f.Secret {
				cause = cause[:1]
			}
			causes = append(causes, cause)
		}
	}
	if len(causes) == 0 && len(c.replace) > 0 {
		return []resource.PropertyPath{idPath}
	}
	return causes
}

// deletesFirst gives the order that providers assume, unless the package's config or a new name says otherwise.
func (o *operation) deletesFirst(prior instance, inputs resource.PropertyMap) bool {
	if o.DeleteBeforeReplace != nil {
		return *o.DeleteBeforeReplace
	}
	return !o.getsNewName(prior, inputs)
}

// getsNewName tells whether a replacement will have another made-up name, and whether the name is what sets the two
// apart. One that the provider would change in place may be a mere label.
func (o *operation) getsNewName(prior instance, inputs resource.PropertyMap) bool {
	name, f := o.nameField()
	if f == nil || !isFilledIn(inputs, f.Name) || prior.value.IsNull() {
		return false
	}
	renamed := inputs.Copy()
	renamed[f.Name] = unknown
	c, err := o.quiet().planInputs(prior, renamed, nil)
	return err == nil && slices.ContainsFunc(c.replace, tftypes.NewAttributePath().WithAttributeName(name).Equal)
}

// planReplacement plans the new resource. A name that was filled in is not the one that it will get.
func (o *operation) planReplacement(inputs resource.PropertyMap) error {
	if _, f := o.nameField(); f != nil && isFilledIn(inputs, f.Name) {
		inputs = inputs.Copy()
		inputs[f.Name] = unknown
	}
	_, err := o.planInputs(o.none(), inputs, nil)
	return err
}
