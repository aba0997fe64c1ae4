package bridge

// The provider's settings.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/types/known/structpb"
)

func (s *server) beginConfig(ctx context.Context) (*operation, error) {
	return s.begin(ctx, func(session *session) (*entity, error) { return &session.mapping.Config, nil })
}

func (s *server) CheckConfig(ctx context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	op, err := s.beginConfig(ctx)
	if err != nil {
		return nil, err
	}
	given, err := decode(request.News)
	if err != nil {
		return nil, err
	}
	settings, others := op.root.parseSettings(given)
	settings, refusals := op.root.prepare(settings)
	for _, key := range withoutInternals(others).StableKeys() {
		if key != "version" && key != "pluginDownloadURL" && others.HasValue(key) {
			refusals = append(refusals, fmt.Sprintf("`%s` is not a setting of this provider; check its spelling", key))
		}
	}
	if len(refusals) == 0 {
		refusals, err = op.validate(settings, settingsValidator)
	}
	maps.Copy(settings, others)
	return &rpc.CheckResponse{Inputs: encode(settings), Failures: failuresOf(refusals)}, err
}

// DiffConfig never replaces a provider, since that would replace all of its resources.
func (s *server) DiffConfig(ctx context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	op, err := s.beginConfig(ctx)
	if err != nil {
		return nil, err
	}
	olds, oldOthers := op.root.parseSettings(decodeStored(request.OldInputs))
	news, newOthers := op.root.parseSettings(decodeStored(request.News))
	// An old setting of another shape counts as absent, and CheckConfig has judged the new ones.
	before, _ := op.root.toTerraform(olds, absent)
	after, _ := op.root.toTerraform(news, before)
	if after, err = op.root.ignoreChanges(request.IgnoreChanges, before, after); err != nil {
		return nil, err
	}
	d := displayOf(op.root, before, after, news)
	if !oldOthers["version"].DeepEquals(newOthers["version"]) {
		d.add(resource.PropertyPath{"version"}, rpc.PropertyDiff_UPDATE)
	}
	if len(d.changes) == 0 {
		return noDiff(), nil
	}
	for _, change := range d.changes {
		change.InputDiff = true
	}
	return d.response(nil), nil
}

// Configure keeps the settings until something needs them. So, as in Terraform, a program that only calls functions
// needs no credentials. The engine would not show an error any sooner.
func (s *server) Configure(ctx context.Context, request *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	op, err := s.beginConfig(context.WithoutCancel(ctx))
	if err != nil {
		return nil, err
	}
	settings, others := op.root.parseSettings(decodeStored(request.Args))
	s.unsettled.Store(isMigrated(others))
	// Refresh and destroy take the settings from the state, unchecked. What was wrong with them has been said before.
	settings, _ = op.root.prepare(settings)
	configure := sync.OnceValues(func() (cty.Value, error) { return op.configure(settings) })
	s.configure.Store(&configure)
	// Without AcceptResources, a resource that is given as an input arrives as its ID.
	return &rpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true, SupportsAutonamingConfiguration: true}, nil
}

// configured makes sure that the provider has its settings, and returns them. They are null if the engine sent none.
func (s *server) configured() (cty.Value, error) {
	if configure := s.configure.Load(); configure != nil {
		return (*configure)()
	}
	return absent, nil
}

func (o *operation) configure(settings resource.PropertyMap) (config cty.Value, err error) {
	defer recoverCrash("the plugin", &err)
	if hook := o.hooks.Configure; hook != nil {
		if settings, err = hook(o.ctx, settings); err != nil {
			return absent, err
		}
	}
	if config, err = o.root.toTerraform(o.root.markSecrets(settings), absent); err != nil {
		return absent, err
	}
	packed, err := o.pack(config)
	if err != nil {
		return absent, err
	}
	response, err := send(o, o.upstream.ConfigureProvider, &tf.ConfigureProviderRequest{TerraformVersion: terraformVersion, Config: packed[0]})
	return config, errors.Join(err, o.report(response.Diagnostics))
}

// Call serves the provider's one method, terraformConfig, which gives the settings under their Terraform names.
func (s *server) Call(_ context.Context, request *rpc.CallRequest) (*rpc.CallResponse, error) {
	if request.Tok != "pulumi:providers:"+s.plugin.Name+"/terraformConfig" {
		return nil, fmt.Errorf("the package `%s` has no method `%s`", s.plugin.Name, request.Tok)
	}
	settings, err := s.configured()
	if err != nil {
		return nil, err
	}
	if settings.IsNull() || !settings.IsWhollyKnown() {
		return nil, errors.New("`terraformConfig` needs a provider whose settings are all known")
	}
	result := plainOf(settings)
	for key, value := range result.ObjectValue() {
		result.ObjectValue()[key] = secret(value)
	}
	return &rpc.CallResponse{Return: encode(resource.PropertyMap{"result": result})}, nil
}

// parseSettings reads settings, which stack config and SDKs send as JSON text unless they are strings.
// It returns apart what the mapping does not know: the engine's own keys, and mistakes.
func (f *field) parseSettings(given resource.PropertyMap) (settings, others resource.PropertyMap) {
	settings, others = resource.PropertyMap{}, resource.PropertyMap{}
	for key, value := range given {
		switch setting, plain := f.property(key), revealed(value); {
		case setting == nil:
			others[key] = value
		case !plain.IsString() || setting.readsText() && plain.StringValue() != "" || setting.isText():
			settings[key] = value
		case plain.StringValue() == "":
		case value.IsSecret():
			settings[key] = secret(parseSetting(plain))
		default:
			settings[key] = parseSetting(plain)
		}
	}
	return settings, others
}

func (f *field) isText() bool {
	return f.Type == kindString || f.Type == kindOne && f.Elem.isText()
}

// readsText tells whether prepare reads the setting from text, which unlike JSON keeps every digit.
func (f *field) readsText() bool { return f.Type == kindNumber || f.Type == kindInteger }

// parseSetting leaves text that is not JSON as it is, for prepare to judge.
func parseSetting(text resource.PropertyValue) resource.PropertyValue {
	var message structpb.Value
	if message.UnmarshalJSON([]byte(text.StringValue())) != nil {
		return text
	}
	return new(decoder).value(&message)
}
