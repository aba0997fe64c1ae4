package bridge

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
)

// calculator has the function `f(count number, note? string, rest ...dynamic)`, and refuses to be configured.
type calculator struct {
	*fake
	returns    tftypes.Type
	compute    func(arguments []cty.Value) (cty.Value, *tf.FunctionError)
	configured int
}

func (c *calculator) GetProviderSchema(context.Context, *tf.GetProviderSchemaRequest) (*tf.GetProviderSchemaResponse, error) {
	return &tf.GetProviderSchemaResponse{
		ResourceSchemas: map[string]*tf.Schema{"x_thing": {}},
		Functions: map[string]*tf.Function{"f": {
			Parameters:        []*tf.FunctionParameter{{Type: tftypes.Number}, {Type: tftypes.String, AllowNullValue: true}},
			VariadicParameter: &tf.FunctionParameter{Type: tftypes.DynamicPseudoType},
			Return:            &tf.FunctionReturn{Type: c.returns},
		}},
	}, nil
}

func (c *calculator) ConfigureProvider(context.Context, *tf.ConfigureProviderRequest) (*tf.ConfigureProviderResponse, error) {
	c.configured++
	return &tf.ConfigureProviderResponse{Diagnostics: errorsIn("no credentials")}, nil
}

func (c *calculator) CallFunction(_ context.Context, request *tf.CallFunctionRequest) (*tf.CallFunctionResponse, error) {
	var arguments []cty.Value
	for position, packed := range request.Arguments {
		arguments = append(arguments, must(unpackValue(packed, []cty.Type{cty.Number, cty.String, cty.DynamicPseudoType}[min(position, 2)])))
	}
	result, failure := c.compute(arguments)
	if failure != nil {
		return &tf.CallFunctionResponse{Error: failure}, nil
	}
	return &tf.CallFunctionResponse{Result: must(packValue(result, plainType(c.returns)))}, nil
}

const (
	allParameters = `{"name": "count", "type": "number"}, {"name": "note"}, {"name": "rest", "type": "list", "elem": {"type": "any"}}`
	anyResult     = `"returnsValue": true, "results": {"result": {"name": "result", "type": "any"}}`
)

func (c *calculator) serve(parameters, result string) *server {
	knownSecrets.texts = nil
	mapping := fmt.Sprintf(`{"config": {"fields": {}}, "resources": {"x_thing": {"token": "x:index:Thing", "fields": {}}},
		"functions": {"f": {"token": "x:index:f", "parameters": [%s], %s}}}`, parameters, result)
	return newServer(Plugin{Name: "x", Mapping: []byte(mapping), Upstream: func(context.Context) (tf.ProviderServer, error) { return c, nil }})
}

// echo returns its arguments.
func echo() *calculator {
	return &calculator{returns: tftypes.DynamicPseudoType, compute: func(arguments []cty.Value) (cty.Value, *tf.FunctionError) {
		return cty.TupleVal(arguments), nil
	}}
}

func answers(t *testing.T, plugin *server, arguments, want string) {
	t.Helper()
	response, err := ask(plugin.Invoke, &rpc.InvokeRequest{Tok: "x:index:f", Args: message(arguments)})
	if got := decodeStored(response.GetReturn()); err != nil || len(response.Failures) > 0 || !got.DeepEquals(properties(want)) {
		t.Fatal(arguments, "gave", got, response.GetFailures(), err)
	}
}

func refusesCall(t *testing.T, plugin *server, arguments, want string) {
	t.Helper()
	response, err := ask(plugin.Invoke, &rpc.InvokeRequest{Tok: "x:index:f", Args: message(arguments)})
	for _, failure := range response.GetFailures() {
		err = errors.Join(err, fmt.Errorf("%s (%s)", failure.Reason, failure.Property))
	}
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatal(arguments, "gave", err)
	}
}

