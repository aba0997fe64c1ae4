package bridge

// The fewest inputs for which the provider plans no change to a migrated resource.
//
// The search starts from the required inputs, and adds those that the provider's plan would change. That takes two
// plans for most resources, where leaving out each input in turn would take dozens.

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"
)

// inclusion tells where a field is given. One in a list of blocks has many values.
type inclusion int

const (
	nowhere inclusion = iota
	// unlessZero is apart because SDKv2 reports a zero value for what was never set, and may refuse it as an input.
	unlessZero
	everywhere
)

// choice is one way to write the resource, and what the provider makes of it.
type choice struct {
	included   map[*field]inclusion
	inputs     resource.PropertyMap
	objections []string
	// plan is nil if there is none. changes lists the top-level properties that it changes.
	plan    *change
	changes []string
	ignored []string
	// unstored lists the write-only inputs that go with those included.
	unstored []string
}

// candidate is an optional input of which the resource has a value.
type candidate struct {
	*field
	// above has the fields that it is nested in.
	above      []*field
	hasNonZero bool
	hasZero    bool
}

type inputSearch struct {
	*operation
	current instance
	// properties are those that the inputs are taken from: the stored ones, as a program can give them.
	stored, properties resource.PropertyMap
	asked              effort
	// candidates has what the provider cannot compute first, and otherwise parents before their children.
	candidates []*candidate
	// wished are given if they do no harm, and guessed are left out again if they turn out to do no good.
	wished, guessed map[*field]bool
	// troubled tells that a call has failed.
	troubled bool
}

func (o *operation) newInputSearch(current instance, stored resource.PropertyMap, referring []string, asked effort) *inputSearch {
	properties := o.root.withRequiredZeros(stored)
	s := &inputSearch{operation: o, current: current, stored: stored, properties: properties, asked: asked, wished: map[*field]bool{}, guessed: map[*field]bool{}}
	found := map[*field]*candidate{}
	o.root.findCandidates(resource.NewObjectProperty(properties), nil, found)
	if id := o.root.Fields["id"]; id != nil && id.isComputed() {
		delete(found, id)
	}
	s.candidates = slices.SortedFunc(maps.Values(found), func(a, b *candidate) int {
		return strings.Compare(strconv.FormatBool(a.isComputed())+a.label, strconv.FormatBool(b.isComputed())+b.label)
	})
	// A replacement must keep the resource's name, and follow what it refers to. A variable must not fill in another value.
	id := o.idOf(current.value, properties)
	for name, f := range o.root.Fields {
		isName := f.AutoName != nil || revealed(properties[f.Name]).DeepEquals(resource.NewStringProperty(id))
		if found[f] != nil && found[f].hasNonZero && (isName || len(f.Env) > 0 || slices.Contains(referring, name)) {
			s.wished[f] = true
		}
	}
	return s
}

// withRequiredZeros gives back what SDKv2 has stored as null: a required input that was empty or zero.
func (f *field) withRequiredZeros(properties resource.PropertyMap) resource.PropertyMap {
	return f.transform(properties, func(f *field, value resource.PropertyValue, _ resource.PropertyPath) resource.PropertyValue {
		zeros := map[kind]any{kindList: []any{}, kindMap: map[string]any{}, kindString: "", kindBool: false, kindNumber: 0, kindInteger: 0}
		for _, child := range f.Fields {
			isLost := child.attribute != nil && child.attribute.Required && !child.isWriteOnly() && part(value, child.Name).IsNull()
			if zero, ok := zeros[child.Type]; ok && isLost {
				value.ObjectValue()[child.Name] = resource.NewPropertyValue(zero)
			}
		}
		return value
	})
}

// withoutHollowBlocks drops the optional blocks that SDKv2 stores for what an API did not report. To give one would
// switch its defaults on.
func (f *field) withoutHollowBlocks(properties resource.PropertyMap) resource.PropertyMap {
	return f.transform(properties, func(f *field, value resource.PropertyValue, _ resource.PropertyPath) resource.PropertyValue {
		for _, child := range f.Fields {
			if child.block != nil && !child.isNeeded() && child.isHollow(part(value, child.Name)) {
				delete(value.ObjectValue(), child.Name)
			}
		}
		return value
	})
}

