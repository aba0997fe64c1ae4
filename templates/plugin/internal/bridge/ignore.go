package bridge

import (
	"fmt"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"
)

// ignoreChanges copies into config what the state has at each path. The engine has put back the old inputs there, but
// those know nothing of a change made from outside.
func (f *field) ignoreChanges(paths []string, prior, config cty.Value) (cty.Value, error) {
	if prior.IsNull() {
		return config, nil
	}
	var c converter
	for _, text := range paths {
		path, err := resource.ParsePropertyPath(text)
		if err != nil {
			return config, fmt.Errorf("`%s` in `ignoreChanges` is not a path: %w", text, err)
		}
		config = c.ignore(f, path, prior, config)
	}
	return config, c.err
}

func (c *converter) ignore(f *field, path resource.PropertyPath, prior, config cty.Value) cty.Value {
	switch {
	case !f.isInput() || f.isWriteOnly():
		return config
	case len(path) == 0:
		return prior
	case hasMembers(config) || config.IsNull() && f.Type == kindMap:
		return c.ignoreInMembers(f, path, prior, config)
	case !hasElements(config):
		return config
	case config.Type().IsSetType() && f.Type != kindOne:
		// The engine has paired old and new inputs by position. The state's order has nothing to do with theirs.
		return config
	}
	olds, news := elementsOf(prior), elementsOf(config)
	for index := range min(len(olds), len(news)) {
		if f.Type == kindOne {
			news[index] = c.ignore(f.Elem, path, olds[index], news[index])
		} else if path[0] == "*" || path[0] == index {
			news[index] = c.ignore(f.element(), path[1:], olds[index], news[index])
		}
	}
	if f.Type == kindAny && config.Type().IsListType() && len(news) > 0 && cty.CanListVal(news) {
		return cty.ListVal(news)
	}
	return c.listOf(f, news)
}

func (c *converter) ignoreInMembers(f *field, path resource.PropertyPath, prior, config cty.Value) cty.Value {
	olds, news := membersOf(prior), membersOf(config)
	for _, name := range namesOf(olds, news) {
		child, key := f.member(name)
		old, was := olds[name]
		now, is := news[name]
		switch {
		case path[0] != "*" && path[0] != string(key):
		case was && is:
			news[name] = c.ignore(child, path[1:], old, now)
		case len(path) > 1 || f.Type == kindObject:
		case was:
			news[name] = old
		default:
			delete(news, name)
		}
	}
	switch {
	case len(news) == 0 && f.Type == kindMap && f.block == nil && (config.IsNull() || prior.IsNull()):
		return cty.NullVal(f.valueType)
	case f.Type == kindAny && config.Type().IsMapType() && len(news) > 0 && cty.CanMapVal(news):
		return cty.MapVal(news)
	}
	return c.mapOf(f, news)
}
