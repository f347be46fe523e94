package boards

import (
	"context"
	"sync"

	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// Read is one question about a table. With neither a question nor players it asks only for the header.
type Read struct {
	Table    *Table
	Question scripts.Question
	// Players, in place of a question, asks for their entries. A batch asks for all its reads' at once,
	// and sets Offset to where this one's start.
	Players []string
	Offset  int
	// SkipsListings lets the entries come without them.
	SkipsListings bool
	// WantsProfiles asks for them too, though they may not come.
	WantsProfiles bool

	answer *Answer
}

// Header is the state of a table at the moment of a read.
type Header struct {
	Version int64
	// Now is the later of the version and the trusted clock: the instant that decides the current period.
	Now   int64
	Total int
	// Announced is the last period whose start the history has recorded. While the clocks disagree
	// no start can be recorded, and it is [Endless] so that a feed does not try.
	Announced int64

	revision int64
}

// Of returns the size and version as a snapshot of the table that was read.
func (h Header) Of(t *Table) Snapshot {
	return Snapshot{Table: t, Version: h.Version, Total: h.Total, Now: h.Now}
}

// Answer is shared by the equal reads of a batch.
type Answer struct {
	Header
	Values scripts.Reply
	// Profiles is for the players of a batch, and so starts at a [Read]'s Offset.
	Profiles scripts.Carried

	place      scripts.Place
	decodeOnce sync.Once
	decoded    any
}

// Decoded calls decode once for all who share the answer.
func Decoded[T any](a *Answer, decode func() T) T {
	a.decodeOnce.Do(func() { a.decoded = decode() })
	return a.decoded.(T)
}

// Ask sends the read, which returns up to that many rows, with whatever else is waiting on its board.
func (r *Read) Ask(ctx context.Context, rows int) (*Answer, error) {
	queued, err := r.Table.Rules.Board.reads.Add(r, rows)
	if err == nil {
		err = queued.Wait(ctx, link.Unavailable)
	}
	if err != nil {
		return nil, err
	}
	return r.answer, nil
}

// Current returns the current period's table of all players, under the current settings.
func (b *Board) Current(ctx context.Context) (*Table, Header, error) {
	for range MaxRounds {
		r := b.Rules()
		a, err := (&Read{Table: r.Current}).Ask(ctx, 0)
		if err != nil {
			return nil, Header{}, err
		}
		if r.HoldAt(a.Header) {
			return r.Current, a.Header, nil
		}
	}
	return nil, Header{}, ErrContended
}

// tableReads is a batch's reads of one table.
type tableReads struct {
	args    *scripts.Read
	among   *Answer
	answers map[sameRead]*Answer
}

// sameRead keeps profiles from a caller who did not ask for them now, and may later want them afresh.
type sameRead struct {
	question      scripts.Question
	wantsProfiles bool
}

func (t *tableReads) add(r *Read) {
	if table := r.Table; t.args.Listings == nil && !r.SkipsListings && table.hasListings() {
		t.args.Listings = new(table.Rules.Board.Keys.Listings(table.whole()))
	}
	if r.WantsProfiles && t.args.ProfileKey == "" {
		t.args.ProfileKey = r.Table.profileKey()
	}
	same := sameRead{r.Question, r.WantsProfiles}
	if r.Question == nil {
		r.answer, r.Offset, t.args.Players = t.among, len(t.args.Players), append(t.args.Players, r.Players...)
	} else if r.answer = t.answers[same]; r.answer == nil {
		r.answer = &Answer{place: r.Question.AddTo(t.args)}
		t.answers[same] = r.answer
	}
}

func (t *tableReads) answer(head Header, reply scripts.Reply) {
	t.among.Header, t.among.Values = head, reply.List(scripts.PlayersAt)
	t.among.Profiles = t.among.Values.Carried(len(t.args.Players))
	for _, a := range t.answers {
		a.Header, a.Values = head, reply.List(t.args.AnswerAt(a.place))
	}
}

func (b *Board) byTable(reads []*Read) (tables []tableReads) {
	for i, first := range reads {
		if first.answer != nil {
			continue
		}
		t := tableReads{&scripts.Read{State: b.opened.State, Table: first.Table.opened, Scope: first.Table.scope}, &Answer{}, make(map[sameRead]*Answer)}
		for _, r := range reads[i:] {
			if r.Table.ID == first.Table.ID {
				t.add(r)
			}
		}
		tables = append(tables, t)
	}
	return tables
}

// runReads makes one script call for each table that the reads are about, all in one round trip.
func (b *Board) runReads(_ int, reads []*Read) error {
	ctx, tables := context.Background(), b.byTable(reads)
	calls := make([]scripts.Call, len(tables))
	for i, t := range tables {
		calls[i] = b.Rules().variant.Call(t.args)
	}
	replies, err := b.registry.Link.ReadAll(ctx, calls)
	if err != nil {
		return b.goneOr(ctx, err)
	}
	var head Header
	for i, reply := range replies {
		if len(reply) == 0 {
			return b.gone
		}
		var clocksAgree bool
		head, clocksAgree = b.headerOf(reply)
		if head.Total, head.Announced = reply.Int(3), reply.Int64(4); !clocksAgree {
			head.Announced = Endless
		}
		tables[i].answer(head, reply)
	}
	return b.keepUp(head)
}

// headerOf reads the revision, version and time with which a reply starts.
func (b *Board) headerOf(reply scripts.Reply) (_ Header, clocksAgree bool) {
	now, clocksAgree := b.registry.Clock.Trusted(reply.Int64(2))
	return Header{revision: reply.Int64(0), Version: reply.Int64(1), Now: max(reply.Int64(1), now)}, clocksAgree
}

// keepUp reads the rules again if a batch found them stale: once here, rather than by each reader.
func (b *Board) keepUp(head Header) (err error) {
	if !b.Rules().HoldAt(head) {
		_, err = b.refresh(context.Background())
	}
	return err
}