// isHollow tells whether a block has attributes, itself or further in, and all are null. SDKv2 stores zero values in a
// block that was written. One with no attributes, such as `allow {}`, means something by being there.
func (f *field) isHollow(value resource.PropertyValue) bool {
	switch value = revealed(value); {
	case f.Type == kindOne:
		return f.Elem.isHollow(value)
	case f.Type == kindList:
		isFilled := func(item resource.PropertyValue) bool { return !f.Elem.isHollow(item) }
		return len(itemsOf(value)) > 0 && !slices.ContainsFunc(itemsOf(value), isFilled)
	case f.Type != kindObject || !value.IsObject():
		return false
	}
	hasAttributes := false
	for _, child := range f.Fields {
		switch member := revealed(part(value, child.Name)); {
		case child.block == nil && member.IsNull(), child.block != nil && child.isHollow(member):
			hasAttributes = true
		case child.block == nil || !member.IsNull() && !child.isZero(member):
			return false
		}
	}
	return hasAttributes
}

func (f *field) isComputed() bool { return f.attribute != nil && f.attribute.Computed }

// isNeeded also holds for a required name, which the mapping calls optional since it can be made up.
func (f *field) isNeeded() bool { return f.Required || f.attribute != nil && f.attribute.Required }

func (f *field) findCandidates(value resource.PropertyValue, above []*field, found map[*field]*candidate) {
	switch value = revealed(value); {
	case value.IsNull():
	case f.Type == kindOne:
		f.Elem.findCandidates(value, above, found)
	case f.Type == kindList:
		for _, element := range itemsOf(value) {
			f.Elem.findCandidates(element, above, found)
		}
	case f.Type == kindMap && value.IsObject():
		for _, element := range value.ObjectValue() {
			f.Elem.findCandidates(element, above, found)
		}
	case f.Type == kindObject:
		for _, child := range f.Fields {
			member := part(value, child.Name)
			if !child.isInput() || revealed(member).IsNull() {
				continue
			}
			if !child.isNeeded() {
				if found[child] == nil {
					found[child] = &candidate{field: child, above: above}
				}
				isZero := child.isZero(member)
				found[child].hasZero, found[child].hasNonZero = found[child].hasZero || isZero, found[child].hasNonZero || !isZero
			}
			child.findCandidates(member, append(slices.Clip(above), child), found)
		}
	}
}

// next is the inclusion that gives more of a candidate's values, or nowhere if there is none.
func (c *choice) next(f *candidate) inclusion {
	switch isOut := func(parent *field) bool { return !c.gives(parent) }; {
	case slices.ContainsFunc(f.above, isOut):
	case c.included[f.field] == nowhere && f.hasNonZero:
		return unlessZero
	case c.included[f.field] != everywhere && f.hasZero:
		return everywhere
	}
	return nowhere
}

func (c *choice) gives(f *field) bool { return f.isNeeded() || c.included[f] != nowhere }

// with copies a choice's inclusions, with one changed.
func (c *choice) with(f *field, where inclusion) map[*field]inclusion {
	included := maps.Clone(c.included)
	included[f] = where
	return included
}

func (c *choice) isPerfect() bool { return len(c.objections) == 0 && len(c.changes) == 0 }

func (s *inputSearch) run() *choice {
	if s.asked >= askPlan {
		if best := s.byPlanning(); best != nil {
			return best
		}
	}
	return s.withoutPlan()
}

// checked does to inputs what Check will, so that the provider sees what it will in a preview.
func (s *inputSearch) checked(inputs resource.PropertyMap) (_ resource.PropertyMap, refusals []string) {
	if hook := s.hooks.Check; hook != nil {
		var err error
		copied := s.root.transform(inputs, func(_ *field, value resource.PropertyValue, _ resource.PropertyPath) resource.PropertyValue {
			return value
		})
		if copied, err = hook(s.ctx, s.urn, copied); err != nil {
			return inputs, []string{err.Error()}
		}
		inputs = copied
	}
	return s.root.prepare(inputs)
}

func (s *inputSearch) validated(included map[*field]inclusion) *choice {
	c := &choice{included: included}
	c.inputs = s.root.inputsOf(s.properties, func(f *field, value resource.PropertyValue) bool {
		return f.isNeeded() || included[f] == everywhere || included[f] == unlessZero && !f.isZero(value)
	})
	inputs, refusals := s.checked(c.inputs)
	if c.objections = refusals; len(refusals) == 0 && s.asked >= askValidation {
		for f := range included {
			if other := s.writeOnlyBeside(f); other != nil && c.inputs.HasValue(f.Name) {
				inputs[other.Name], c.unstored = unknown, append(c.unstored, string(other.Name))
			}
		}
		var err error
		c.objections, err = s.validate(inputs, resourceValidator)
		s.troubled = s.troubled || err != nil
	}
	return c
}

