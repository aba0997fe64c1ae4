package bridge

// Terraform's values as they travel to and from the provider.

import (
	"errors"
	"fmt"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	rawmsgpack "github.com/vmihailenco/msgpack/v5"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"
)

func packValue(value cty.Value, valueType cty.Type) (*tf.DynamicValue, error) {
	data, err := msgpack.Marshal(value, valueType)
	return &tf.DynamicValue{MsgPack: data}, err
}

// unpackValue gives null for no answer, and beside an error.
func unpackValue(packed *tf.DynamicValue, valueType cty.Type) (value cty.Value, err error) {
	switch {
	case packed == nil || len(packed.MsgPack) == 0 && len(packed.JSON) == 0:
		return cty.NullVal(valueType), nil
	case len(packed.MsgPack) == 0:
		value, err = unmarshal(ctyjson.Unmarshal, packed.JSON, valueType)
	default:
		value, err = unmarshal(msgpack.Unmarshal, packed.MsgPack, valueType)
	}
	if err != nil {
		err = fmt.Errorf("the Terraform provider's answer does not fit its schema: %w", err)
	}
	return value, err
}

func (e *entity) pack(values ...cty.Value) (packed []*tf.DynamicValue, err error) {
	for _, value := range values {
		one, err := packValue(value, e.root.valueType)
		if err != nil {
			return nil, fmt.Errorf("cannot encode a value of `%s`: %w", e.name, err)
		}
		packed = append(packed, one)
	}
	return packed, nil
}

// unpack gives null for no answer. Beside an error it gives the attributes that could be read, with the ID among them
// as a rule, so that a resource is not lost over one bad value.
func (e *entity) unpack(packed *tf.DynamicValue) (cty.Value, error) {
	valueType := e.root.valueType
	value, err := unpackValue(packed, valueType)
	if err == nil {
		return value, nil
	}
	var parts map[string]rawmsgpack.RawMessage
	if rawmsgpack.Unmarshal(packed.MsgPack, &parts) != nil {
		return cty.NullVal(valueType), err
	}
	attributes := map[string]cty.Value{}
	for name, attributeType := range valueType.AttributeTypes() {
		attributes[name], _ = unmarshal(msgpack.Unmarshal, parts[name], attributeType)
	}
	return cty.ObjectVal(attributes), err
}

// unmarshal gives null beside an error. The decoders panic on some input, such as a NaN.
func unmarshal(decode func([]byte, cty.Type) (cty.Value, error), data []byte, valueType cty.Type) (value cty.Value, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("a value is not valid in Terraform")
		}
		if err != nil {
			value = cty.NullVal(valueType)
		}
	}()
	return decode(data, valueType)
}
