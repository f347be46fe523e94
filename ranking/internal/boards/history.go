package boards

import (
	"context"
	"slices"

	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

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