// planned tells whether the provider has a plan for the choice.
func (s *inputSearch) planned(c *choice) bool {
	inputs, _ := s.checked(c.inputs)
	plan, err := s.planInputs(s.current, inputs, c.ignored)
	if err != nil {
		s.troubled = true
		return false
	}
	c.plan, c.changes = &plan, nil
	for name, f := range s.root.Fields {
		if !s.current.value.GetAttr(name).RawEquals(memberOr(plan.planned.value, name)) {
			c.changes = append(c.changes, string(f.Name))
		}
	}
	if slices.Sort(c.changes); len(c.changes) == 0 && !plan.empty() {
		c.changes = mapped(s.causes(plan), resource.PropertyPath.String)
	}
	return true
}

// mended adds what the provider's validation asks for, such as one of several inputs.
func (s *inputSearch) mended(c *choice) *choice {
	for _, f := range s.candidates {
		if len(c.objections) == 0 {
			break
		}
		if where := c.next(f); where != nowhere {
			if more := s.validated(c.with(f.field, where)); len(more.objections) < len(c.objections) {
				c, s.guessed[f.field] = more, true
			}
		}
	}
	return c
}

func (s *inputSearch) wishes() map[*field]inclusion {
	included := map[*field]inclusion{}
	for f := range s.wished {
		included[f] = unlessZero
	}
	return included
}

// byPlanning is nil if the provider cannot plan.
func (s *inputSearch) byPlanning() (best *choice) {
	for included := s.wishes(); included != nil; included = s.grown(best) {
		if best = s.mended(s.validated(included)); !s.planned(best) {
			return nil
		}
	}
	for _, f := range slices.Backward(s.candidates) {
		if best.included[f.field] == nowhere || !s.guessed[f.field] && best.isPerfect() {
			continue
		}
		fewer := s.validated(best.with(f.field, nowhere))
		if len(fewer.objections) > len(best.objections) || !s.planned(fewer) || len(fewer.changes) > len(best.changes) {
			continue
		}
		// A computed value that changes even where it is given comes from the settings, as default tags do.
		isOverridden := f.isComputed() && !s.wished[f.field] && slices.Contains(best.changes, string(f.Name))
		// Where a change remains, any other input may be left out at no cost, and still be one that the resource needs.
		if s.guessed[f.field] || isOverridden || len(fewer.objections) < len(best.objections) || s.wished[f.field] && len(fewer.changes) < len(best.changes) {
			best = fewer
		}
	}
	if len(best.changes) > 0 {
		// The state may have only a hash of an input, or lack one that the package gives a default.
		ignoring := *best
		ignoring.ignored = slices.DeleteFunc(slices.Clone(best.changes), func(key string) bool {
			f := s.root.property(resource.PropertyKey(key))
			return f == nil || !f.isInput() || f == s.root.Fields["id"] || f.isComputed() && !best.gives(f)
		})
		if len(ignoring.ignored) > 0 && s.planned(&ignoring) && len(ignoring.changes) == 0 {
			return &ignoring
		}
	}
	return best
}

// grown includes more of what the plan changes. It is nil if there is nothing to add.
//
// Once a plan changes anything, it may also make computed values unknown, and zero values null. So those wait until no
// plain change is left.
func (s *inputSearch) grown(c *choice) map[*field]inclusion {
	if len(c.changes) == 0 {
		return nil
	}
	before, after := map[*field][]string{}, map[*field][]string{}
	for name, f := range s.root.Fields {
		if slices.Contains(c.changes, string(f.Name)) {
			c.sample(f, s.current.value.GetAttr(name), before)
			c.sample(f, memberOr(c.plan.planned.value, name), after)
		}
	}
	plainly := func(f *candidate) bool {
		return !slices.Contains(after[f.field], unknownSample) && differ(before[f.field], after[f.field], nullSample, zeroSample)
	}
	atAll := func(f *candidate) bool { return differ(before[f.field], after[f.field]) }
	uncomputed := func(f *candidate) bool { return !f.isComputed() && atAll(f) }
	for stage, isChanged := range []func(*candidate) bool{plainly, uncomputed, atAll} {
		included, added := maps.Clone(c.included), false
		for _, f := range s.candidates {
			if where := c.next(f); where != nowhere && isChanged(f) {
				s.guessed[f.field] = stage > 0 && c.included[f.field] == nowhere
				included[f.field], added = where, true
			}
		}
		if added {
			return included
		}
	}
	return nil
}

