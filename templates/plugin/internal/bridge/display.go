package bridge

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
)

// display says which properties the engine is to show as changed. It decides nothing else.
type display struct {
	changes map[string]*rpc.PropertyDiff
	paths   []resource.PropertyPath
}

func displayOf(root *field, prior, planned cty.Value, inputs resource.PropertyMap) *display {
	d := &display{}
	d.walk(root, nil, prior, planned, resource.NewObjectProperty(inputs))
	return d
}

func (d *display) add(path resource.PropertyPath, kind rpc.PropertyDiff_Kind) {
	if d.changes == nil {
		d.changes = map[string]*rpc.PropertyDiff{}
	}
	if d.changes[path.String()] != nil {
		// A set has lost one element and gained another at the same index.
		kind = rpc.PropertyDiff_UPDATE
	}
	d.changes[path.String()], d.paths = &rpc.PropertyDiff{Kind: kind}, append(d.paths, path)
}

// isUnset tells whether a value is what a program gets by leaving the property out.
func (f *field) isUnset(value cty.Value) bool {
	return value.IsNull() || value.IsKnown() && (f.Type == kindOne || f.block != nil && f.Elem != nil) && value.LengthInt() == 0
}

func (d *display) walk(f *field, path resource.PropertyPath, old, now cty.Value, input resource.PropertyValue) {
	switch {
	case !f.isInput() || old.RawEquals(now) || f.isUnset(old) && f.isUnset(now):
	case !now.IsKnown() && input.IsNull():
		// The provider will compute it.
	case f.isUnset(old):
		d.add(path, rpc.PropertyDiff_ADD)
	case f.isUnset(now):
		d.add(path, rpc.PropertyDiff_DELETE)
	case !old.IsKnown() || !now.IsKnown() || input.IsComputed() || input.IsSecret() || f.Secret:
		d.add(path, rpc.PropertyDiff_UPDATE)
	case f.Type == kindOne && old.LengthInt() == now.LengthInt():
		d.walk(f.Elem, path, elementsOf(old)[0], elementsOf(now)[0], input)
	case f.Type == kindList && f.isSet():
		d.walkSet(f, path, elementsOf(old), elementsOf(now), itemsOf(input))
	case f.Type == kindList:
		d.walkList(f, path, elementsOf(old), elementsOf(now), itemsOf(input))
	case f.Type == kindMap || f.Type == kindObject:
		d.walkMembers(f, path, membersOf(old), membersOf(now), input)
	default:
		d.add(path, rpc.PropertyDiff_UPDATE)
	}
}

func (d *display) walkMembers(f *field, path resource.PropertyPath, olds, news map[string]cty.Value, input resource.PropertyValue) {
	for _, name := range namesOf(olds, news) {
		child, key := f.member(name)
		if _, was := olds[name]; !was {
			d.add(below(path, key), rpc.PropertyDiff_ADD)
		} else if _, is := news[name]; !is {
			d.add(below(path, key), rpc.PropertyDiff_DELETE)
		} else {
			d.walk(child, below(path, key), olds[name], news[name], part(input, key))
		}
	}
}

func (d *display) walkList(f *field, path resource.PropertyPath, olds, news []cty.Value, inputs []resource.PropertyValue) {
	for index := range max(len(olds), len(news)) {
		switch {
		case index >= len(olds):
			d.add(below(path, index), rpc.PropertyDiff_ADD)
		case index >= len(news):
			d.add(below(path, index), rpc.PropertyDiff_DELETE)
		case index >= len(inputs):
			d.walk(f.Elem, below(path, index), olds[index], news[index], null)
		default:
			d.walk(f.Elem, below(path, index), olds[index], news[index], inputs[index])
		}
	}
}

// walkSet gives an addition the index that it has in the program, since the engine looks a new value up in the inputs
// and an old one in the outputs.
func (d *display) walkSet(f *field, path resource.PropertyPath, olds, news []cty.Value, inputs []resource.PropertyValue) {
	given := mapped(inputs, func(input resource.PropertyValue) cty.Value { return new(converter).convert(f.Elem, input) })
	var added []int
	for _, element := range news {
		if slices.ContainsFunc(olds, element.RawEquals) {
			continue
		}
		index := slices.IndexFunc(given, func(config cty.Value) bool { return f.Elem.leadsTo(config, element) })
		if index < 0 || slices.Contains(added, index) {
			d.add(path, rpc.PropertyDiff_UPDATE)
			return
		}
		added = append(added, index)
	}
	for _, index := range added {
		d.add(below(path, index), rpc.PropertyDiff_ADD)
	}
	for index, element := range olds {
		if !slices.ContainsFunc(news, element.RawEquals) {
			d.add(below(path, index), rpc.PropertyDiff_DELETE)
		}
	}
}

// leadsTo tells whether planned has what config sets, leaving aside collections of objects.
func (f *field) leadsTo(config, planned cty.Value) bool {
	if f.Type != kindObject || !present(config) || !present(planned) {
		return f.isUnset(config) || f.element().Type == kindObject || config.RawEquals(planned)
	}
	for name, child := range f.Fields {
		if !child.leadsTo(config.GetAttr(name), planned.GetAttr(name)) {
			return false
		}
	}
	return true
}

var replacingKinds = map[rpc.PropertyDiff_Kind]rpc.PropertyDiff_Kind{
	rpc.PropertyDiff_ADD:    rpc.PropertyDiff_ADD_REPLACE,
	rpc.PropertyDiff_DELETE: rpc.PropertyDiff_DELETE_REPLACE,
	rpc.PropertyDiff_UPDATE: rpc.PropertyDiff_UPDATE_REPLACE,
}

// response reports a change. It marks each path that lies above or below one of the causes of a replacement.
func (d *display) response(causes []resource.PropertyPath) *rpc.DiffResponse {
	for _, cause := range causes {
		related := func(path resource.PropertyPath) bool {
			shared := min(len(path), len(cause))
			return slices.Equal(path[:shared], cause[:shared])
		}
		if !slices.ContainsFunc(d.paths, related) {
			d.add(cause, rpc.PropertyDiff_UPDATE)
		}
		for _, path := range d.paths {
			if kind, ok := replacingKinds[d.changes[path.String()].Kind]; ok && related(path) {
				d.changes[path.String()].Kind = kind
			}
		}
	}
	return &rpc.DiffResponse{
		Changes:         rpc.DiffResponse_DIFF_SOME,
		Diffs:           topLevelKeys(d.paths),
		Replaces:        topLevelKeys(causes),
		DetailedDiff:    d.changes,
		HasDetailedDiff: true,
	}
}

func topLevelKeys(paths []resource.PropertyPath) []string {
	keys := mapped(paths, func(path resource.PropertyPath) string { return path[0].(string) })
	slices.Sort(keys)
	return slices.Compact(keys)
}
