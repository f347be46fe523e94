package store

import (
	"context"
	"iter"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/replay"
)

const (
	// checkInterval is how long a message that pub/sub lost can go unnoticed.
	checkInterval = 2 * time.Second
	retryInterval = 250 * time.Millisecond
	// inboxMessages bounds what waits for a slow reader. The history replaces what does not fit.
	inboxMessages = 256
)

// Feed is every change to one board, in commit order, each once; a [Sync] takes the place of any that
// are lost, or more than 16 MiB behind. It is for one goroutine. To serve many subscribers from one Feed, use package live.
type Feed struct {
	store *Store
	board *boards.Board
	table Table
	// hasAllTables is set unless the moves in all but the whole tables pass as checkpoints.
	hasAllTables bool
	// early are changes that arrived but are not yet known to continue the chain.
	early  []*Change
	shared *replay.History[*Change]

	listening link.Inbox
	inbox     chan string
	ready     chan struct{}
	timer     *time.Timer
	checkDue  atomic.Bool
}

// Follow returns a feed that starts at the board's current version. Close it when done.
// Its moves are those of the board's whole tables, and any other is a [Checkpoint].
func (s *Store) Follow(ctx context.Context, name string) (*Feed, error) {
	return s.follow(ctx, name, false)
}

// FollowTables is [Store.Follow] with the moves of segments', teams' and leagues' tables too. [Change.Scope] tells them apart.
func (s *Store) FollowTables(ctx context.Context, name string) (*Feed, error) {
	return s.follow(ctx, name, true)
}

func (s *Store) follow(ctx context.Context, name string, hasAllTables bool) (*Feed, error) {
	return boards.On(ctx, s.boards, name, func(b *boards.Board) (*Feed, error) {
		f := &Feed{store: s, board: b, hasAllTables: hasAllTables, inbox: make(chan string, inboxMessages), ready: make(chan struct{}, 1)}
		head, untilCheck, err := f.head(ctx)
		if err != nil {
			return nil, err
		}
		f.table = *head
		f.shared = &replay.History[*Change]{
			Board: b, Shelf: s.shelf,
			Parse:    func(messages []string) []*Change { return f.changesIn(b.Rules(), messages...) },
			Versions: func(c *Change) (int64, int64) { return c.previous, c.Version },
		}
		f.timer = time.AfterFunc(untilCheck, f.requestCheck)
		f.listening = link.Inbox{Deliver: f.deliver, Resync: f.requestCheck}
		// Redis's confirmation asks for a check, which covers what was written until then.
		s.listener.Add(b.Keys.Channel, &f.listening)
		return f, nil
	})
}

// Close ends the feed.
func (f *Feed) Close() {
	f.timer.Stop()
	f.shared.Close()
	f.store.listener.Remove(f.board.Keys.Channel, &f.listening)
}

// Table returns the board's current period and settings as of the last change returned.
func (f *Feed) Table() *Table { return new(f.table) }

// Ready receives a value when [Feed.Read] has work to do.
func (f *Feed) Ready() <-chan struct{} { return f.ready }

func (f *Feed) signal() {
	select {
	case f.ready <- struct{}{}:
	default:
	}
}

func (f *Feed) requestCheck() {
	f.checkDue.Store(true)
	f.signal()
}

// deliver never blocks the pub/sub reader.
func (f *Feed) deliver(message string) {
	select {
	case f.inbox <- message:
		f.signal()
	default:
		f.requestCheck()
	}
}

// Read returns the changes that have arrived, perhaps none, and calls Redis only if it has to.
// [ranking.NotFound] comes with the last changes of a deleted board. After any other error the feed goes on.
func (f *Feed) Read(ctx context.Context) ([]*Change, error) {
	f.receive()
	changes := f.takeMoves()
	if len(f.early) == 0 && !f.checkDue.Load() {
		return changes, nil
	}
	more, err := f.Check(ctx)
	return append(changes, more...), err
}

func (f *Feed) receive() {
	for range len(f.inbox) {
		f.early = append(f.early, f.changesIn(f.table.table.Rules, <-f.inbox)...)
	}
	f.early = slices.DeleteFunc(f.early, func(c *Change) bool { return c.Version <= f.table.Version })
}