func TestArgumentsArriveByPosition(t *testing.T) {
	plugin := echo().serve(allParameters, anyResult)
	answers(t, plugin, `{"count": "2"}`, `{"result": [2, null]}`)
	answers(t, plugin, `{"rest": [true, {"a_b": [1]}, "c"], "note": "", "count": 0}`, `{"result": [0, "", true, {"a_b": [1]}, "c"]}`)
	answers(t, plugin, `{"count": 1, "rest": [{"!": "hidden"}]}`, `{"result": {"!": [1, null, "hidden"]}}`)
	answers(t, plugin, `{"count": 1, "rest": {"!": [1, "a"]}}`, `{"result": {"!": [1, null, 1, "a"]}}`)
	answers(t, plugin, `{"count": 1, "rest": [{"a": "?"}]}`, `{}`)
	refusesCall(t, plugin, `{"note": "a"}`, "`count` is required (count)")
	refusesCall(t, plugin, `{"count": 1, "rest": [1, null]}`, "`rest[1]` must not be null (rest)")
	refusesCall(t, plugin, `{"count": "many"}`, "`count` must be a number")
	refusesCall(t, plugin, `{"count": 1, "rest": 1}`, "`rest` must be a list")
	refusesCall(t, plugin, `{"count": 1, "colour": 1}`, "`colour` is not a property")
}

func TestAnObjectResultIsSpreadOverTheAnswer(t *testing.T) {
	c := echo()
	c.returns = tftypes.Object{AttributeTypes: map[string]tftypes.Type{"the_note": tftypes.String, "newer": tftypes.Number}}
	c.compute = func(arguments []cty.Value) (cty.Value, *tf.FunctionError) {
		return cty.ObjectVal(map[string]cty.Value{"the_note": arguments[1], "newer": arguments[0]}), nil
	}
	plugin := c.serve(allParameters, `"results": {"the_note": {"name": "theNote"}}`)
	answers(t, plugin, `{"count": 1, "note": "a"}`, `{"theNote": "a"}`)
	answers(t, plugin, `{"count": {"!": 1}, "note": "a"}`, `{"theNote": {"!": "a"}}`)
}

func TestAFunctionsErrorNamesTheArgumentThatItBlames(t *testing.T) {
	c := echo()
	c.compute = func(arguments []cty.Value) (cty.Value, *tf.FunctionError) {
		blamed := int64(floatOf(arguments[0]))
		return absent, &tf.FunctionError{Text: "not " + arguments[1].AsString(), FunctionArgument: &blamed}
	}
	plugin := c.serve(allParameters, anyResult)
	refusesCall(t, plugin, `{"count": 1, "note": {"!": "open-sesame"}}`, "`note`: not [secret] (note)")
	refusesCall(t, plugin, `{"count": 3, "note": "so", "rest": [1, 2]}`, "`rest[1]`: not so (rest)")
	refusesCall(t, plugin, `{"count": 2, "note": "there"}`, "not there")
}

func TestAResultMayBeNullButNotUnknown(t *testing.T) {
	c := echo()
	plugin := c.serve(allParameters, anyResult)
	c.compute = func([]cty.Value) (cty.Value, *tf.FunctionError) { return absent, nil }
	if response := must(ask(plugin.Invoke, &rpc.InvokeRequest{Tok: "x:index:f", Args: message(`{"count": 1}`)})); len(response.Return.Fields) != 1 {
		t.Fatal(response)
	}
	c.compute = func([]cty.Value) (cty.Value, *tf.FunctionError) { return cty.DynamicVal, nil }
	refusesCall(t, plugin, `{"count": 1}`, "returned no result")
}

func TestAnotherSignatureIsAWrongVersion(t *testing.T) {
	refusesCall(t, echo().serve(`{"name": "count"}`, anyResult), `{}`, "has other parameters for `f`, so it is the wrong version")
}

func TestOnlyResourcesAndDataSourcesConfigureTheProvider(t *testing.T) {
	c := echo()
	plugin := c.serve(allParameters, anyResult)
	must(ask(plugin.Configure, &rpc.ConfigureRequest{}))
	if answers(t, plugin, `{"count": 1}`, `{"result": [1, null]}`); c.configured != 0 {
		t.Fatal("configured for a function")
	}
	for range 2 {
		if _, err := ask(plugin.Check, &rpc.CheckRequest{Urn: urn}); err == nil || err.Error() != "no credentials" || c.configured != 1 {
			t.Fatal(err, c.configured)
		}
	}
}
