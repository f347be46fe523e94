package main

import (
	"context"
	"encoding/json"
	"fmt"
)

const (
	fewRuns   = 10
	keepsRuns = "keepRuns: true"
)

// runs compares a score for a player with many runs with one for players with few, on one board.
// Every score adds a run, so the small side is spread over many players, and takes new ones in each round.
func (b *bench) runs(ctx context.Context) error {
	const veteran = 0
	many, pool := b.TablePlayers, b.TablePlayers/fewRuns
	f := fixture{name: board, settings: keepsRuns, players: 1 + b.Rounds*pool, runs: fewRuns}
	s, err := b.startOwn(ctx, f)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.submitAll(ctx, f, scoresOf(1, many-fewRuns)); err != nil {
		return err
	}
	if _, err := s.checkRuns(ctx, board, veteran, many); err != nil {
		return err
	}

	next := veteran + 1
	few := func() (sample, error) {
		first := next
		next += pool
		if _, err := s.checkRuns(ctx, board, first, fewRuns); err != nil {
			return nil, err
		}
		return b.throughput(ctx, s.among(first, pool), submit.tiebreak)
	}
	if _, err := b.compare("A score for a player who has runs",
		b.throughputSide(ctx, fmt.Sprint(many, " runs"), s.only(veteran), submit.tiebreak),
		side{fmt.Sprint(fewRuns, " runs"), few}); err != nil {
		return err
	}
	kept, err := s.countedRuns(ctx, board, veteran)
	if err != nil {
		return err
	}
	if len(kept) <= many {
		return fmt.Errorf("wrong answer, %d runs after more scores than %d", len(kept), many)
	}
	return s.checkScore(ctx, board, veteran, kept[0].Score)
}

// keepRuns compares a score on a board that keeps runs with one on a plain board.
func (b *bench) keepRuns(ctx context.Context) error {
	s, err := b.startOwn(ctx,
		fixture{name: "runs", settings: keepsRuns, players: b.TablePlayers},
		fixture{name: "plain", players: b.TablePlayers})
	if err != nil {
		return err
	}
	defer s.close()
	if _, err := s.checkRuns(ctx, "runs", 0, 1); err != nil {
		return err
	}
	_, err = b.compare("A score that is kept as a run",
		b.throughputSide(ctx, "Keeps runs", s, submitTo("runs", entryField, 1)),
		b.throughputSide(ctx, "Plain board", s, submitTo("plain", entryField, 1)))
	return err
}

type keptRun struct {
	ID    string
	Score int
}

// countedRuns returns all of a player's, the last to arrive first.
func (s *system) countedRuns(ctx context.Context, name string, player int) (runs []keptRun, _ error) {
	for after := "null"; ; {
		body, err := s.server.call(ctx, boardQuery(name, fmt.Sprintf(
			`runs(playerId: %q, status: COUNTED, first: 1000, after: %s) { nodes { id score } pageInfo { hasNextPage endCursor } }`,
			playerID(player), after)))
		if err != nil {
			return nil, err
		}
		var answer struct {
			Data struct{ Leaderboard struct{ Runs runPage } }
		}
		if err := json.Unmarshal(body, &answer); err != nil {
			return nil, err
		}
		page := answer.Data.Leaderboard.Runs
		if runs = append(runs, page.Nodes...); !page.PageInfo.HasNextPage {
			return runs, nil
		}
		after = fmt.Sprintf("%q", page.PageInfo.EndCursor)
	}
}

type runPage struct {
	Nodes    []keptRun
	PageInfo struct {
		HasNextPage bool
		EndCursor   string
	}
}

// checkRuns wants the player to have that many counted runs, so that a workload has the size that it names.
func (s *system) checkRuns(ctx context.Context, name string, player, count int) ([]keptRun, error) {
	runs, err := s.countedRuns(ctx, name, player)
	if err == nil && len(runs) != count {
		return nil, fmt.Errorf("wrong answer, %s has %d runs instead of %d", playerID(player), len(runs), count)
	}
	return runs, err
}

func (s *system) checkScore(ctx context.Context, name string, player, score int) error {
	body, err := s.server.call(ctx, boardQuery(name, fmt.Sprintf("entry(playerId: %q) { score }", playerID(player))))
	if err == nil && number(body, scoreKey) != score {
		return fmt.Errorf("wrong answer, not the score %d on %s: %.300s", score, name, body)
	}
	return err
}
