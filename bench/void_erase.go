package main

import (
	"context"
	"fmt"
)

// voidAndErase measures how long Redis is blocked by the two calls that go through all of a player's runs.
func (b *bench) voidAndErase(ctx context.Context) error {
	source := fixture{name: board, settings: keepsRuns, players: 1, runs: b.TablePlayers}
	var sides []side
	for _, c := range []struct {
		suffix    string
		followers []fixture
	}{{"", nil}, {", two followers", followersOf(board)}} {
		family := append([]fixture{source}, c.followers...)
		s, err := b.startOwn(ctx, family...)
		if err != nil {
			return err
		}
		defer s.close()
		sides = append(sides,
			side{"Void" + c.suffix, func() (sample, error) { return s.voidLastRun(ctx, family) }},
			side{"Erase" + c.suffix, func() (sample, error) { return s.eraseOnlyPlayer(ctx, family) }})
	}
	return b.runOnce(fmt.Sprintf("A player with %d runs", source.runs), sides...)
}

// voidLastRun wants the run before it to stand again, on the source, which comes first, and on its followers.
func (s *system) voidLastRun(ctx context.Context, family []fixture) (sample, error) {
	runs, err := s.checkRuns(ctx, family[0].name, 0, family[0].runs)
	if err != nil {
		return nil, err
	}
	measured, err := s.blockingMutation(ctx,
		fmt.Sprintf(`judgeRun(leaderboard: %q, runId: %q, status: VOID) { status }`, family[0].name, runs[0].ID))
	if err != nil {
		return nil, err
	}
	for _, f := range family {
		if err := s.checkScore(ctx, f.name, 0, runs[1].Score); err != nil {
			return nil, err
		}
	}
	return measured, nil
}

// eraseOnlyPlayer wants no entry and no run to be left.
func (s *system) eraseOnlyPlayer(ctx context.Context, family []fixture) (sample, error) {
	measured, err := s.blockingMutation(ctx, fmt.Sprintf(`erasePlayer(playerId: %q) { entriesRemoved }`, playerID(0)))
	if err != nil {
		return nil, err
	}
	for _, f := range family {
		if err := s.checkCount(ctx, boardQuery(f.name, "totalCount"), 0); err != nil {
			return nil, err
		}
	}
	_, err = s.checkRuns(ctx, family[0].name, 0, 0)
	return measured, err
}

func (s *system) blockingMutation(ctx context.Context, field string) (sample, error) {
	return s.blocking(ctx, func(ctx context.Context) error {
		_, err := s.server.call(ctx, post(adminKey, fmt.Sprintf(`{"query":%q}`, "mutation { "+field+" }")))
		return err
	})
}
