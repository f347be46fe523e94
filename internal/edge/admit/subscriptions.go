package admit

import (
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
)

// ordinaryBytes is how much of a parsed query, or of a request's headers, a subscription keeps without charge.
const ordinaryBytes = 16 << 10

// Subscriptions bounds what subscriptions keep for as long as they run.
type Subscriptions struct {
	weights, kept *Budget

	mu sync.Mutex
	// queries are charged once for all who share them, as an app's many users do.
	queries map[*ast.QueryDocument]*sharedQuery
}

type sharedQuery struct {
	users int
	payer Client
	bytes int64
}

// Take admits a subscription that keeps that many bytes of headers, and returns the function to call when it ends.
func (s *Subscriptions) Take(client Client, op *graphql.OperationContext, headerBytes int) (release func(), _ *wire.Refusal) {
	weight, headers, query := weightOf(op), beyondOrdinary(int64(headerBytes)), op.Doc
	if refusal := s.weights.Take(client, weight); refusal != nil {
		return nil, refusal
	}
	if refusal := s.keep(client, headers); refusal != nil {
		s.weights.Release(client, weight)
		return nil, refusal
	}
	releaseOwn := func() {
		s.kept.Release(client, headers)
		s.weights.Release(client, weight)
	}
	if refusal := s.share(client, query, beyondOrdinary(document.CostOf(op).DocumentBytes)); refusal != nil {
		releaseOwn()
		return nil, refusal
	}
	return func() {
		s.unshare(query)
		releaseOwn()
	}, nil
}

// weightOf counts in units of about the memory of a plain subscription.
func weightOf(subscription *graphql.OperationContext) int64 {
	const itemsPerUnit, bytesPerUnit = 25, 32 << 10
	cost := document.CostOf(subscription)
	return 1 + document.ItemsSent(subscription)/itemsPerUnit + (cost.AnswerBytes+cost.DocumentBytes)/bytesPerUnit
}

func beyondOrdinary(bytes int64) int64 { return max(bytes-ordinaryBytes, 0) }

// keep lets an ordinary subscription in however full the budget is.
func (s *Subscriptions) keep(client Client, bytes int64) *wire.Refusal {
	if bytes == 0 {
		return nil
	}
	return s.kept.Take(client, bytes)
}

func (s *Subscriptions) share(client Client, query *ast.QueryDocument, bytes int64) *wire.Refusal {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.queries[query] == nil {
		if refusal := s.keep(client, bytes); refusal != nil {
			return refusal
		}
		s.queries[query] = &sharedQuery{payer: client, bytes: bytes}
	}
	s.queries[query].users++
	return nil
}

func (s *Subscriptions) unshare(query *ast.QueryDocument) {
	s.mu.Lock()
	defer s.mu.Unlock()
	shared := s.queries[query]
	if shared.users--; shared.users == 0 {
		s.kept.Release(shared.payer, shared.bytes)
		delete(s.queries, query)
	}
}
