package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

const fillSize = 1000

// fixture is a board that a workload needs.
type fixture struct {
	name     string
	settings string // more fields of CreateLeaderboardInput
	players  int
	runs     int                             // scores for each player, if more than one
	values   func(player int) []segmentValue // may be nil
	inOrder  bool                            // slower, but gives league seats in the order of the ids
}

type segmentValue struct{ segment, value string }

// firstScores gives every system the same board.
func firstScores(players int) []row { return scoresOf(players, players) }

// scoresOf deals count scores to the players in turn.
func scoresOf(players, count int) []row {
	random := rand.New(rand.NewPCG(1, 1))
	rows := make([]row, count)
	for i := range rows {
		rows[i] = row{player: i % players, score: random.IntN(scoreRange)}
	}
	return rows
}

// fill goes through the public API. It creates all the boards first, since a follower takes only later scores.
// A board of the right size, from an earlier run, is kept.
func (s *system) fill(ctx context.Context, boards ...fixture) error {
	var empty []fixture
	for _, f := range boards {
		created, err := s.server.call(ctx, post(adminKey, operationOn(f.name, `mutation($board: String!) {
			createLeaderboard(input: {name: $board, aggregation: LATEST `+f.settings+`}) { totalCount } }`, "")))
		if err != nil {
			return err
		}
		if number(created, totalCountKey) == f.players {
			continue
		}
		if err := s.reset(ctx, f.name); err != nil {
			return err
		}
		empty = append(empty, f)
	}
	for _, f := range empty {
		if err := s.submitAll(ctx, f, scoresOf(f.players, f.players*max(f.runs, 1))); err != nil {
			return err
		}
	}
	return nil
}

func (s *system) reset(ctx context.Context, name string) error {
	_, err := s.server.call(ctx, post(adminKey, operationOn(name, `mutation($board: String!) { resetLeaderboard(name: $board) { name } }`, "")))
	return err
}

func (s *system) submitAll(ctx context.Context, f fixture, scores []row) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(3)
	if f.inOrder {
		group.SetLimit(1)
	}
	for rows := range slices.Chunk(scores, fillSize) {
		group.Go(func() error {
			inputs := make([]string, len(rows))
			for i, r := range rows {
				inputs[i] = scoreInput(f.name, "p"+playerHole, scoreHole, f.segmentsOf(r.player))
			}
			_, err := s.server.callWith(ctx, submitInputs(inputs), rows)
			return err
		})
	}
	return group.Wait()
}

func (f fixture) segmentsOf(player int) string {
	if f.values == nil {
		return ""
	}
	var values []string
	for _, v := range f.values(player) {
		values = append(values, fmt.Sprintf(`{"name":%q,"value":%q}`, v.segment, v.value))
	}
	return `,"segments":[` + strings.Join(values, ",") + `]`
}

var totalCountKey = []byte(`"totalCount":`)

// checkCount wants the query's first totalCount to be count, so that a workload has the size that it names.
func (s *system) checkCount(ctx context.Context, query string, count int) error {
	body, err := s.server.call(ctx, query)
	if err == nil && number(body, totalCountKey) != count {
		return fmt.Errorf("wrong answer, not %d entries: %.300s", count, body)
	}
	return err
}
