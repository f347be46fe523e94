package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

const (
	// tablePlayersPerBoard makes 20,000 boards of the default --table-players.
	tablePlayersPerBoard = 5
	leaver, stayer       = 0, 1
)

// eraseFromBoards measures how long Redis is blocked when a player who is on every one of many boards is erased.
func (b *bench) eraseFromBoards(ctx context.Context) error {
	names := make([]string, b.TablePlayers/tablePlayersPerBoard)
	for i := range names {
		names[i] = fmt.Sprint("level-", i)
	}
	s, err := b.startOwn(ctx, fixture{name: names[0]})
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.createQuietly(ctx, names[1:]); err != nil {
		return err
	}
	if err := s.enterAll(ctx, names); err != nil {
		return err
	}
	// A server that has met none of the boards asks the most of Redis.
	if err := s.restartServer(ctx); err != nil {
		return err
	}
	return b.runOnce(fmt.Sprintf("A player on %d boards", len(names)), side{"Is erased", func() (sample, error) {
		measured, err := s.blocking(ctx, func(ctx context.Context) error {
			erase := fmt.Sprintf(`mutation { erasePlayer(playerId: %q) { totalCount: entriesRemoved } }`, playerID(leaver))
			return s.checkCount(ctx, post(adminKey, fmt.Sprintf(`{"query":%q}`, erase)), len(names))
		})
		if err != nil {
			return nil, err
		}
		return measured, s.checkOnlyStayer(ctx, len(names))
	}})
}

// createQuietly goes through the library, since the server would log an audit line for each board.
func (s *system) createQuietly(ctx context.Context, names []string) error {
	boards, err := store.New(s.client, store.Config{Prefix: board})
	if err != nil {
		return err
	}
	defer boards.Close()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	for _, name := range names {
		group.Go(func() error {
			_, err := boards.Create(ctx, ranking.Settings{Name: name})
			return err
		})
	}
	return group.Wait()
}

// enterAll puts both players on each board.
func (s *system) enterAll(ctx context.Context, names []string) error {
	for chunk := range slices.Chunk(names, listSize) {
		var inputs []string
		var rows []row
		for _, name := range chunk {
			for _, player := range []int{leaver, stayer} {
				inputs, rows = append(inputs, scoreInput(name, "p"+playerHole, scoreHole, "")), append(rows, row{player: player, score: 1})
			}
		}
		if _, err := s.server.callWith(ctx, submitInputs(inputs), rows); err != nil {
			return err
		}
	}
	return nil
}

// checkOnlyStayer reads every board, and wants that many, each with no other entry.
func (s *system) checkOnlyStayer(ctx context.Context, want int) error {
	const query = `query($after: String) { leaderboards(first: 100, after: $after) {
		nodes { entries(first: 2) { nodes { playerId } } } pageInfo { hasNextPage endCursor } } }`
	var answer struct {
		Data struct {
			Leaderboards struct {
				PageInfo struct {
					HasNextPage bool
					EndCursor   json.RawMessage
				}
			}
		}
	}
	page, entries := &answer.Data.Leaderboards.PageInfo, 0
	for page.HasNextPage, page.EndCursor = true, []byte("null"); page.HasNextPage; {
		body, err := s.server.call(ctx, post(adminKey, fmt.Sprintf(`{"query":%q,"variables":{"after":%s}}`, query, page.EndCursor)))
		if err != nil {
			return err
		}
		rows := appendRows(nil, body)
		if slices.ContainsFunc(rows, func(r row) bool { return r.player != stayer }) {
			return fmt.Errorf("wrong answer, the erased player is on a board: %.300s", body)
		}
		entries += len(rows)
		if err := json.Unmarshal(body, &answer); err != nil {
			return err
		}
	}
	if entries != want {
		return fmt.Errorf("the other player is on %d boards, not %d", entries, want)
	}
	return nil
}
