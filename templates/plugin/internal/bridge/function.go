package bridge

// Provider functions. Unlike a data source, one needs no settings, and takes its arguments by position.

import (
	"errors"
	"fmt"
	"strconv"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
)

// function is a provider function. The fields of its entity's root are the parameters, by position.
type function struct {
	entity
	// Parameters ends with a list for the variadic parameter, if there is one.
	Parameters []*field
	// Results are the attributes of the object that it returns, or else have any other value as their only one.
	Results      map[string]*field
	ReturnsValue bool

	signature  *tf.Function
	returnType cty.Type
	// answer is the object that has the Results.
	answer *field
}

// valueName is the attribute that holds a result which is no object.
const valueName = "result"

// bind joins the mapping with the provider's own signature.
func (fn *function) bind(signature *tf.Function) error {
	types := mapped(signature.Parameters, func(parameter *tf.FunctionParameter) cty.Type { return plainType(parameter.Type) })
	if rest := signature.VariadicParameter; rest != nil {
		types = append(types, cty.List(plainType(rest.Type)))
	}
	if len(types) != len(fn.Parameters) {
		return mismatch(fmt.Sprintf("has other parameters for `%s`", fn.name))
	}
	fn.signature, fn.root = signature, &field{Type: kindObject, Fields: map[string]*field{}}
	for position, parameter := range fn.Parameters {
		fn.root.Fields[strconv.Itoa(position)], parameter.label = parameter, string(parameter.Name)
		if err := parameter.bind(types[position].WithoutOptionalAttributesDeep(), nil, fn.name+"."+parameter.label); err != nil {
			return err
		}
	}
	fn.returnType, fn.answer = plainType(signature.Return.Type).WithoutOptionalAttributesDeep(), &field{Type: kindObject, Fields: fn.Results}
	if fn.ReturnsValue {
		return fn.answer.bind(cty.Object(map[string]cty.Type{valueName: fn.returnType}), nil, fn.name)
	}
	return fn.answer.bind(fn.returnType, nil, fn.name)
}

// argument is the value for one position of a call.
type argument struct {
	*field
	path       resource.PropertyPath
	value      resource.PropertyValue
	allowsNull bool
}

// positional spreads the list of the variadic parameter, whose elements may each have another type.
func (fn *function) positional(given resource.PropertyMap) (arguments []argument) {
	for position, parameter := range fn.Parameters {
		path, value := below(nil, parameter.Name), given[parameter.Name]
		if position < len(fn.signature.Parameters) {
			arguments = append(arguments, argument{parameter, path, value, fn.signature.Parameters[position].AllowNullValue})
			continue
		}
		for index, item := range itemsOf(value) {
			arguments = append(arguments, argument{parameter.Elem, below(path, index), item, fn.signature.VariadicParameter.AllowNullValue})
		}
	}
	return arguments
}

func (a argument) refusal(reason string) *rpc.InvokeResponse {
	failure := &rpc.CheckFailure{Property: a.path[0].(string), Reason: knownSecrets.redact(reason)}
	return &rpc.InvokeResponse{Failures: []*rpc.CheckFailure{failure}}
}

func (a argument) pack() (*tf.DynamicValue, error) {
	var c converter
	value := c.convert(a.field, a.value)
	switch {
	case c.err != nil:
		return nil, c.err
	case value.IsNull() && !a.allowsNull && len(a.path) > 1:
		return nil, fmt.Errorf("`%s` must not be null", a.path)
	case value.IsNull() && !a.allowsNull:
		return nil, fmt.Errorf("`%s` is required", a.path)
	}
	return packValue(value, a.valueType)
}

func (o *operation) callFunction(fn *function, given resource.PropertyMap) (*rpc.InvokeResponse, error) {
	given, refusals := o.root.prepare(given)
	// An empty result is how a preview says unknown. The engine takes no result that is unknown in part.
	if len(refusals) > 0 || given.ContainsUnknowns() {
		return &rpc.InvokeResponse{Failures: failuresOf(refusals)}, nil
	}
	arguments, request := fn.positional(given), &tf.CallFunctionRequest{Name: o.name}
	for _, argument := range arguments {
		packed, err := argument.pack()
		if err != nil {
			return argument.refusal(err.Error()), nil
		}
		request.Arguments = append(request.Arguments, packed)
	}
	response, err := send(o, o.upstream.CallFunction, request)
	if err != nil {
		return nil, err
	}
	if failure := response.Error; failure != nil {
		if blamed := failure.FunctionArgument; blamed != nil && 0 <= *blamed && *blamed < int64(len(arguments)) {
			return arguments[*blamed].refusal(fmt.Sprintf("`%s`: %s", arguments[*blamed].path, failure.Text)), nil
		}
		return nil, errors.New(failure.Text)
	}
	result, err := unpackValue(response.Result, fn.returnType)
	if err != nil {
		return nil, err
	}
	if response.Result == nil || !result.IsWhollyKnown() {
		return nil, errors.New("the Terraform provider returned no result, and no error" + providerBug)
	}
	return &rpc.InvokeResponse{Return: encode(fn.show(result, given.ContainsSecrets(), o.warn))}, nil
}

// show makes all of a result secret if any argument is, as Terraform does.
func (fn *function) show(result cty.Value, isSecret bool, warn func(string)) resource.PropertyMap {
	if fn.ReturnsValue {
		result = cty.ObjectVal(map[string]cty.Value{valueName: result})
	}
	answer := resource.PropertyMap{}
	if result.IsNull() {
		return answer
	}
	shown := fn.answer.toPulumi(result, warn)
	for _, f := range fn.answer.Fields {
		// A lone value is sent even if it is null, since an empty answer means unknown.
		switch value := shown[f.Name]; {
		case f.unmapped || value.IsNull() && !fn.ReturnsValue:
		case isSecret:
			answer[f.Name] = secret(value)
		default:
			answer[f.Name] = value
		}
	}
	return answer
}