// takeMoves returns the early changes that continue the chain and leave the settings and period alone.
func (f *Feed) takeMoves() []*Change {
	n := 0
	for ; n < len(f.early) && f.early[n].isMove() && f.early[n].previous == f.table.Version; n++ {
		c := f.early[n]
		if f.table.Version = c.Version; c.table.ID == f.table.table.ID {
			f.table.Total = c.move.Total
		}
	}
	moves := f.early[:n:n]
	f.early = f.early[n:]
	return moves
}

// Check is [Feed.Read], but asks Redis, and so returns every change acknowledged before the call.
func (f *Feed) Check(ctx context.Context) ([]*Change, error) {
	f.checkDue.Store(false)
	f.receive()
	receivedBefore := len(f.early)
	head, untilCheck, err := f.head(ctx)
	f.receive()
	if ranking.CodeOf(err) == ranking.NotFound {
		return f.takeMoves(), err
	}
	var changes []*Change
	if err == nil {
		changes, err = f.changesUntil(ctx, head)
	}
	if err != nil {
		f.early = nil
		f.timer.Reset(retryInterval)
		return nil, err
	}
	f.table = *head
	f.timer.Reset(untilCheck)
	if slices.ContainsFunc(changes, func(c *Change) bool { return c.Kind == Sync }) {
		f.shared.Clear() // an erasure, or perhaps a failover
	}
	f.shared.Doubt(ctx)
	// What came before the head was read is either part of it, or was lost in a failover.
	f.early = slices.DeleteFunc(f.early[receivedBefore:], func(c *Change) bool { return c.Version <= head.Version })
	if len(f.early) > 0 {
		f.signal()
	}
	return changes, nil
}

// head reads the board's state, after announcing a new period if no write has. It also returns when to do so again.
func (f *Feed) head(ctx context.Context) (*Table, time.Duration, error) {
	for {
		table, head, err := f.board.Current(ctx)
		if err != nil {
			return nil, 0, err
		}
		if head.Announced >= table.ID.Period {
			untilCheck := min(checkInterval.Microseconds(), max(table.End-head.Now, 1000))
			return f.store.tableOf(head.Of(table)), time.Duration(untilCheck) * time.Microsecond, nil
		}
		if err = f.board.Tick(ctx); ranking.CodeOf(err) == ranking.OutcomeUnknown {
			return nil, 0, link.Unavailable(err) // the caller asked for no write
		} else if err != nil {
			return nil, 0, err
		}
	}
}

func (f *Feed) changesUntil(ctx context.Context, head *Table) ([]*Change, error) {
	changes, at := chain(f.early, f.table.Version, head.Version), f.table.Version
	for pulled := 0; ; {
		if len(changes) > 0 {
			at = changes[len(changes)-1].Version
		}
		if at == head.Version {
			return changes, nil
		}
		more, bytes, err := f.history(ctx, at, head.Version)
		if err != nil {
			return nil, err
		}
		if pulled += bytes; len(more) == 0 || pulled > boards.MaxCatchUpBytes {
			return append(changes, &Change{Kind: Sync, Version: head.Version, Period: head.Period}), nil
		}
		changes = append(changes, more...)
	}
}

// chain returns the changes that follow one another from version after, up to version until.
func chain(changes []*Change, after, until int64) []*Change {
	var linked []*Change
	for _, c := range changes {
		if c.previous == after && c.Version <= until {
			linked, after = append(linked, c), c.Version
		}
	}
	return linked
}

// Replay yields the changes after one version, up to another that the feed has reached. It ends early if the history fails
// or does not lead there, or only by more than 16 MiB. Any goroutine may call it, and all of them share what Redis is asked.
func (f *Feed) Replay(ctx context.Context, after, until int64) iter.Seq[*Change] {
	return f.shared.Changes(ctx, after, until)
}

// HoldsHistory reports whether the feed still keeps what [Feed.Replay] read, as it does for 30 seconds.
func (f *Feed) HoldsHistory() bool { return f.shared.IsInUse() }

// History returns the first few changes after one version, up to another. It returns none if the
// board's history does not continue from that version. Any goroutine may call it.
func (f *Feed) History(ctx context.Context, after, until int64) ([]*Change, error) {
	changes, _, err := f.history(ctx, after, until)
	return changes, err
}

func (f *Feed) history(ctx context.Context, after, until int64) (changes []*Change, bytes int, err error) {
	if after < 0 || after >= until {
		return nil, 0, nil
	}
	messages, err := f.board.Messages(ctx, after, until)
	for _, message := range messages {
		bytes += len(message)
	}
	return chain(f.changesIn(f.board.Rules(), messages...), after, until), bytes, err
}
