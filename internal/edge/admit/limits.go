package admit

import (
	"math"
	"net/http"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/ranking"
)

// The budgets' sizes. docs/limits.md lists them.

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

// memoryBudgets leave each kind of caller room for its largest request and response together. Keys have
// one of their own, so that a game's batches keep no reader out; it is larger than what their turns let run.
func memoryBudgets() (withoutKey, withKey *Budget) {
	oneCaller := limit{48 << 20, errNoMemory}
	player := share{limit{96 << 20, errNoMemory}, oneCaller}
	return &Budget{anonymous: share{limit{64 << 20, errNoMemory}, oneCaller}, player: player, key: player},
		&Budget{key: share{all: limit{512 << 20, errNoMemory}}}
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

func newSubscriptions(streams int64) *Subscriptions {
	const ofItsOwn = "for the weight of its subscriptions"
	ofServer := func(amount int64, what string) limit {
		return limit{amount, wire.Refuse(http.StatusServiceUnavailable, ranking.LimitExceeded, "the server is at its limit for %s", what)}
	}
	weight := func(perStream int64) limit {
		return ofServer(perStream*max(streams, 10_000), "the weight of subscriptions without a key")
	}
	kept := func(amount int64) limit {
		return ofServer(amount, "subscriptions with long queries or headers; put lists in variables")
	}
	unlimited := share{all: limit{amount: math.MaxInt64}}
	return &Subscriptions{
		weights: &Budget{
			anonymous: share{weight(4), ofCaller(20_000, "address", ofItsOwn)},
			player:    share{weight(8), ofCaller(5_000, "player", ofItsOwn)},
			key:       unlimited,
		},
		kept:    &Budget{anonymous: share{all: kept(64 << 20)}, player: share{all: kept(96 << 20)}, key: unlimited},
		queries: make(map[*ast.QueryDocument]*sharedQuery),
	}
}

func ofCaller(amount int64, caller, what string) limit {
	return limit{amount, wire.Refuse(http.StatusTooManyRequests, ranking.LimitExceeded, "this %s is at its limit of %d %s", caller, amount, what)}
}
