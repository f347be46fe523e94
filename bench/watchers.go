package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"
)

// settle is well over the subscription's throttle, so a message that is still due arrives within it.
const settle = 300 * time.Millisecond

// watcher follows one player's standing.
type watcher struct {
	player int

	mu       sync.Mutex
	checker  checker
	messages int
}

func (w *watcher) subscription() subscription {
	const query = `subscription($board: String!, $player: ID!) { playerRankChanged(leaderboard: $board, playerId: $player) { entry ` + rowFields + ` } }`
	inputs := []row{{player: w.player}}
	return subscription{operation(query, fmt.Sprintf(`,"player":%q`, playerID(w.player))), func(message []byte) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.messages++
		return w.checker.check(message, request{rows: 1}, inputs)
	}}
}

// last returns the latest standing received, and the number of messages so far.
func (w *watcher) last() (row, int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.checker.rows) == 0 {
		return row{}, w.messages
	}
	return w.checker.rows[0], w.messages
}

// watchers compares Redis's work under the same writes with many watchers and with a tenth as many.
func (b *bench) watchers(ctx context.Context) error {
	title := fmt.Sprintf("A socket for each player's rank, under %d scores a second", b.WriteRate)
	if b.baseline != nil {
		return b.againstPeer(title, func(s *system) (sample, error) { return b.watch(ctx, s, b.Sockets) })
	}
	var sides []side
	for _, count := range []int{b.Sockets, max(b.Sockets/10, 1)} {
		sides = append(sides, side{fmt.Sprint(count, " watchers"), func() (sample, error) { return b.watch(ctx, b.tiebreak, count) }})
	}
	_, err := b.compare(title, sides...)
	return err
}

func (b *bench) watch(ctx context.Context, s *system, count int) (measured sample, err error) {
	if err := s.restartServer(ctx); err != nil {
		return nil, err
	}
	watchers, subscriptions := make([]*watcher, count), make([]subscription, count)
	for i := range watchers {
		watchers[i] = &watcher{player: i * s.players / count}
		subscriptions[i] = watchers[i].subscription()
	}

	_, residentEmpty := s.server.usage()
	err = withSockets(ctx, s.server.addr, subscriptions, func(ctx context.Context) error {
		_, residentIdle := s.server.usage()
		commandsBefore := s.info(ctx, "Stats", "total_commands_processed")
		latencies, rate, err := b.pacedScores(s).run(ctx)
		if err != nil {
			return err
		}
		if err := sleep(ctx, settle); err != nil {
			return err
		}
		commands := s.info(ctx, "Stats", "total_commands_processed") - commandsBefore
		if err := awaitTruth(ctx, s.server, watchers); err != nil {
			return err
		}
		updates := 0
		for _, w := range watchers {
			_, messages := w.last()
			updates += messages - 1
		}
		measured = sample{
			{"Redis commands/score", commands / float64(len(latencies))},
			{"scores/s", rate},
			{"submit p99 ms", percentile(latencies, 99)},
			{"messages/s", float64(updates) / b.Duration.Seconds()},
			{"KB/idle socket", (residentIdle - residentEmpty) / 1e3 / float64(count)},
		}
		return nil
	})
	return measured, err
}

// awaitTruth returns once every watcher's last message equals a fresh query, and still does a moment later.
func awaitTruth(ctx context.Context, server process, watchers []*watcher) error {
	truth, err := standings(ctx, server, watchers)
	if err != nil {
		return err
	}
	for deadline := time.Now().Add(patience); checkWatchers(watchers, truth) != nil && time.Now().Before(deadline); {
		if err := sleep(ctx, settle); err != nil {
			return err
		}
	}
	if err := sleep(ctx, settle); err != nil {
		return err
	}
	return checkWatchers(watchers, truth)
}

func checkWatchers(watchers []*watcher, truth map[int]row) error {
	for _, w := range watchers {
		if got, _ := w.last(); got != truth[w.player] {
			return fmt.Errorf("wrong answer, a watcher was left with %+v where a query gives %+v", got, truth[w.player])
		}
	}
	return nil
}

func standings(ctx context.Context, server process, watchers []*watcher) (map[int]row, error) {
	const query = `query($board: String!, $players: [ID!]!) { leaderboard(name: $board) { among(playerIds: $players) { nodes ` + rowFields + ` } } }`
	truth := map[int]row{}
	for chunk := range slices.Chunk(watchers, fillSize) {
		var ids []string
		for _, w := range chunk {
			ids = append(ids, playerID(w.player))
		}
		list, _ := json.Marshal(ids) // strings cannot fail
		body, err := server.call(ctx, graphQL(serverKey, query, `,"players":`+string(list)))
		if err != nil {
			return nil, err
		}
		for _, r := range appendRows(nil, body) {
			truth[r.player] = r
		}
	}
	return truth, nil
}
