package admit

import (
	"sync"
	"sync/atomic"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
)

// Budget is a bounded resource. The less a caller has proved, the sooner they are refused, so that
// strangers cannot lock out players, nor a crowd of players the game's own servers.
type Budget struct {
	anonymous, player, key share

	used     atomic.Int64
	mu       sync.Mutex
	byCaller map[identity]int64
}

// share is what one kind of caller may take.
type share struct {
	// all is the use, by anyone, from which they are refused.
	all limit
	// each is what one address or one player may hold. Zero is no limit.
	each limit
}

type limit struct {
	amount  int64
	refusal *wire.Refusal
}

func (b *Budget) shareOf(role auth.Role) *share {
	switch {
	case role.IsKey():
		return &b.key
	case role == auth.Player:
		return &b.player
	default:
		return &b.anonymous
	}
}

// Take reserves amount until Release, or refuses and reserves nothing.
func (b *Budget) Take(client Client, amount int64) *wire.Refusal {
	return b.takeLeaving(0, client, amount)
}

// takeLeaving is Take, which must leave that much to spare.
func (b *Budget) takeLeaving(spare int64, client Client, amount int64) (refusal *wire.Refusal) {
	share := b.shareOf(client.Role)
	switch used, held := b.add(client, amount); {
	case used > b.key.all.amount:
		refusal = b.key.all.refusal
	case used+spare > share.all.amount:
		refusal = share.all.refusal
	case held > 0 && held+spare > share.each.amount:
		refusal = share.each.refusal
	default:
		return nil
	}
	b.Release(client, amount)
	return refusal
}

// Release gives back what Take reserved.
func (b *Budget) Release(client Client, amount int64) { b.add(client, -amount) }

// IsFull reports whether even a caller with a key would be refused.
func (b *Budget) IsFull() bool { return b.used.Load() >= b.key.all.amount }

// add returns all that is used, and what the client holds if that has a limit.
func (b *Budget) add(client Client, amount int64) (used, held int64) {
	used = b.used.Add(amount)
	if b.shareOf(client.Role).each.amount == 0 {
		return used, 0
	}
	caller := client.identity()
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byCaller == nil {
		b.byCaller = make(map[identity]int64)
	}
	if held = b.byCaller[caller] + amount; held == 0 {
		delete(b.byCaller, caller)
	} else {
		b.byCaller[caller] = held
	}
	return used, held
}
