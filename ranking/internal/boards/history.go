package boards

import (
	"context"
	"slices"

	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// MaxCatchUpBytes bounds the history that one catch-up reads. It holds 10,000 changes with 1 KiB of metadata each.
const MaxCatchUpBytes = 16 << 20

// Span is consecutive messages of the history, which one call of [Board.Messages] returns.
type Span struct {
	After, UpTo int64
	Bytes       int
}

// Survey measures some of the history, without fetching it: backwards from upTo, until it has passed wanted or come to after.
// It returns the spans in order, and the version from which the history continues, which is upTo if there is none.
func (b *Board) Survey(ctx context.Context, after, wanted, upTo int64) (spans []Span, start int64, err error) {
	reply, err := b.registry.Link.Read(ctx, scripts.For(&scripts.Survey{History: b.opened.History, After: after, Wanted: wanted, UpTo: upTo}))
	if len(reply) == 0 {
		return nil, upTo, err
	}
	for i := len(reply) - 3; i > 0; i -= 3 {
		spans = append(spans, Span{After: reply.Int64(i), UpTo: reply.Int64(i + 1), Bytes: reply.Int(i + 2)})
	}
	return spans, reply.Int64(0), nil
}

// Messages returns the first few of the history that end after one version and up to another.
func (b *Board) Messages(ctx context.Context, after, upTo int64) ([]string, error) {
	reply, err := b.registry.Link.Read(ctx, scripts.For(&scripts.Recall{History: b.opened.History, After: after, UpTo: upTo}))
	return reply.Texts(), err
}

// Tick records the start of the current period, if no write has.
func (b *Board) Tick(ctx context.Context) error {
	_, err := b.writeOnce(ctx, inCurrent(&scripts.Tick{}))
	return err
}

// ForgetIfNamed looks through some of the history, after one version and up to another, and drops all
// of it if it names the player. It returns the version to go on after, or 0 if there is no need.
func (b *Board) ForgetIfNamed(ctx context.Context, playerID string, after, upTo int64) (int64, error) {
	reply, err := b.registry.Link.Read(ctx, scripts.For(&scripts.Search{History: b.opened.History, Player: playerID, After: after, UpTo: upTo}))
	if message := reply.Text(1); message == "" || !b.names(message, playerID) {
		return reply.Int64(0), err
	}
	_, err = b.writeOnce(ctx, inCurrent(&scripts.Forget{}))
	return 0, err
}

// names tells the player from another whose id ends in theirs. A message that does not parse may name anyone.
func (b *Board) names(message, playerID string) bool {
	parsed, err := records.ParseMessage(b.Rules().Codec, message)
	return err != nil || slices.ContainsFunc(parsed, func(r records.Record) bool { return r.PlayerID == playerID })
}
