package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

// settle is well over the subscription's throttle, so a message that is still due arrives within it unless it is queued.
const settle = 300 * time.Millisecond

const submitP99 = "submit p99 ms"

// watcher follows one player's standing.
type watcher struct {
	player int

	mu      sync.Mutex
	checker checker
	// arrivals are the times of its messages.
	arrivals []time.Time
}

func (w *watcher) subscription() subscription {
	const query = `subscription($board: String!, $player: ID!) { playerRankChanged(leaderboard: $board, playerId: $player) { entry ` + rowFields + ` } }`
	inputs := []row{{player: w.player}}
	return subscription{operation(query, fmt.Sprintf(`,"player":%q`, playerID(w.player))), func(message []byte) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.arrivals = append(w.arrivals, time.Now())
		return w.checker.check(message, request{rows: 1}, inputs)
	}}
}

// last returns the latest standing received, and when each so far arrived.
func (w *watcher) last() (row, []time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.checker.rows) == 0 {
		return row{}, w.arrivals
	}
	return w.checker.rows[0], w.arrivals
}

// watchers compares the same writes with many watchers and with none. A tenth as many show how Redis's work grows.
func (b *bench) watchers(ctx context.Context) error {
	title := fmt.Sprintf("A socket for each player's rank, under %d scores a second", b.WriteRate)
	if b.baseline != nil {
		return b.againstPeer(title, func(s *system) (sample, error) { return b.watch(ctx, s, b.Sockets) })
	}
	watching := func(count int) side {
		return side{fmt.Sprint(count, " watchers"), func() (sample, error) {
			measured, err := b.watch(ctx, b.tiebreak, count)
			return measured.headedBy(submitP99), err
		}}
	}
	if _, err := b.compare(title, watching(b.Sockets), watching(0)); err != nil {
		return err
	}
	return b.runOnce("The same with fewer watchers", watching(max(b.Sockets/10, 1)))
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
		// Scanning the stacks of its own sockets would stall the load, and count as the server's latency.
		defer debug.SetGCPercent(debug.SetGCPercent(1000))
		_, residentIdle := s.server.usage()
		commandsBefore := s.info(ctx, "Stats", "total_commands_processed")
		cpuBefore, _ := s.server.usage()
		start := time.Now()
		latencies, rate, err := b.pacedScores(s).run(ctx)
		if err != nil {
			return err
		}
		end := time.Now()
		cpu, _ := s.server.usage()
		if err := sleep(ctx, settle); err != nil {
			return err
		}
		commands := s.info(ctx, "Stats", "total_commands_processed") - commandsBefore
		if err := awaitTruth(ctx, s.server, watchers); err != nil {
			return err
		}
		measured = slices.Concat(sample{
			{"Redis commands/score", commands / float64(len(latencies))},
			{"scores/s", rate},
			{submitP99, percentile(latencies, 99)},
			{"p50 ms", percentile(latencies, 50)},
			{"server cores", (cpu - cpuBefore) / end.Sub(start).Seconds()},
		}, freshness(watchers, start, end), sample{
			{"KB/idle socket", (residentIdle - residentEmpty) / 1e3 / float64(count)},
		})
		return nil
	})
	return measured, err
}

// freshness describes the messages that the writes from start to end caused, once all have arrived.
func freshness(watchers []*watcher, start, end time.Time) sample {
	var gaps []time.Duration
	during, last := 0, end
	for _, w := range watchers {
		_, arrivals := w.last()
		previous := start
		for _, at := range arrivals[1:] {
			if at.Before(end) {
				during++
			} else if at.After(last) {
				last = at
			}
			gaps, previous = append(gaps, at.Sub(previous)), at
		}
	}
	gap, lag := math.NaN(), math.NaN()
	if len(gaps) > 0 {
		gap, lag = percentile(gaps, 99), last.Sub(end).Seconds()*1000
	}
	return sample{{"messages/s", float64(during) / end.Sub(start).Seconds()}, {"gap p99 ms", gap}, {"last value ms", lag}}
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
