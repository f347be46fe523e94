// Package admit decides whether a request gets to run: who sent it, how often they ask,
// and whether the server has room. What does not fit is refused; only heavy operations and subscriptions' messages wait.
package admit

import (
	"context"
	"net/http"
	"net/netip"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/graph"
	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/edge/metrics"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/ranking"
)

// Config sets a Gate's limits.
type Config struct {
	// RateLimit is the operations a second for one player or one anonymous address; 0 is no limit.
	RateLimit      int
	TrustedProxies []netip.Prefix
	MaxConnections int
}

// Gate holds the limits that all transports share.
type Gate struct {
	// Streams counts open websockets and event streams.
	Streams       *Budget
	Subscriptions *Subscriptions

	operations           *Budget
	memory, memoryOfKeys *Budget
	turns                *turns
	metrics              *metrics.Metrics
	auth                 *auth.Authenticator
	proxies              []netip.Prefix
	rates                *rates
}

// Client is the other end of a request or a socket.
type Client struct {
	auth.Grant
	// network stands in for the identity of an anonymous caller.
	network netip.Addr
}

// identity is one player, or one anonymous address.
type identity struct {
	player  string
	network netip.Addr
}

func (c Client) identity() identity {
	if c.Role == auth.Anonymous {
		return identity{network: c.network}
	}
	return identity{player: c.PlayerID}
}

// New returns a Gate.
func New(authenticator *auth.Authenticator, m *metrics.Metrics, cfg Config) *Gate {
	memory, memoryOfKeys := memoryBudgets()
	return &Gate{
		Streams:       streamsBudget(int64(cfg.MaxConnections)),
		Subscriptions: newSubscriptions(int64(cfg.MaxConnections)),
		operations:    operationsBudget(),
		memory:        memory,
		memoryOfKeys:  memoryOfKeys,
		turns:         newTurns(),
		metrics:       m,
		auth:          authenticator,
		proxies:       cfg.TrustedProxies,
		rates:         newRates(cfg.RateLimit),
	}
}

// Identify returns the sender of r.
func (g *Gate) Identify(r *http.Request) (Client, *wire.Refusal) {
	grant, refusal := g.Authenticate(r.Header.Get("Authorization"))
	client := Client{Grant: grant}
	if client.Role == auth.Anonymous {
		client.network = networkOf(r, g.proxies)
	}
	return client, refusal
}

// Authenticate returns the caller that an Authorization value stands for.
func (g *Gate) Authenticate(authorization string) (auth.Grant, *wire.Refusal) {
	grant, err := g.auth.Authenticate(authorization)
	if err != nil {
		return grant, wire.Refuse(http.StatusUnauthorized, ranking.Unauthenticated, "%s", err)
	}
	return grant, nil
}

// Throttle counts one operation against the client's rate limit.
func (g *Gate) Throttle(client Client) *wire.Refusal {
	if client.Role.IsKey() {
		return nil
	}
	return g.rates.take(client.identity())
}

// Execute runs a query or mutation from any transport, if the server has room for it. The response
// is nil if ctx ended first. It counts towards held, which is to be released once it is sent.
func (g *Gate) Execute(
	ctx context.Context, exec graphql.GraphExecutor, op *graphql.OperationContext, held *Holding,
) (*graphql.Response, *wire.Refusal) {
	if refusal := g.operations.Take(held.client, 1); refusal != nil {
		return nil, refusal
	}
	defer g.operations.Release(held.client, 1)
	cost := document.CostOf(op)
	if size := worstBytes(cost, held.client.Role); size > heavyBytes {
		// While it waits it keeps its document, of which no more counts than leaves room for any answer.
		if refusal := held.AddRequest(min(cost.DocumentBytes, heavyBytes)); refusal != nil {
			return nil, refusal
		}
		end := g.turns.await(ctx, held.client, size)
		if end == nil {
			return nil, errOverloaded
		}
		defer end()
	}
	if graph.MayBeLarge(cost) {
		ctx = graph.WithMemory(ctx, held)
	}
	defer g.metrics.Answered(ctx, op)
	responses, ctx := exec.DispatchOperation(ctx, op)
	response := responses(ctx)
	if held.refusal != nil {
		return nil, held.refusal
	}
	return response, nil
}
