package edge_test

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/graph"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/edge"
	"github.com/tiebreak/tiebreak/internal/edge/admit"
	"github.com/tiebreak/tiebreak/internal/edge/metrics"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

const held = `query Held { __typename }`

// holdingServer keeps every operation named Held in progress until release is called.
type holdingServer struct {
	*servertest.Client
	// arrived gets a value for each operation that is held.
	arrived  chan struct{}
	release  func()
	shutDown func()
	stopped  chan error
}

func startHolding(t *testing.T) *holdingServer {
	logger := slog.New(slog.DiscardHandler)
	authenticator, err := auth.New(t.Context(), auth.Config{ServerKeys: []string{servertest.ServerKey}}, logger)
	require.NoError(t, err)
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	released := make(chan struct{})
	ctx, cancel := context.WithCancel(t.Context())
	s := &holdingServer{
		Client:  servertest.NewClient(t, "http://"+listener.Addr().String()),
		arrived: make(chan struct{}, 10_000), release: sync.OnceFunc(func() { close(released) }),
		shutDown: cancel, stopped: make(chan error, 1),
	}
	t.Cleanup(s.release)

	backing := servertest.Start(t)
	handler := graph.NewServer(graph.Config{Store: backing.Store, Hub: backing.Hub, Logger: logger})
	handler.AroundOperations(func(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
		if graphql.GetOperationContext(ctx).Operation.Name == "Held" {
			s.arrived <- struct{}{}
			<-released
		}
		return next(ctx)
	})
	server := edge.New(edge.Config{
		GraphQL: handler, Dashboard: http.NotFoundHandler(), Playground: http.NotFoundHandler(),
		Ready: backing.Store.Ping, Auth: authenticator,
		Limits: admit.Config{MaxConnections: 100}, Timeouts: wire.Timeouts{}.WithDefaults(), Metrics: metrics.New(), Logger: logger,
	})
	go func() { s.stopped <- server.Serve(ctx, listener) }()
	return s
}

func TestOverloadIsRefusedAndLeavesRoomForKeys(t *testing.T) {
	t.Parallel()
	s := startHolding(t)
	for range 64 {
		socket := s.Connect(servertest.WS)
		for id := range 64 {
			socket.Start(strconv.Itoa(id), held, nil)
			<-s.arrived
		}
	}
	each(t, servertest.Transports, func(t *testing.T, transport servertest.Transport) {
		assertRefused(t, s.For(t).Do(transport, typename, nil), ranking.Unavailable, "overloaded")
		assert.Equal(t, typenameAnswer, s.For(t).As(servertest.ServerKey).Do(transport, typename, nil).JSON())
	})
	s.release()
	require.Eventually(t, func() bool { return s.Post(typename, nil).Code() == "" }, servertest.Patience, 20*time.Millisecond)
}

func TestShutdownLetsOperationsInProgressAnswer(t *testing.T) {
	t.Parallel()
	s := startHolding(t)
	busy, idle := s.Subscribe(servertest.WS, held, nil), s.Connect(servertest.WS)
	posted := make(chan servertest.Response, 1)
	go func() { posted <- s.Post(held, nil) }()
	<-s.arrived
	<-s.arrived

	s.shutDown()
	assert.Equal(t, 1001, idle.Receive().CloseCode)
	assert.Empty(t, s.stopped)
	s.release()
	assert.Equal(t, typenameAnswer, (<-posted).JSON())
	assert.Equal(t, typenameAnswer, busy.Next().JSON())
	assert.True(t, busy.Next().Complete)
	assert.Equal(t, 1001, busy.Next().CloseCode)
	assert.NoError(t, <-s.stopped)
}
