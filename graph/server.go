// Package graph serves the GraphQL schema from a store and a hub: thin resolvers, the rules on who
// may do what, and what clients learn of errors.
package graph

//go:generate go run github.com/99designs/gqlgen generate

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/extension"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/graph/generated"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// Config is what the schema is served from.
type Config struct {
	Store *store.Store
	Hub   *live.Hub
	// Logger gets the audit lines and the causes of internal errors. It is slog's default if nil.
	Logger *slog.Logger
	// PlayersEditProfile lets a player's token call updatePlayer for that player.
	PlayersEditProfile bool
}

// NewServer returns a GraphQL server without transports. Each transport must put the caller in the
// request's context with auth.WithCaller, or the caller is anonymous.
func NewServer(cfg Config) *handler.Server {
	return newServer(cfg, newShortcut())
}

// newServer without a shortcut is gqlgen's plain execution, which tests compare with.
func newServer(cfg Config, fast *shortcut) *handler.Server {
	cfg.Logger = cmp.Or(cfg.Logger, slog.Default())
	r := &resolver{Config: cfg, presenter: presenter{cfg.Logger}, shortcut: fast}

	server := handler.New(generated.NewExecutableSchema(generated.Config{Resolvers: r}))
	server.SetErrorPresenter(r.present)
	server.SetRecoverFunc(r.recovered)
	server.Use(extension.Introspection{})
	document.Install(server)
	// The first is the outermost, so whatever is added below sees only permitted operations.
	server.AroundOperations(r.authorize)
	server.AroundOperations(r.runAttempts)
	server.AroundOperations(r.limitAnswer)
	server.AroundOperations(r.deliverEvents)
	server.AroundResponses(cutErrors)
	server.AroundRootFields(gaugeRootField)
	// One for both, as each costs every field an allocation.
	server.AroundFields(func(ctx context.Context, next graphql.Resolver) (any, error) {
		return fast.aroundField(endedAfterSilence(ctx), next)
	})
	return server
}
