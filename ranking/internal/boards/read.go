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
func (h Header) Of(t *Table) Snapshot { return Snapshot{t, h.Version, h.Total} }

// Answer is shared by the equal reads of a batch.
type Answer struct {
	Header
	Values scripts.Reply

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

// runReads makes one script call for each table that the reads are about.
func (b *Board) runReads(_ int, reads []*Read) error {
	for i, r := range reads {
		if r.answer == nil {
			if err := b.readTable(r.Table, reads[i:]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *Board) readTable(t *Table, reads []*Read) error {
	args := &scripts.Read{State: b.opened.State, Table: t.opened}
	among, answers := &Answer{}, make(map[scripts.Question]*Answer)
	for _, r := range reads {
		switch {
		case r.Table.ID != t.ID:
		case r.Question == nil:
			r.answer, r.Offset, args.Players = among, len(args.Players), append(args.Players, r.Players...)
		default:
			if r.answer = answers[r.Question]; r.answer == nil {
				r.answer = &Answer{place: r.Question.AddTo(args)}
				answers[r.Question] = r.answer
			}
		}
	}

	ctx, rules := context.Background(), b.Rules()
	reply, err := b.registry.Link.Read(ctx, rules.variant.Call(args))
	if err != nil {
		return b.goneOr(context.Background(), err)
	}
	if len(reply) == 0 {
		return b.gone
	}
	now, clocksAgree := b.registry.Clock.Trusted(reply.Int64(2))
	head := Header{revision: reply.Int64(0), Version: reply.Int64(1), Now: max(reply.Int64(1), now), Total: reply.Int(3), Announced: reply.Int64(4)}
	if !clocksAgree {
		head.Announced = Endless
	}
	among.Header, among.Values = head, reply.List(scripts.PlayersAt)
	for _, a := range answers {
		a.Header, a.Values = head, reply.List(args.AnswerAt(a.place))
	}
	if !rules.HoldAt(head) {
		// Once here, rather than by each reader.
		_, err = b.refresh(ctx)
	}
	return err
}
