package bridge

import (
	"context"
	"encoding/json"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"
)

func (s *server) beginConfig(ctx context.Context) (context.Context, *operation, error) {
	return s.begin(ctx, func(session *session) (*entity, error) { return &session.mapping.Config, nil })
}

func (s *server) CheckConfig(ctx context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	ctx, op, err := s.beginConfig(ctx)
	if err != nil {
		return nil, err
	}
	settings, others := op.decodeSettings(request.News)
	settings, failures := op.entity.root.prepare(settings)
	if len(failures) > 0 || op.err != nil {
		return &rpc.CheckResponse{Failures: failures}, op.outcome(nil)
	}
	request.Olds, request.News = nil, op.encodeSettings(settings, others)
	response, err := op.bridge.CheckConfig(ctx, request)
	if err != nil {
		return nil, op.outcome(err)
	}
	checked := op.decode(response.Inputs)
	carrySecrets(checked, settings)
	carrySecrets(checked, others)
	response.Inputs = op.encode(checked)
	return response, op.outcome(nil)
}

func (s *server) DiffConfig(ctx context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	ctx, op, err := s.beginConfig(ctx)
	if err != nil {
		return nil, err
	}
	for _, message := range []**structpb.Struct{&request.OldInputs, &request.Olds, &request.News} {
		*message = op.encodeSettings(op.decodeSettings(*message))
	}
	response, err := op.bridge.DiffConfig(ctx, request)
	return response, op.outcome(err)
}

func (s *server) Configure(ctx context.Context, request *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	ctx, op, err := s.beginConfig(ctx)
	if err != nil {
		return nil, err
	}
	settings, others := op.decodeSettings(request.Args)
	// Refresh and destroy take the settings from the state, unchecked. What was wrong with them has been said before.
	settings, _ = op.entity.root.prepare(settings)
	if hook := s.plugin.Hooks.Configure; hook != nil {
		if settings, err = hook(ctx, settings); err != nil {
			return nil, op.outcome(err)
		}
	}
	request.Args = op.encodeSettings(op.entity.root.markSecrets(settings), others)
	response, err := op.bridge.Configure(ctx, request)
	if err != nil {
		return nil, op.outcome(err)
	}
	// We keep track of secrets ourselves, since the engine cannot follow one through a rename.
	// A resource given as an input should arrive as its ID.
	response.AcceptSecrets, response.AcceptResources = true, false
	return response, op.outcome(nil)
}

// decodeSettings parses the provider's settings, which stack config and SDKs send as JSON text unless they are strings.
// It returns apart what the mapping does not know: the engine's own keys, and mistakes that the bridge will report.
func (o *operation) decodeSettings(message *structpb.Struct) (settings, others resource.PropertyMap) {
	settings, others = resource.PropertyMap{}, resource.PropertyMap{}
	for key, value := range o.decode(message) {
		switch setting, plain := o.entity.root.property(key), revealed(value); {
		case setting == nil:
			others[key] = value
		case !plain.IsString() || setting.isText():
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

// parseSetting leaves text that is not JSON as it is, for prepare to judge.
func parseSetting(text resource.PropertyValue) resource.PropertyValue {
	var message structpb.Value
	if message.UnmarshalJSON([]byte(text.StringValue())) != nil {
		return text
	}
	value, err := plugin.UnmarshalPropertyValue("", &message, wireOptions)
	if err != nil || value == nil {
		return text
	}
	return *value
}

// encodeSettings quotes text wherever the bridge is going to parse it as JSON, and leaves out nulls, which it would
// turn into false, zero or the empty string.
func (o *operation) encodeSettings(settings, others resource.PropertyMap) *structpb.Struct {
	all := others.Copy()
	for key, value := range settings {
		setting, plain := o.entity.root.property(key), revealed(value)
		if setting != nil && setting.Type != kindString && plain.IsString() {
			quoted, err := json.Marshal(plain.StringValue())
			o.keep(err)
			value = resource.NewStringProperty(string(quoted))
		}
		if !plain.IsNull() {
			all[key] = value
		}
	}
	return o.encode(all)
}
