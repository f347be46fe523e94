package edge

import (
	"context"
	"io"
	"net/http"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/edge/admit"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/ranking"
)

const (
	apiPath      = "/graphql"
	readyTimeout = 2 * time.Second
)

func routes(cfg Config, gate *admit.Gate) http.Handler {
	mux := http.NewServeMux()
	mux.Handle(apiPath, cfg.GraphQL)
	mux.Handle("/", cfg.Dashboard)
	mux.Handle("/playground", cfg.Playground)
	mux.Handle("/playground/", cfg.Playground)
	mux.HandleFunc("GET /healthz", serveOK)
	mux.Handle("GET /readyz", readiness(cfg.Ready))
	mux.Handle("GET /metrics", requireKey(gate, cfg.Metrics.Handler()))
	return mux
}

func serveOK(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") }

// readiness needs no credential, so however many ask, the store is asked once at a time.
func readiness(ready func(context.Context) error) http.HandlerFunc {
	var checks singleflight.Group
	check := func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), readyTimeout)
		defer cancel()
		return nil, ready(ctx)
	}
	return func(w http.ResponseWriter, r *http.Request) {
		if _, err, _ := checks.Do("", check); err != nil {
			http.Error(w, "the store is not available", http.StatusServiceUnavailable)
			return
		}
		serveOK(w, r)
	}
}

func requireKey(gate *admit.Gate, next http.Handler) http.HandlerFunc {
	const needsKey = "metrics need an admin or server key without a prefix"
	return func(w http.ResponseWriter, r *http.Request) {
		switch client, refusal := gate.Identify(r); {
		case refusal != nil:
			refusal.Send(w)
		case client.Role == auth.Anonymous:
			wire.Refuse(http.StatusUnauthorized, ranking.Unauthenticated, needsKey).Send(w)
		case client.Role != auth.Admin && client.Role != auth.Server, client.Prefix != "":
			wire.Refuse(http.StatusForbidden, ranking.Forbidden, needsKey).Send(w)
		default:
			next.ServeHTTP(w, r)
		}
	}
}
