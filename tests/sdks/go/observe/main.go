// Observe runs behaviour cases against a Go SDK under Pulumi's mocks, and writes a record of each.
//
//	observe PACKAGE CASES.json RECORDS.json
//
// A file from `inspect table` joins these and fills the two tables.
package main

import (
	"encoding/json"
	"log"
	"maps"
	"os"
	"reflect"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

var (
	// functions holds the SDK's functions by action and token.
	functions = map[string]any{}
	// declared holds its concrete types by import path and name.
	declared = map[string]reflect.Type{}
)

func declare(null any) {
	typ := reflect.TypeOf(null).Elem()
	declared[typ.PkgPath()+"."+typ.Name()] = typ
}

type object = map[string]any

type testCase struct {
	Name, Do, Token string
	Inputs, Returns object
	Env, Config     map[string]string
	Order           []string
	Unwraps         bool
	Options         struct {
		Version, PluginDownloadURL string
		Aliases, SecretOutputs     []string
	}
}

func main() {
	var cases []testCase
	if err := json.Unmarshal(must(os.ReadFile(os.Args[2])), &cases); err != nil {
		log.Fatal(err)
	}
	records := make([]object, len(cases))
	for i, c := range cases {
		records[i] = observe(os.Args[1], c)
	}
	if err := os.WriteFile(os.Args[3], must(json.Marshal(records)), 0o644); err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func observe(pkg string, c testCase) object {
	for name, value := range c.Env {
		os.Setenv(name, value)
		defer os.Unsetenv(name)
	}
	engine := &engine{returns: c.Returns, record: object{}}
	settings := func(info *pulumi.RunInfo) {
		info.Config = map[string]string{}
		for name, value := range c.Config {
			info.Config[pkg+":"+name] = value
		}
	}
	// The mocks fill the record from another goroutine, which a resource without outputs does not wait for.
	seen := object{}
	program := func(ctx *pulumi.Context) error {
		engine.watchInvokes(ctx)
		switch c.Do {
		case "config":
			engine.record["value"] = call(ctx, "config "+pkg+":"+c.Token, c)[0].Interface()
			return nil
		case "rehydrate":
			return rehydrate(ctx, c, engine)
		}
		results := call(ctx, c.Do+" "+c.Token, c)
		if len(results) == 2 && !results[1].IsNil() {
			return results[1].Interface().(error)
		}
		if c.Unwraps {
			seen["outputs"] = object{"result": read(results[0])}
			return nil
		}
		outputs, isSecret := readAll(results[0])
		seen["outputs"], seen["resultIsSecret"] = only(outputs, c.Returns), isSecret
		return nil
	}
	if err := pulumi.RunErr(program, pulumi.WithMocks("project", "stack", mocks{engine}), settings); err != nil {
		return object{"error": err.Error()}
	}
	maps.Copy(engine.record, seen)
	return engine.record
}

// call gives each of the function's parameters what the case has for its type.
func call(ctx *pulumi.Context, key string, c testCase) []reflect.Value {
	if functions[key] == nil {
		log.Fatalf("the SDK has no function for %s", key)
	}
	function := reflect.ValueOf(functions[key])
	var arguments []reflect.Value
	for i := range function.Type().NumIn() {
		switch parameter := function.Type().In(i); {
		case i == 0:
			arguments = append(arguments, reflect.ValueOf(ctx))
		case i <= len(c.Order) && c.Inputs[c.Order[i-1]] == nil:
			arguments = append(arguments, reflect.Zero(parameter))
		case i <= len(c.Order):
			arguments = append(arguments, build(parameter, c.Inputs[c.Order[i-1]]))
		case parameter.Kind() == reflect.String:
			arguments = append(arguments, reflect.ValueOf(c.Name))
		case parameter.Kind() == reflect.Interface:
			arguments = append(arguments, reflect.ValueOf(pulumi.ID("known-id")))
		case parameter.Kind() == reflect.Slice:
			arguments = append(arguments, options(c)...)
		default:
			arguments = append(arguments, build(parameter, c.Inputs))
		}
	}
	return function.Call(arguments)
}

func options(c testCase) (options []reflect.Value) {
	add := func(wanted bool, option any) {
		if wanted {
			options = append(options, reflect.ValueOf(option))
		}
	}
	add(c.Options.Version != "", pulumi.Version(c.Options.Version))
	add(c.Options.PluginDownloadURL != "", pulumi.PluginDownloadURL(c.Options.PluginDownloadURL))
	add(c.Options.SecretOutputs != nil, pulumi.AdditionalSecretOutputs(c.Options.SecretOutputs))
	for _, token := range c.Options.Aliases {
		add(true, pulumi.Aliases([]pulumi.Alias{{Type: pulumi.String(token)}}))
	}
	return options
}

// rehydrate has a function return a reference to a resource, and records the token of the type that it becomes.
func rehydrate(ctx *pulumi.Context, c testCase, engine *engine) error {
	var original struct{ pulumi.CustomResourceState }
	if err := ctx.RegisterResource(c.Token, c.Name, nil, &original); err != nil {
		return err
	}
	engine.returns = object{"resource": reference(await(original.URN()).Value.(pulumi.URN))}
	var result struct {
		Resource any `pulumi:"resource"`
	}
	if err := ctx.Invoke("test:index:reference", nil, &result); err != nil {
		return err
	}
	engine.record = object{}
	for key, function := range functions {
		token, creates := strings.CutPrefix(key, "create ")
		if built := reflect.TypeOf(result.Resource); creates && (reflect.TypeOf(function).Out(0) == built || reflect.TypeOf(function).Out(0).Elem() == built) {
			engine.record["token"] = token
		}
	}
	return nil
}

func only(outputs, wanted object) object {
	for name := range outputs {
		if _, ok := wanted[name]; !ok {
			delete(outputs, name)
		}
	}
	return outputs
}
