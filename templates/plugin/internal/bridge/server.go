package bridge

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	tf "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

// server answers the engine. It starts the Terraform provider only for a request that needs it, so a failure to start
// is an ordinary error, and reading the schema takes no second process.
type server struct {
	rpc.UnimplementedResourceProviderServer
	plugin   Plugin
	attached atomic.Bool
	start    func() (*session, error)
	running  atomic.Pointer[session]
	// configure passes on the engine's settings, once, and returns them as the provider got them.
	configure atomic.Pointer[func() (cty.Value, error)]
	// unsettled means that the settings are those of a migrated stack, which no program has confirmed.
	unsettled atomic.Bool
	// histories has a *history for each URN.
	histories sync.Map

	// launching keeps close from missing a process that is just starting.
	launching sync.Mutex
	process   executable
}

func newServer(plugin Plugin) *server {
	s := &server{plugin: plugin}
	s.start = sync.OnceValues(func() (_ *session, err error) {
		defer recoverCrash("the Terraform provider", &err)
		// The provider outlives the request that happens to start it.
		ctx := withLoggers(context.Background())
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
func (s *server) begin(ctx context.Context, find func(*session) (*entity, error)) (*operation, error) {
	session, err := s.start()
	if err != nil {
		return nil, err
	}
	e, err := find(session)
	if err == nil {
		err = e.load()
	}
	return &operation{ctx: ctx, upstream: session.upstream, entity: e, hooks: s.plugin.Hooks}, err
}

func (s *server) beginResource(ctx context.Context, urn string) (*operation, error) {
	given, err := resource.ParseURN(urn)
	if err != nil {
		return nil, err
	}
	op, err := s.begin(ctx, func(session *session) (*entity, error) { return s.lookUp(session.resources, string(given.Type())) })
	if err != nil {
		return nil, err
	}
	if _, err := s.configured(); err != nil {
		return nil, err
	}
	op.urn, op.givenURN = given, given
	if token := tokens.Type(op.Token); token != given.Type() {
		op.urn = resource.NewURN(given.Stack(), given.Project(), "", token, given.Name())
	}
	found, _ := s.histories.LoadOrStore(urn, &history{})
	op.history = found.(*history)
	return op, nil
}

// beginStored is beginResource for a resource that has outputs. prior is null if a failed change has left nothing.
func (s *server) beginStored(ctx context.Context, urn, id string, outputs *structpb.Struct) (op *operation, stored *state, prior instance, err error) {
	if op, err = s.beginResource(ctx, urn); err != nil {
		return nil, nil, prior, err
	}
	if stored, err = parseState(decodeStored(outputs)); err != nil {
		return nil, nil, prior, err
	}
	if prior, err = op.open(stored, id); err != nil {
		return nil, nil, prior, err
	}
	return op, stored, op.settled(prior), nil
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
	s.attached.Store(true)
	return &emptypb.Empty{}, engine.connect(request.Address)
}

func (s *server) Cancel(ctx context.Context, _ *emptypb.Empty) (*emptypb.Empty, error) {
	if session := s.running.Load(); session != nil {
		session.upstream.stop(ctx)
	}
	return &emptypb.Empty{}, nil
}
