package bridge

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/pkg/v3/resource/provider"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
)

// server answers the engine. It starts the Terraform provider only for a request that needs it, so a failure to start
// is an ordinary error, and reading the schema takes no second process.
type server struct {
	rpc.UnimplementedResourceProviderServer
	plugin   Plugin
	attached atomic.Bool
	start    func() (*session, error)
	running  atomic.Pointer[session]

	// launching keeps close from missing a process that is just starting.
	launching sync.Mutex
	process   executable
}

func newServer(plugin Plugin) *server {
	s := &server{plugin: plugin}
	s.start = sync.OnceValues(func() (_ *session, err error) {
		defer recoverCrash(&err)
		// The provider outlives the request that happens to start it.
		ctx := context.Background()
		upstream, err := s.launch(ctx)
		if err != nil {
			return nil, err
		}
		session, err := newSession(ctx, plugin, upstream)
		s.running.Store(session)
		return session, err
	})
	return s
}

func (s *server) launch(ctx context.Context) (tf.ProviderServer, error) {
	s.launching.Lock()
	defer s.launching.Unlock()
	upstream, err := s.plugin.Upstream(ctx)
	s.process, _ = upstream.(executable)
	return upstream, err
}

// close ends the provider's process, and lets no other start.
func (s *server) close() {
	s.launching.Lock()
	if s.process != nil {
		s.process.Close()
	}
}

// begin starts an operation on the entity that find picks.
func (s *server) begin(ctx context.Context, find func(*session) (*entity, error)) (context.Context, *operation, error) {
	session, err := s.start()
	if err != nil {
		return nil, nil, redacted(err)
	}
	e, err := find(session)
	if err == nil {
		err = e.load()
	}
	if err != nil {
		return nil, nil, redacted(err)
	}
	op := &operation{bridge: session.bridge, entity: e}
	return context.WithValue(ctx, operationKey{}, op), op, nil
}

func (s *server) lookUp(entities map[string]*entity, token string) (*entity, error) {
	if e := entities[token]; e != nil {
		return e, nil
	}
	return nil, fmt.Errorf("version %s of the package `%s` has no `%s`\nhint: use a version of the package that has it",
		s.plugin.Version, s.plugin.Name, token)
}

func (s *server) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: s.plugin.Version}, nil
}

func (s *server) GetSchema(_ context.Context, request *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	if request.Version != 0 {
		return nil, fmt.Errorf("unknown schema version %d", request.Version)
	}
	return &rpc.GetSchemaResponse{Schema: s.plugin.Schema}, nil
}

// Attach serves PULUMI_DEBUG_PROVIDERS, where the plugin is started by hand.
func (s *server) Attach(_ context.Context, request *rpc.PluginAttach) (*emptypb.Empty, error) {
	host, err := provider.NewHostClient(request.Address)
	s.attached.Store(true)
	engine.host.Store(host)
	return &emptypb.Empty{}, err
}

func (s *server) Cancel(ctx context.Context, _ *emptypb.Empty) (*emptypb.Empty, error) {
	if session := s.running.Load(); session != nil {
		session.upstream.stop(ctx)
	}
	return &emptypb.Empty{}, nil
}

func (s *server) Invoke(ctx context.Context, request *rpc.InvokeRequest) (*rpc.InvokeResponse, error) {
	ctx, op, err := s.begin(ctx, func(session *session) (*entity, error) { return s.lookUp(session.functions, request.Tok) })
	if err != nil {
		return nil, err
	}
	request.Tok = op.entity.Token
	given := op.decode(request.Args)
	arguments, failures := op.entity.root.prepare(given)
	if len(failures) > 0 || op.err != nil {
		return &rpc.InvokeResponse{Failures: failures}, op.outcome(nil)
	}
	request.Args = op.encode(arguments)
	response, err := op.bridge.Invoke(ctx, request)
	if err != nil {
		return nil, op.outcome(err)
	}
	// The bridge strips the secret marks from a data source's result.
	results := op.entity.root.markSecrets(op.decode(response.Return))
	carrySecrets(results, given)
	response.Return = op.encode(results)
	return response, op.outcome(nil)
}

// Call serves the provider's one method, terraformConfig.
func (s *server) Call(ctx context.Context, request *rpc.CallRequest) (*rpc.CallResponse, error) {
	ctx, op, err := s.beginConfig(ctx)
	if err != nil {
		return nil, err
	}
	response, err := op.bridge.Call(ctx, request)
	return response, op.outcome(err)
}

// GetMappings and GetMapping let `pulumi convert` translate from Terraform. It asks every installed plugin.
func (s *server) GetMappings(_ context.Context, request *rpc.GetMappingsRequest) (*rpc.GetMappingsResponse, error) {
	if !isTerraformKey(request.Key) {
		return &rpc.GetMappingsResponse{}, nil
	}
	var m mapping
	err := json.Unmarshal(s.plugin.Mapping, &m)
	return &rpc.GetMappingsResponse{Providers: []string{m.Upstream.Type}}, err
}

func (s *server) GetMapping(ctx context.Context, request *rpc.GetMappingRequest) (*rpc.GetMappingResponse, error) {
	if !isTerraformKey(request.Key) {
		return &rpc.GetMappingResponse{}, nil
	}
	session, err := s.start()
	if err == nil {
		err = session.loadAll()
	}
	if err != nil {
		return nil, redacted(err)
	}
	return session.bridge.GetMapping(ctx, request)
}

func isTerraformKey(key string) bool { return key == "terraform" || key == "tf" }
