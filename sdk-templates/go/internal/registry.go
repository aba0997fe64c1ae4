package internal

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

const providerToken = "pulumi:providers:" + pluginName

// Register tells the runtime of an input interface, given as a nil pointer to it, and of its two implementations.
func Register(inputInterface any, input pulumi.Input, output pulumi.Output) {
	pulumi.RegisterInputType(reflect.TypeOf(inputInterface).Elem(), input)
	pulumi.RegisterOutputType(output)
}

// rebuilder holds the types of the resources that the runtime may have to rebuild from a reference, by their tokens.
type rebuilder map[string]reflect.Type

// modules holds a rebuilder for each part between the colons of a token. Only init functions write to it.
var modules = map[string]rebuilder{}

// RegisterResource lets the runtime rebuild a resource of the type of empty.
func RegisterResource(token string, empty pulumi.Resource) {
	module := strings.Split(token, ":")[1]
	if modules[module] == nil {
		modules[module] = rebuilder{}
		pulumi.RegisterResourceModule(pluginName, module, modules[module])
	}
	modules[module][token] = reflect.TypeOf(empty).Elem()
}

// RegisterProvider is RegisterResource for the explicit provider.
func RegisterProvider(empty pulumi.ProviderResource) {
	pulumi.RegisterResourcePackage(pluginName, rebuilder{providerToken: reflect.TypeOf(empty).Elem()})
}

func (rebuilder) Version() semver.Version {
	return semver.MustParse(pluginVersion)
}

func (r rebuilder) Construct(ctx *pulumi.Context, name, token, urn string) (pulumi.Resource, error) {
	if r[token] == nil {
		return nil, fmt.Errorf("the package %s has no resource %s", pluginName, token)
	}
	resource := reflect.New(r[token]).Interface().(pulumi.Resource)
	return resource, ctx.RegisterResource(token, name, nil, resource, pulumi.URN_(urn))
}

func (r rebuilder) ConstructProvider(ctx *pulumi.Context, name, token, urn string) (pulumi.ProviderResource, error) {
	resource, err := r.Construct(ctx, name, token, urn)
	if err != nil {
		return nil, err
	}
	return resource.(pulumi.ProviderResource), nil
}
