// Package internal holds what the resources and functions of this SDK share.
package internal

import (
	"context"
	"fmt"
	"reflect"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"
)

// Missing is the error for a required input that was left out.
func Missing(property string) error {
	return fmt.Errorf("missing required property '%s'", property)
}

// ResourceOptions puts the plugin's version and download URL before the caller's options, which so win.
func ResourceOptions(opts []pulumi.ResourceOption) []pulumi.ResourceOption {
	return append([]pulumi.ResourceOption{pulumi.Version(pluginVersion), pulumi.PluginDownloadURL(pluginDownloadURL)}, opts...)
}

func invokeOptions(opts []pulumi.InvokeOption) []pulumi.InvokeOption {
	return append([]pulumi.InvokeOption{pulumi.Version(pluginVersion), pulumi.PluginDownloadURL(pluginDownloadURL)}, opts...)
}

// Aliases is the option that names the types that a resource had before.
func Aliases(tokens ...string) pulumi.ResourceOption {
	aliases := make([]pulumi.Alias, len(tokens))
	for i, token := range tokens {
		aliases[i].Type = pulumi.String(token)
	}
	return pulumi.Aliases(aliases)
}

// Invoke calls a function and waits for its result. A plain value cannot be secret, so secrets come unwrapped.
func Invoke(ctx *pulumi.Context, token string, args, result any, opts []pulumi.InvokeOption) error {
	_, err := ctx.InvokePackageRaw(token, args, result, "", invokeOptions(opts)...)
	return err
}

// InvokeOutput calls a function once args, which may be nil, is known. It returns an output of the type of result.
//
// Pulumi's runtime takes unresolved arguments only from v3.255.0 on. So it gets their values, and apart from them the
// resources that they come from: a preview must not ask about one that does not exist yet.
func InvokeOutput(ctx *pulumi.Context, token string, args pulumi.Input, result pulumi.Output, opts []pulumi.InvokeOption) pulumi.Output {
	options := pulumi.InvokeOutputOptions{InvokeOptions: invokeOptions(opts)}
	if args == nil {
		return ctx.InvokeOutput(token, nil, result, options)
	}
	resolved := pulumi.ToOutputWithContext(ctx.Context(), args)
	return derive(ctx.Context(), resolved, reflect.TypeOf(result), func(plain reflect.Value) reflect.Value {
		// This runs only after resolved has its value, so it neither waits nor fails.
		known, _ := internals.UnsafeAwaitOutput(context.Background(), resolved)
		options.InvokeOptions = append(options.InvokeOptions, pulumi.DependsOn(known.Dependencies))
		return reflect.ValueOf(ctx.InvokeOutput(token, given(reflect.ValueOf(args), reflect.ValueOf(plain.Interface())), result, options))
	})
}

// given is plain, the value of input, without the fields that input leaves nil. A plain struct has zero values there.
func given(input, plain reflect.Value) any {
	for input.Kind() == reflect.Interface || input.Kind() == reflect.Pointer {
		input = input.Elem()
	}
	value := reflect.Indirect(plain)
	if !input.IsValid() || input.Kind() != value.Kind() {
		return plain.Interface()
	}
	_, isOutput := input.Interface().(pulumi.Output)
	switch kind := value.Kind(); {
	case kind == reflect.Struct && !isOutput:
		fields := map[string]any{}
		for _, field := range reflect.VisibleFields(value.Type()) {
			part, partValue := input.FieldByName(field.Name), value.FieldByIndex(field.Index)
			if name := field.Tag.Get("pulumi"); name != "" && part.IsValid() && !(part.Kind() == reflect.Interface && part.IsNil()) {
				fields[name] = given(part, partValue)
			}
		}
		return fields
	case kind == reflect.Slice && value.Len() > 0:
		items := make([]any, value.Len())
		for index := range items {
			items[index] = given(input.Index(index), value.Index(index))
		}
		return items
	case kind == reflect.Map && value.Len() > 0:
		entries := map[string]any{}
		for _, key := range value.MapKeys() {
			entries[key.String()] = given(input.MapIndex(key), value.MapIndex(key))
		}
		return entries
	}
	return plain.Interface()
}

type terraformConfig struct {
	Result map[string]any `pulumi:"result"`
}

type terraformConfigOutput struct{ *pulumi.OutputState }

func (terraformConfigOutput) ElementType() reflect.Type {
	return reflect.TypeOf(terraformConfig{})
}

// TerraformConfig calls the provider's method of that name.
func TerraformConfig(ctx *pulumi.Context, provider pulumi.Resource) (pulumi.MapOutput, error) {
	output, err := ctx.Call(providerToken+"/terraformConfig", nil, terraformConfigOutput{}, provider)
	if err != nil {
		return pulumi.MapOutput{}, err
	}
	return Field(output, "Result").(pulumi.MapOutput), nil
}
