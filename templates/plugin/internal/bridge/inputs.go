package bridge

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/zclconf/go-cty/cty"
)

// prepare does for inputs what Terraform's core does before a provider sees them: it converts text to booleans and
// numbers, and refuses what has no place in the schema. It also fills in the mapping's defaults and marks its secrets.
// No refusal quotes a value, which may be secret.
func (f *field) prepare(inputs resource.PropertyMap) (prepared resource.PropertyMap, refusals []string) {
	prepared = f.transform(inputs, func(f *field, value resource.PropertyValue, path resource.PropertyPath) resource.PropertyValue {
		converted, wanted := f.coerce(value)
		if wanted != "" {
			refusals = append(refusals, fmt.Sprintf("`%s` must be %s", path, wanted))
		} else if f.Type == kindObject {
			f.prepareObject(converted.ObjectValue(), func(key resource.PropertyKey, reason string) {
				refusals = append(refusals, fmt.Sprintf("`%s` %s", below(path, key), reason))
			})
		}
		return converted
	})
	slices.Sort(refusals)
	return f.markSecrets(prepared), refusals
}

func (f *field) prepareObject(properties resource.PropertyMap, refuse func(resource.PropertyKey, string)) {
	for key, value := range properties {
		switch child := f.property(key); {
		case revealed(value).IsNull() || resource.IsInternalPropertyKey(key):
		case child == nil || child.Hidden:
			refuse(key, "is not a property here; check its spelling, and that the SDK and the plugin have the same version")
		case child.Output:
			refuse(key, "is computed by the provider and cannot be set; remove it, and read it as an output")
		}
	}
	for _, child := range f.Fields {
		if !revealed(properties[child.Name]).IsNull() {
			continue
		}
		if set := slices.IndexFunc(child.Env, func(name string) bool { return os.Getenv(name) != "" }); set >= 0 {
			value, wanted := child.coerce(resource.NewStringProperty(os.Getenv(child.Env[set])))
			if wanted != "" {
				refuse(child.Name, fmt.Sprintf("comes from %s, which must be %s", child.Env[set], wanted))
				continue
			}
			properties[child.Name] = value
		} else if child.Default != nil {
			properties[child.Name] = resource.NewPropertyValue(child.Default)
		}
	}
}

// coerce gives a value the field's type, or else says what is wanted.
func (f *field) coerce(value resource.PropertyValue) (converted resource.PropertyValue, wanted string) {
	switch {
	case f.Type == kindNumber || f.Type == kindInteger || f.valueType == cty.Number:
		return f.coerceNumber(value)
	case f.Type == kindBool && value.IsString():
		if parsed, err := strconv.ParseBool(value.StringValue()); err == nil {
			return resource.NewBoolProperty(parsed), ""
		}
		fallthrough
	case f.Type == kindBool && !value.IsBool():
		wanted = "true or false"
	case f.Type == kindString && !value.IsString() && !value.IsNumber() && !value.IsBool():
		wanted = "a string"
	case f.Type == kindList && !value.IsArray():
		wanted = "a list"
	case (f.Type == kindMap || f.Type == kindObject) && !value.IsObject():
		wanted = "an object"
	}
	return value, wanted
}

// coerceNumber leaves text as it is where a float would lose digits. toTerraform reads them all.
func (f *field) coerceNumber(value resource.PropertyValue) (converted resource.PropertyValue, wanted string) {
	if wanted = "a number"; f.Type == kindInteger {
		wanted = "a whole number"
	}
	number, isNumber := cty.NilVal, false
	if value.IsNumber() {
		number, isNumber = parseNumber(numberText(value.NumberValue()))
	} else if value.IsString() {
		number, isNumber = parseNumber(value.StringValue())
	}
	switch {
	case !isNumber || f.Type == kindInteger && !number.AsBigFloat().IsInt():
		return value, wanted
	case f.Type == kindString || isRounded(number) || math.Abs(floatOf(number)) >= exactLimit:
		return value, ""
	}
	return resource.NewNumberProperty(floatOf(number)), ""
}
