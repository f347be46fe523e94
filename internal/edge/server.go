// Package edge is the HTTP server: routes, guards and transports around the GraphQL handler.
package edge

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/99designs/gqlgen/graphql/handler"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/edge/admit"
	"github.com/tiebreak/tiebreak/internal/edge/listener"
	"github.com/tiebreak/tiebreak/internal/edge/metrics"
	"github.com/tiebreak/tiebreak/internal/edge/overhttp"
	"github.com/tiebreak/tiebreak/internal/edge/socket"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/internal/tracing"
)

const (
	// requestConnections is the room for ordinary requests beside a full house of subscribers.
	requestConnections = 10_000
	// drainTimeout leaves time to save the embedded store within the 10 s that Docker allows.
	drainTimeout = 8 * time.Second
)

// Config is what a Server is made of.
type Config struct {
	// GraphQL has no transports yet.
	GraphQL    *handler.Server
	Dashboard  http.Handler
	Playground http.Handler
	// Ready returns an error while the store does not answer.
	Ready func(context.Context) error

	Auth           *auth.Authenticator
	AllowedOrigins []string
	Limits         admit.Config
	Timeouts       wire.Timeouts

	Metrics *metrics.Metrics
	Tracer  *tracing.Tracer
	Logger  *slog.Logger
}

// Server serves all routes.
type Server struct {
	http           *http.Server
	sockets        *socket.Transport
	closeStreams   context.CancelFunc
	maxConnections int
	logger         *slog.Logger
}

// New returns a Server that is not yet listening.
func New(cfg Config) *Server {
	sites := newOrigins(cfg.AllowedOrigins, cfg.Auth.Open())
	gate := admit.New(cfg.Auth, cfg.Metrics, cfg.Limits)
	closing, closeStreams := context.WithCancel(context.Background())
	sockets := &socket.Transport{
		Gate: gate, Metrics: cfg.Metrics, Logger: cfg.Logger, Timeouts: cfg.Timeouts, Closing: closing, CheckOrigin: sites.allowsSocket,
		Tracer: cfg.Tracer,
	}
	cfg.GraphQL.AddTransport(sockets)
	cfg.GraphQL.AddTransport(&overhttp.Transport{Gate: gate, Metrics: cfg.Metrics, Timeouts: cfg.Timeouts, Closing: closing})
	return &Server{
		http: &http.Server{
			Handler:           cfg.Tracer.Handler(apiPath, sites.guard(routes(cfg, gate))),
			ReadHeaderTimeout: 10 * time.Second,
			ReadTimeout:       30 * time.Second,
			WriteTimeout:      time.Minute,
			// Longer than load balancers keep idle connections, so that they are the ones to close.
			IdleTimeout: 2 * time.Minute,
			// Room for the largest document, percent-encoded in a GET.
			MaxHeaderBytes: 256 << 10,
			ConnContext:    listener.ConnContext,
			ConnState:      listener.CloseUnused(closing),
			ErrorLog:       slog.NewLogLogger(cfg.Logger.Handler(), slog.LevelWarn),
		},
		sockets:        sockets,
		closeStreams:   closeStreams,
		maxConnections: cfg.Limits.MaxConnections + requestConnections,
		logger:         cfg.Logger,
	}
}

// Serve answers on l until ctx ends. It then lets requests finish, and tells subscribers to reconnect.
func (s *Server) Serve(ctx context.Context, l *net.TCPListener) error {
	stopped := make(chan error, 1)
	go func() { stopped <- s.http.Serve(listener.Limit(l, s.maxConnections)) }()
	select {
	case err := <-stopped:
		return errors.Join(err, s.drain())
	case <-ctx.Done():
		defer func() { <-stopped }()
		return s.drain()
	}
}

func (s *Server) drain() error {
	ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	// Shutdown runs this once the listener is closed, so no client reconnects to this same server.
	s.http.RegisterOnShutdown(s.closeStreams)
	if s.http.Shutdown(ctx) == nil {
		go func() {
			s.sockets.Wait()
			cancel()
		}()
		<-ctx.Done()
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		s.logger.Warn("cutting off requests that did not finish", "waited", drainTimeout)
	}
	return s.http.Close()
}
