package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

const (
	// friendPool is how many players are listed and score. Each list has half of them.
	friendPool = 2000
	friendRate = 50

	friendVariables = `($board: String!, $players: [ID!]!) `
)

// friendList follows the best among some players.
type friendList struct {
	variables string

	mu   sync.Mutex
	rows []row
}

func newFriendList(random *rand.Rand, pool int) *friendList {
	var ids []string
	for _, player := range random.Perm(pool)[:pool/2] {
		ids = append(ids, playerID(player))
	}
	list, _ := json.Marshal(ids) // strings cannot fail
	return &friendList{variables: `,"players":` + string(list)}
}

func (f *friendList) subscription(first int) subscription {
	query := fmt.Sprintf(`subscription%s{ entriesChanged(leaderboard: $board, first: %d, playerIds: $players) { nodes %s } }`, friendVariables, first, rowFields)
	return subscription{operation(query, f.variables), func(message []byte) error {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.rows = appendRows(f.rows[:0], message)
		return nil
	}}
}

// awaitTruth returns once the last message equals a fresh query.
func (f *friendList) awaitTruth(ctx context.Context, server process, first int) error {
	const query = `query` + friendVariables + `{ leaderboard(name: $board) { among(playerIds: $players) { nodes ` + rowFields + ` } } }`
	body, err := server.call(ctx, graphQL(serverKey, query, f.variables))
	truth := appendRows(nil, body)
	truth = truth[:min(first, len(truth))]
	for deadline := time.Now().Add(patience); err == nil; err = sleep(ctx, settle) {
		f.mu.Lock()
		got := slices.Clone(f.rows)
		f.mu.Unlock()
		if slices.Equal(got, truth) {
			break
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("wrong answer, a list was left with %+v where a query gives %+v", got, truth)
		}
	}
	return err
}

// bystander is another subscriber to the board. A version is Redis's time, and Redis is on this machine.
func bystander(delays chan<- time.Duration) subscription {
	const query = `subscription($board: String!) { rankChanged(leaderboard: $board) { version } }`
	isSync := true
	return subscription{operation(query, ""), func(message []byte) error {
		version := number(message, []byte(`"version":`))
		if version < 0 {
			return fmt.Errorf("wrong answer, no version: %.300s", message)
		}
		if !isSync {
			delays <- time.Since(time.UnixMicro(int64(version)))
		}
		isSync = false
		return nil
	}}
}

// friends measures what long lists of friends cost Redis, and the board's other subscribers.
func (b *bench) friends(ctx context.Context) error {
	title := fmt.Sprintf("The best %d of %d lists of friends, under %d of their scores a second", b.FriendRows, b.FriendLists, friendRate)
	_, err := b.compare(title, sidesOf(func(s *system) (sample, error) { return b.watchFriends(ctx, s) }, b.tiebreak, b.baseline)...)
	return err
}

func (b *bench) watchFriends(ctx context.Context, s *system) (measured sample, err error) {
	if err := s.restartServer(ctx); err != nil {
		return nil, err
	}
	pool := s.among(0, min(s.players, friendPool))
	scores := b.pacedScores(pool)
	scores.rate = friendRate

	arrived := make(chan time.Duration, int(b.Duration.Seconds()*friendRate)+1)
	subscriptions, lists := []subscription{bystander(arrived)}, make([]*friendList, b.FriendLists)
	random := rand.New(rand.NewPCG(1, 1))
	for i := range lists {
		lists[i] = newFriendList(random, pool.players)
		subscriptions = append(subscriptions, lists[i].subscription(b.FriendRows))
	}

	_, residentEmpty := s.server.usage()
	err = withSockets(ctx, s.server.addr, subscriptions, func(ctx context.Context) error {
		serverBefore, _ := s.server.usage()
		redisBefore, start := s.redisCPU(ctx), time.Now()
		_, rate, err := scores.run(ctx)
		if err != nil {
			return err
		}
		redis, percent := s.redisCPU(ctx), 100/time.Since(start).Seconds()
		server, resident := s.server.usage()
		for _, list := range lists {
			if err := list.awaitTruth(ctx, s.server, b.FriendRows); err != nil {
				return err
			}
		}
		delays, err := delaysOf(ctx, arrived)
		if err != nil {
			return err
		}
		measured = sample{
			{"Redis busy %", (redis - redisBefore) * percent},
			{"server busy %", (server - serverBefore) * percent},
			{"others' p50 ms", percentile(delays, 50)},
			{"others' p99 ms", percentile(delays, 99)},
			{"scores/s", rate},
			{"KB/list", (resident - residentEmpty) / 1e3 / float64(len(lists))},
		}
		return nil
	})
	return measured, err
}

// delaysOf takes at least one, and then all that come within a moment of each other.
func delaysOf(ctx context.Context, arrived <-chan time.Duration) (delays []time.Duration, err error) {
	for wait := patience; ; wait = settle {
		select {
		case delay := <-arrived:
			delays = append(delays, delay)
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(wait):
			if len(delays) == 0 {
				return nil, errors.New("no change reached the other subscriber")
			}
			return delays, nil
		}
	}
}
