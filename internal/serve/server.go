package serve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tiebreak/tiebreak/graph"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/dashboard"
	"github.com/tiebreak/tiebreak/internal/demo"
	"github.com/tiebreak/tiebreak/internal/edge"
	"github.com/tiebreak/tiebreak/internal/edge/admit"
	"github.com/tiebreak/tiebreak/internal/edge/metrics"
	"github.com/tiebreak/tiebreak/internal/playground"
	"github.com/tiebreak/tiebreak/internal/webhook"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// Server is a running server.
type Server struct {
	// URL reaches the server from this machine, such as http://127.0.0.1:8080.
	URL   string
	Store *store.Store
	Hub   *live.Hub

	auth   *auth.Authenticator
	logger *slog.Logger
	tasks  *errgroup.Group
	// closers run last to first, once the tasks have ended.
	closers []func() error
}

// Start returns once the server takes requests. It stops when ctx ends; Wait must then be called.
func (c *Command) Start(ctx context.Context, logger *slog.Logger) (*Server, error) {
	s := &Server{logger: logger}
	s.tasks, ctx = errgroup.WithContext(ctx)
	if err := s.start(ctx, c); err != nil {
		s.tasks.Go(func() error { return err })
		return nil, s.Wait()
	}
	return s, nil
}

// Wait returns when the server has stopped and saved what it holds.
func (s *Server) Wait() error {
	err := s.tasks.Wait()
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer())
	}
	return err
}

// start checks the flags and takes the port first, so that a mistake there leaves no trace in the store.
func (s *Server) start(ctx context.Context, c *Command) error {
	cfg, err := c.edgeConfig(ctx, s.logger)
	if err != nil {
		return err
	}
	cfg.Tracer = s.startTracing(c)
	var sender *webhook.Sender
	if c.WebhookURL != "" || c.WebhookSecret != "" {
		if sender, err = webhook.New(c.WebhookURL, c.WebhookSecret); err != nil {
			return err
		}
		s.closers = append(s.closers, sender.Close)
	}
	listener, err := listen(c.Listen, cfg.Auth.Open())
	if err != nil {
		return err
	}
	s.closers = append(s.closers, func() error {
		_ = listener.Close() // already closed, unless starting failed
		return nil
	})
	s.auth = cfg.Auth
	s.URL = localURL(listener.Addr().(*net.TCPAddr))

	storage, err := s.openStorage(c, cfg.Metrics)
	if err != nil {
		return err
	}
	if err := s.checkStorage(ctx, storage); err != nil {
		return err
	}
	s.Store, s.Hub = storage.store, live.New(storage.store)
	s.closers = append(s.closers, func() error {
		s.Hub.Close()
		return nil
	})
	s.tasks.Go(func() error {
		s.Store.ResumeJobs(ctx)
		return nil
	})
	if sender != nil {
		s.tasks.Go(func() error {
			s.Store.DeliverEvents(ctx, cfg.Metrics.CountTries(cfg.Tracer.Deliveries(sender.Send)))
			return nil
		})
	}
	if c.Demo {
		if err := demo.Seed(ctx, s.Store); err != nil {
			return err
		}
		s.tasks.Go(func() error {
			demo.Play(ctx, s.Store, s.logger)
			return nil
		})
	}
	cfg.Metrics.WatchBoards(func() int { return s.Hub.Stats().Boards })
	cfg.Metrics.WatchBacklog(s.Store.Backlog)
	cfg.Ready = storage.ready
	cfg.GraphQL = graph.NewServer(graph.Config{Store: s.Store, Hub: s.Hub, Logger: s.logger, PlayersEditProfile: c.PlayersEditProfile})

	s.tasks.Go(func() error { return edge.New(cfg).Serve(ctx, listener) })
	s.logger.Info("listening", "url", s.URL, "address", listener.Addr().String(), "store", storage.name)
	if cfg.Auth.Open() {
		s.logger.Info("no keys are set, so every caller on this machine is an admin")
	}
	return nil
}

// edgeConfig returns the part of the edge's configuration that flags alone decide.
func (c *Command) edgeConfig(ctx context.Context, logger *slog.Logger) (edge.Config, error) {
	proxies, err := admit.ParseProxies(c.TrustedProxies)
	if err != nil {
		return edge.Config{}, fmt.Errorf("--trusted-proxies: %w", err)
	}
	origins, err := edge.ParseOrigins(c.AllowedOrigins)
	if err != nil {
		return edge.Config{}, fmt.Errorf("--allowed-origins: %w", err)
	}
	authenticator, err := auth.New(ctx, auth.Config{
		AdminKeys: splitKeys(c.AdminKey), ServerKeys: splitKeys(c.ServerKey), KeysFile: c.KeysFile,
		JWTSecret: c.JWTSecret, JWKSURL: c.JWKSURL, JWTIssuer: c.JWTIssuer, JWTAudience: c.JWTAudience,
		JWTSubjectClaim: c.JWTSubjectClaim, JWTAudienceClaim: c.JWTAudienceClaim,
	}, logger)
	return edge.Config{
		Dashboard:      dashboard.Handler(),
		Playground:     playground.Handler(),
		Auth:           authenticator,
		AllowedOrigins: origins,
		Limits:         admit.Config{RateLimit: int(c.RateLimit), TrustedProxies: proxies, MaxConnections: int(c.MaxConnections)},
		Timeouts:       c.Timeouts.WithDefaults(),
		Metrics:        metrics.New(),
		Logger:         logger,
	}, err
}

// splitKeys keeps an empty key, which kong would drop: --admin-key "$UNSET" must fail, not open the server.
func splitKeys(lists []string) (keys []string) {
	for _, list := range lists {
		for key := range strings.SplitSeq(list, ",") {
			keys = append(keys, strings.TrimSpace(key))
		}
	}
	return keys
}
