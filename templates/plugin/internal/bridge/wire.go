package bridge

// Pulumi's properties as they travel to and from the engine. The SDK's own coder would link hundreds of packages.

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"google.golang.org/protobuf/types/known/structpb"
)

// unknownTexts stand for an unknown value. The engine has one for each type, and takes any in return.
var unknownTexts = []string{
	"04da6b54-80e4-46f7-96ec-b56ff0331ba9", "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7", "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
	"6a19a0b0-7e62-4c92-b797-7f8e31da9cc2", "030794c1-ac77-496b-92df-f27374a8bd58", "e48ece36-62e2-4504-bad9-02848725956a",
	"dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
}

// decode gives usable properties even beside its error, which is about values that no Terraform provider takes.
func decode(message *structpb.Struct) (resource.PropertyMap, error) {
	var d decoder
	properties := d.object(message)
	return properties, d.err
}

// decodeStored is for what an earlier plugin has accepted, which must not stand in the way of a refresh or a delete.
func decodeStored(message *structpb.Struct) resource.PropertyMap {
	properties, _ := decode(message)
	return properties
}

type decoder struct{ err error }

func (d *decoder) object(message *structpb.Struct) resource.PropertyMap {
	properties := make(resource.PropertyMap, len(message.GetFields()))
	for key, value := range message.GetFields() {
		properties[resource.PropertyKey(key)] = d.value(value)
	}
	return properties
}

func (d *decoder) value(value *structpb.Value) resource.PropertyValue {
	switch kind := value.GetKind().(type) {
	case *structpb.Value_StringValue:
		if slices.Contains(unknownTexts, kind.StringValue) {
			return unknown
		}
		return resource.NewStringProperty(kind.StringValue)
	case *structpb.Value_NumberValue:
		if math.IsNaN(kind.NumberValue) || math.IsInf(kind.NumberValue, 0) {
			d.err = errors.New("a number is infinite or NaN, which no Terraform provider takes")
			return null
		}
		return resource.NewNumberProperty(kind.NumberValue)
	case *structpb.Value_BoolValue:
		return resource.NewBoolProperty(kind.BoolValue)
	case *structpb.Value_ListValue:
		return resource.NewArrayProperty(mapped(kind.ListValue.GetValues(), d.value))
	case *structpb.Value_StructValue:
		return d.special(kind.StructValue)
	}
	return null
}

// special decodes an object, which by its signature may stand for something else.
func (d *decoder) special(message *structpb.Struct) resource.PropertyValue {
	switch fields := message.GetFields(); fields[resource.SigKey].GetStringValue() {
	case "":
		return resource.NewObjectProperty(d.object(message))
	case resource.SecretSig:
		return secret(d.value(fields["value"]))
	case resource.ResourceReferenceSig:
		return d.value(fields["id"])
	default:
		// The state of a hand-written bridge may hold an asset, which stood for a path or a text.
		d.err = errors.New("this package takes no assets or archives; pass a path or the content as a string")
		return d.value(cmp.Or(fields["path"], fields["text"], fields["uri"]))
	}
}

// encode cannot fail, because it runs after a resource has been made.
func encode(properties resource.PropertyMap) *structpb.Struct {
	fields := make(map[string]*structpb.Value, len(properties))
	for key, value := range properties {
		fields[validText(string(key))] = encodeValue(value)
	}
	return &structpb.Struct{Fields: fields}
}

func encodeValue(value resource.PropertyValue) *structpb.Value {
	switch {
	case value.IsComputed():
		return structpb.NewStringValue(unknownTexts[0])
	case value.IsSecret():
		signature := resource.NewStringProperty(resource.SecretSig)
		return structpb.NewStructValue(encode(resource.PropertyMap{resource.SigKey: signature, "value": revealed(value)}))
	case value.IsString():
		return structpb.NewStringValue(validText(value.StringValue()))
	case value.IsNumber():
		return structpb.NewNumberValue(value.NumberValue())
	case value.IsBool():
		return structpb.NewBoolValue(value.BoolValue())
	case value.IsObject():
		return structpb.NewStructValue(encode(value.ObjectValue()))
	case value.IsArray():
		return structpb.NewListValue(&structpb.ListValue{Values: mapped(value.ArrayValue(), encodeValue)})
	}
	return structpb.NewNullValue()
}

// validText is needed because a message that is not UTF-8 cannot be sent at all.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
