// Package demo creates sample boards and keeps simulated players scoring on them.
package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

const turnInterval = 150 * time.Millisecond

// mark is the metadata of every sample board. The demo writes to no board without it.
var mark = json.RawMessage(`{"demo":true}`)

func requireMark(settings *ranking.Settings) error {
	if !bytes.Equal(settings.Metadata, mark) {
		return ranking.Errorf(ranking.AlreadyExists,
			"a board named %q exists and is not a sample; give the demo its own --data-dir or --key-prefix", settings.Name)
	}
	return nil
}

// Seed creates the sample boards and fills those that are empty, the same way every time.
// Boards, scores and names from an earlier run stay as they are.
func Seed(ctx context.Context, s *store.Store) error {
	// Checked before the first write, so that a clash leaves real data alone.
	for _, game := range games {
		table, err := s.Table(ctx, game.settings.Name)
		if err == nil {
			err = requireMark(table.Settings)
		}
		if err != nil && ranking.CodeOf(err) != ranking.NotFound {
			return fmt.Errorf("demo: %w", err)
		}
	}
	// All are created first, as a follower takes only the scores that come after it.
	for _, step := range []func(*game, context.Context, *store.Store) error{(*game).create, (*game).fill} {
		for _, game := range games {
			if err := step(game, ctx, s); err != nil {
				return fmt.Errorf("demo: board %s: %w", game.settings.Name, err)
			}
		}
	}
	if err := nameProfiles(ctx, s); err != nil {
		return fmt.Errorf("demo: %w", err)
	}
	return nil
}

// Play submits scores to the boards that [Seed] made, until ctx ends.
func Play(ctx context.Context, s *store.Store, logger *slog.Logger) {
	random := rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64()))
	ticker := time.NewTicker(turnInterval)
	defer ticker.Stop()
	for turn := 0; ; turn++ {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		game := rota[turn%len(rota)]
		// Visitors ban players and delete boards, so a refusal is no news.
		if err := game.takeTurn(ctx, s, random); err != nil {
			logger.Debug("demo score refused", "board", game.settings.Name, "error", err)
		}
	}
}

func (g *game) create(ctx context.Context, s *store.Store) error {
	switch table, err := s.Table(ctx, g.settings.Name); {
	case ranking.CodeOf(err) == ranking.NotFound:
		settings := g.settings
		settings.Metadata = mark
		_, err = s.Create(ctx, settings)
		return err
	case err == nil && len(table.Settings.Segments) == 0 && len(g.settings.Segments) > 0:
		return g.addSegments(ctx, s)
	default:
		return err
	}
}

func (g *game) fill(ctx context.Context, s *store.Store) error {
	table, err := s.Table(ctx, g.settings.Name)
	if err != nil || table.Total > 0 {
		return err
	}
	random := rand.New(rand.NewPCG(1, uint64(g.players)))
	submissions := make([]store.Submission, g.players)
	for i, player := range roster[:g.players] {
		submissions[i] = g.submission(player, g.attempt(player, random))
	}
	for _, outcome := range s.SubmitAll(ctx, submissions) {
		if stopsSeeding(outcome.Err) {
			return outcome.Err
		}
	}
	return nil
}

// stopsSeeding is false of refusals: a visitor's ban or closing time must not keep the server from starting again.
func stopsSeeding(err error) bool {
	code := ranking.CodeOf(err)
	return code == ranking.Unavailable || code == ranking.Internal
}

func (g *game) takeTurn(ctx context.Context, s *store.Store, random *rand.Rand) error {
	player := roster[random.IntN(g.players)]
	submission := g.submission(player, g.attempt(player, random))
	if g.settings.Aggregation == ranking.Best {
		position := nextClimber(g.players, random)
		entry, err := entryAt(ctx, s, g.settings.Name, position)
		if err != nil {
			return err
		}
		if climber, isSimulated := playerOf(entry); isSimulated {
			best, err := entry.Score.Units(0)
			if err != nil {
				return err
			}
			submission = g.submission(climber, columns(best+climb(position, random)))
		}
	}
	_, err := s.Submit(ctx, submission)
	return err
}

func (g *game) submission(p player, columns []ranking.Score) store.Submission {
	return store.Submission{
		Board: g.settings.Name, PlayerID: p.id, Score: columns[0], Tiebreakers: columns[1:], Segments: g.segmentsOf(p), Allow: requireMark,
	}
}

// entryAt returns nil past the end of the board.
func entryAt(ctx context.Context, s *store.Store, board string, position int) (*store.Entry, error) {
	table, err := s.Table(ctx, board)
	if err != nil {
		return nil, err
	}
	page, err := table.Entries(ctx, store.Range{First: new(1), Offset: &position})
	if err != nil || len(page.Entries) == 0 {
		return nil, err
	}
	return page.Entries[0], nil
}
