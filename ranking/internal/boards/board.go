package boards

import (
	"context"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/batch"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// Board is this process's handle on one incarnation of a board. What it caches, Redis checks on every use.
type Board struct {
	Name string
	Keys keys.Board

	registry *Registry
	// opened is the board as scripts take it.
	opened scripts.Board
	// gone is returned once this incarnation has been deleted.
	gone error

	rules atomic.Pointer[Rules]
	// family is the rules as a write last read them, with the followers'.
	family  atomic.Pointer[Rules]
	reads   batch.Queue[*Read]
	lookups batch.Queue[*lookup]
	scores  batch.Queue[*Score]
	// writers belong to the lanes of the queue of scores.
	writers [batch.Lanes]writer
	// swept is the end of the period in which expired ones were last dropped, and leftToJob of that in which a job was asked to.
	swept, leftToJob atomic.Int64
}

// At returns a handle on a location, whether or not a live board is there. It has no rules.
func (r *Registry) At(name string, location keys.Location) *Board {
	// The name may be a slice of a whole request, which the cache must not keep alive.
	name = strings.Clone(name)
	k := r.Keys.Board(location)
	b := &Board{Name: name, Keys: k, registry: r, gone: NoSuchBoard(name), opened: scripts.Board{
		State: k.State(), History: k.History(), Index: k.Index(), Bans: k.Bans(), Channel: k.Channel, Base: k.Base,
	}}
	b.reads = batch.Queue[*Read]{Name: "read", MaxItems: r.batchSize, Run: b.runReads}
	b.lookups = batch.Queue[*lookup]{Name: "lookup", MaxItems: r.batchSize, Run: b.runLookups}
	b.scores = batch.Queue[*Score]{Name: "submit", MaxItems: r.batchSize, Run: b.runScores}
	return b
}

// Rules returns the board's settings and current period as last read.
func (b *Board) Rules() *Rules { return b.rules.Load() }

// State is what a location holds.
type State struct {
	// Revision is 0 unless a live board is there.
	Revision, Version int64
	// Settings is the stored form.
	Settings string
	// IsBuried is set from the first step of deletion on.
	IsBuried bool

	storeTime, resets int64
	level             int
	source            keys.Location
	followers         map[string]keys.Location
	termsSince        int64
	// These are periods, or -Endless: the oldest that can be kept, the last under past terms, and the last sealed in turn.
	keptFrom, finalThrough, sealed int64
}

// Describe reads the board's state. It refuses a board above this release's level, live or not.
func (b *Board) Describe(ctx context.Context) (State, error) {
	reply, err := b.registry.Link.Read(ctx, scripts.For(&scripts.Describe{State: b.opened.State, Followers: b.Keys.Followers()}))
	if err != nil {
		return State{}, err
	}
	state := State{
		Revision: reply.Int64(0), Version: reply.Int64(1), storeTime: reply.Int64(2), resets: reply.Int64(3),
		Settings: reply.Text(4), level: reply.Int(5), IsBuried: reply.Bool(6),
		source: keys.Location(reply.Text(7)), followers: scripts.Pairs[keys.Location](reply.List(8)),
		termsSince: reply.Int64(9), keptFrom: reply.Int64(10), finalThrough: reply.Int64(11), sealed: reply.Int64(12),
	}
	return state, b.registry.Features.check(b.Name, state.level)
}

// refresh reads the board's settings and the store's clock.
func (b *Board) refresh(ctx context.Context) (*Rules, error) {
	state, err := b.Describe(ctx)
	if err != nil {
		return nil, err
	}
	if state.Revision == 0 {
		return nil, b.gone
	}
	return b.adopt(state)
}

// goneOr looks behind a refusal. A script that names a redisKey outside the ACL never runs, and so cannot say that its board is gone.
func (b *Board) goneOr(ctx context.Context, err error) error {
	if ranking.CodeOf(err) == ranking.Unavailable && link.IsKeyDenied(err) {
		if state, err := b.Describe(ctx); err == nil && state.Revision == 0 {
			return b.gone
		}
	}
	return err
}

func (b *Board) adopt(state State) (*Rules, error) {
	r, err := newRules(b, state, time.Now())
	if err == nil {
		b.rules.Store(r)
	}
	return r, err
}