const unknownSample, nullSample, zeroSample = "unknown", "null", "zero"

// sample adds a text for each value of a field, and of the fields below it as far as the choice gives them. Their
// order does not count, since the elements of a set cannot be paired.
func (c *choice) sample(f *field, value cty.Value, into map[*field][]string) {
	text := ""
	switch {
	case !value.IsKnown():
		text = unknownSample
	case value.IsNull():
		text = nullSample
	case value.IsWhollyKnown() && f.isZero(plainOf(value)):
		text = zeroSample
	case c.gives(f) && f.holdsObjects():
		text = strconv.Itoa(value.LengthInt())
		c.sampleInside(f, value, into)
	default:
		text = value.GoString()
	}
	into[f] = append(into[f], text)
}

func (c *choice) sampleInside(f *field, value cty.Value, into map[*field][]string) {
	for name, member := range membersOf(value) {
		if child, _ := f.member(name); f.Type == kindObject {
			c.sample(child, member, into)
		} else {
			c.sampleInside(child, member, into)
		}
	}
	for _, element := range elementsOf(value) {
		c.sampleInside(f.element(), element, into)
	}
}

func (f *field) holdsObjects() bool {
	return f.Type == kindObject || f.Elem != nil && f.Elem.holdsObjects()
}

func differ(first, second []string, disregarded ...string) bool {
	counted := func(samples []string) []string {
		return slices.DeleteFunc(slices.Sorted(slices.Values(samples)), func(text string) bool { return slices.Contains(disregarded, text) })
	}
	return !slices.Equal(counted(first), counted(second))
}

// withoutPlan gives every input that might make a difference, as far as the provider's validation takes them.
func (s *inputSearch) withoutPlan() *choice {
	if s.isBuiltOnSDK() {
		s.properties = s.root.withRequiredZeros(s.root.withoutHollowBlocks(s.stored))
	}
	included, zeros := s.wishes(), []*field{}
	for _, f := range s.candidates {
		// SDKv2 keeps a computed value that is left out, but in a set. Other providers may have a default for it.
		if s.isBuiltOnSDK() && f.isComputed() && !slices.ContainsFunc(f.above, (*field).isSet) {
			continue
		}
		included[f.field] = unlessZero
		// A zero may stand against a default. SDKv2 has none for a collection, and an empty block is an absent one.
		if f.hasZero && f.block == nil && (f.Elem == nil || !s.isBuiltOnSDK()) {
			zeros = append(zeros, f.field)
		}
	}
	best := s.validated(included)
	for _, f := range slices.Backward(s.candidates) {
		if len(best.objections) > 0 && best.included[f.field] != nowhere && f.hasNonZero && s.writeOnlyBeside(f.field) == nil {
			if fewer := s.validated(best.with(f.field, nowhere)); len(fewer.objections) < len(best.objections) {
				best = fewer
			}
		}
	}
	best = s.mended(best)

	// As a rule the provider takes all of them, which one call shows.
	zeros = slices.DeleteFunc(zeros, func(f *field) bool { return best.included[f] == nowhere })
	all := maps.Clone(best.included)
	for _, f := range zeros {
		all[f] = everywhere
	}
	if more := s.validated(all); len(more.objections) <= len(best.objections) {
		return more
	}
	for _, f := range zeros {
		if more := s.validated(best.with(f, everywhere)); len(more.objections) <= len(best.objections) {
			best = more
		}
	}
	return best
}

// writeOnlyBeside gives `password_wo` for `password_wo_version`, and nil for most fields. The provider wants both, and
// no state has the first. To leave out the second would change the resource.
func (e *entity) writeOnlyBeside(f *field) *field {
	for name, other := range e.root.Fields {
		if other.isWriteOnly() && e.root.Fields[name+"_version"] == f {
			return other
		}
	}
	return nil
}
