package boards

import (
	"context"

	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// rowsPerLookup is about what one costs Redis.
const rowsPerLookup = 5

// lookup asks which of a period's tables a player is in.
type lookup struct {
	rules    *Rules
	question scripts.Whereabouts

	head   Header
	answer scripts.Reply
}

// lookUp sends the question with whatever others are waiting on the board.
func (t *Table) lookUp(ctx context.Context, playerID string, isForSeat bool) (scripts.Reply, Header, error) {
	l := &lookup{rules: t.Rules, question: scripts.Whereabouts{Period: t.whole().String(), Player: playerID, IsForSeat: isForSeat}}
	queued, err := t.Rules.Board.lookups.Add(l, rowsPerLookup)
	if err == nil {
		err = queued.Wait(ctx, link.Unavailable)
	}
	if err != nil {
		return nil, Header{}, err
	}
	return l.answer, l.head, nil
}

func (b *Board) runLookups(_ int, lookups []*lookup) error {
	layout := lookups[0].rules.layout // these two parts of it never change
	args := &scripts.Lookup{State: b.opened.State, Nothing: b.Keys.Nothing(), Base: b.Keys.Base, Values: layout.Values, League: layout.League}
	for _, l := range lookups {
		args.Questions = append(args.Questions, l.question)
	}
	reply, err := b.registry.Link.Read(context.Background(), scripts.For(args))
	if err != nil {
		return err
	}
	if len(reply) == 0 {
		return b.gone
	}
	head, _ := b.headerOf(reply)
	for i, l := range lookups {
		l.head, l.answer = head, reply.List(3).List(i)
	}
	return b.keepUp(head)
}
