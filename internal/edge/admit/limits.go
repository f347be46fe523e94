package admit

import (
	"math"
	"net/http"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/ranking"
)

// The budgets' sizes. docs/configuration.md lists them.

func unavailable(cause string) *wire.Refusal {
	return wire.Refuse(http.StatusServiceUnavailable, ranking.Unavailable, "%s, and nothing was done: try again shortly", cause)
}

var (
	errOverloaded = unavailable("the server is overloaded")
	errNoMemory   = unavailable("the server holds too many large requests and responses")
)

func operationsBudget() *Budget {
	withoutKey := share{all: limit{4096, errOverloaded}}
	return &Budget{anonymous: withoutKey, player: withoutKey, key: share{all: limit{8192, errOverloaded}}}
}

// memoryBudget leaves each kind of caller room for its largest request and response together.
func memoryBudget() *Budget {
	oneCaller := limit{48 << 20, errNoMemory}
	return &Budget{
		anonymous: share{limit{64 << 20, errNoMemory}, oneCaller},
		player:    share{limit{96 << 20, errNoMemory}, oneCaller},
		key:       share{all: limit{256 << 20, errNoMemory}},
	}
}

func streamsBudget(streams int64) *Budget {
	ofServer := func(amount int64, whose string) limit {
		return limit{amount, wire.Refuse(http.StatusServiceUnavailable, ranking.LimitExceeded,
			"the server is at its limit of %d websockets and event streams%s", amount, whose)}
	}
	ofOne := func(caller string, amount int64) limit {
		return ofCaller(min(amount, max(1, streams*2/3)), caller, "websockets and event streams")
	}
	return &Budget{
		// An address may be a whole school, or a mobile network's gateway.
		anonymous: share{ofServer(max(1, streams*4/5), " for callers without a credential"), ofOne("address", 12_000)},
		player:    share{ofServer(streams-streams/20, " for callers without a key"), ofOne("player", 100)},
		key:       share{all: ofServer(streams, "")},
	}
}

func subscriptionsBudget() *Budget {
	none := limit{amount: math.MaxInt64}
	return &Budget{
		anonymous: share{none, ofCaller(20_000, "address", "for the weight of its subscriptions")},
		player:    share{none, ofCaller(5_000, "player", "for the weight of its subscriptions")},
		key:       share{all: none},
	}
}

func ofCaller(amount int64, caller, what string) limit {
	return limit{amount, wire.Refuse(http.StatusTooManyRequests, ranking.LimitExceeded, "this %s is at its limit of %d %s", caller, amount, what)}
}

// Weight is what a subscription takes of [Gate.Subscriptions]: a unit is about the memory of a plain one.
func Weight(subscription *graphql.OperationContext) int64 {
	const itemsPerUnit, bytesPerUnit = 25, 32 << 10
	cost := document.CostOf(subscription)
	return 1 + document.ItemsSent(subscription)/itemsPerUnit + (cost.AnswerBytes+cost.DocumentBytes)/bytesPerUnit
}
