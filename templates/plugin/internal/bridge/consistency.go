package bridge

// Terraform's checks that a provider's plan fits the configuration, and its result the plan.
// Their messages name paths and never values, which may be secret.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/opentofu/plans/objchange"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"
)

const providerBug = "\nhint: this is a bug in the Terraform provider, and Terraform reports it too"

func (o *operation) checkPlan(c change) error {
	if !c.planned.value.IsKnown() || c.planned.value.IsNull() != c.config.IsNull() {
		return errors.New("the Terraform provider's plan does not agree on whether the resource is to exist" + providerBug)
	}
	// A preview has unknowns where Terraform cannot. The plan that is applied has none in its configuration.
	if c.legacy || !c.config.IsWhollyKnown() {
		return nil
	}
	var paths []resource.PropertyPath
	for _, fault := range objchange.AssertPlanValid(o.block, c.prior.value, c.config, c.planned.value) {
		var located cty.PathError
		errors.As(fault, &located)
		paths = append(paths, o.root.pulumiPath(attributePath(located.Path)))
	}
	return faultAt("produced an invalid plan: it does not fit what the program gives for", paths)
}

func (o *operation) checkResult(planned, result cty.Value, legacy bool) error {
	if !result.IsWhollyKnown() {
		var paths []resource.PropertyPath
		for name, value := range membersOf(result) {
			if !value.IsWhollyKnown() {
				paths = append(paths, below(nil, o.root.Fields[name].Name))
			}
		}
		return faultAt("returned an invalid result: it left unknown", paths)
	}
	if legacy {
		return nil
	}
	return faultAt("produced an inconsistent result: it had planned another value for", o.root.departures(planned, result, nil))
}

func faultAt(what string, paths []resource.PropertyPath) error {
	if len(paths) == 0 {
		return nil
	}
	places := mapped(paths, func(path resource.PropertyPath) string { return "`" + path.String() + "`" })
	slices.Sort(places)
	return fmt.Errorf("the Terraform provider %s %s%s", what, strings.Join(slices.Compact(places), ", "), providerBug)
}

// departures lists where a result differs from what was known of it in the plan.
func (f *field) departures(planned, result cty.Value, path resource.PropertyPath) (found []resource.PropertyPath) {
	here := []resource.PropertyPath{path}
	switch {
	case !planned.IsKnown() || planned.IsNull() && result.IsNull():
		return nil
	case f.block != nil && f.Elem != nil && (planned.IsNull() || result.IsNull()):
		// Terraform lets this pass for a collection of blocks.
		return nil
	case hasMembers(planned) && hasMembers(result):
		before, after := membersOf(planned), membersOf(result)
		if len(namesOf(before, after)) != min(len(before), len(after)) {
			return here
		}
		for name := range before {
			child, key := f.member(name)
			found = append(found, child.departures(before[name], after[name], below(path, key))...)
		}
	case planned.Type().IsSetType() && hasElements(planned) && hasElements(result):
		if !planned.RawEquals(result) && !f.element().canBecome(elementsOf(planned), elementsOf(result)) {
			return here
		}
	case hasElements(planned) && hasElements(result) && planned.LengthInt() == result.LengthInt():
		after := elementsOf(result)
		for index, before := range elementsOf(planned) {
			place := path
			if f.Type != kindOne {
				place = below(path, index)
			}
			found = append(found, f.element().departures(before, after[index], place)...)
		}
	case !planned.RawEquals(result):
		return here
	}
	if f.Secret && len(found) > 0 {
		return here
	}
	return found
}

// canBecome compares sets, whose elements have no place and may merge once they are known.
func (f *field) canBecome(planned, result []cty.Value) bool {
	accounted := make([]bool, len(result))
	for _, before := range planned {
		matched := false
		for index, after := range result {
			if len(f.departures(before, after, nil)) == 0 {
				matched, accounted[index] = true, true
			}
		}
		if !matched {
			return false
		}
	}
	return len(result) <= len(planned) && !slices.Contains(accounted, false)
}

// attributePath goes as far as the first element of a set.
func attributePath(path cty.Path) *tftypes.AttributePath {
	result := tftypes.NewAttributePath()
	for _, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			result = result.WithAttributeName(step.Name)
		case cty.IndexStep:
			if !present(step.Key) || step.Key.Type() != cty.String && step.Key.Type() != cty.Number {
				return result
			} else if step.Key.Type() == cty.String {
				result = result.WithElementKeyString(step.Key.AsString())
			} else {
				result = result.WithElementKeyInt(int(floatOf(step.Key)))
			}
		}
	}
	return result
}
