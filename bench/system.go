package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"math"
	mathrand "math/rand/v2"
	"os"
	"slices"
	"strconv"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"
)

const (
	board    = "tiebreak-bench"
	fillSize = 1000
)

var adminKey, serverKey = rand.Text() + rand.Text(), rand.Text() + rand.Text()

// system is one side of a comparison: a server, and the Redis that holds its filled board.
type system struct {
	name    string
	binary  string // empty unless the server is a Tiebreak
	players int
	server  process
	redis   process
	client  *redis.Client
	request func(workload) request
}

// openSystem connects to the Redis at addr, or starts one if addr is empty.
func openSystem(ctx context.Context, name, addr string, players int) (s *system, err error) {
	s = &system{name: name, players: players, redis: process{addr: addr}}
	if addr == "" {
		if s.redis, err = startRedis(ctx); err != nil {
			return nil, err
		}
	}
	s.client = redis.NewClient(&redis.Options{Addr: s.redis.addr, ReadTimeout: patience})
	return s, nil
}

// filledBy runs fill, and closes the system if that fails.
func (s *system) filledBy(ctx context.Context, fill func(context.Context) error) (*system, error) {
	log.Printf("filling %s with %d players", s.name, s.players)
	if err := fill(ctx); err != nil {
		s.close()
		return nil, fmt.Errorf("filling %s: %w", s.name, err)
	}
	return s, nil
}

func (s *system) close() {
	s.server.close()
	_ = s.client.Close()
	s.redis.close()
}

// info returns a number from Redis's INFO, or NaN if Redis does not give it.
func (s *system) info(ctx context.Context, section, field string) float64 {
	value, err := strconv.ParseFloat(s.client.InfoMap(ctx, section).Item(section, field), 64)
	if err != nil {
		return math.NaN()
	}
	return value
}

// redisCPU returns the CPU seconds that Redis has used so far.
func (s *system) redisCPU(ctx context.Context) float64 {
	return s.info(ctx, "CPU", "used_cpu_user") + s.info(ctx, "CPU", "used_cpu_sys")
}

func startTiebreak(ctx context.Context, name, binary, redisAddr string, players int) (*system, error) {
	s, err := openSystem(ctx, name, redisAddr, players)
	if err != nil {
		return nil, err
	}
	s.binary, s.request = binary, func(w workload) request { return w.tiebreak }
	return s.filledBy(ctx, func(ctx context.Context) error {
		if err := s.restartServer(ctx); err != nil {
			return err
		}
		return s.fillBoard(ctx)
	})
}

// restartServer gives the system a new Tiebreak process, whose memory owes nothing to earlier workloads.
func (s *system) restartServer(ctx context.Context) (err error) {
	s.server.close()
	s.server, err = start(ctx, serverReady, os.Stderr, s.binary, "--listen", "127.0.0.1:0", "--redis-url", "redis://"+s.redis.addr,
		"--key-prefix", board, "--admin-key", adminKey, "--server-key", serverKey)
	if err == nil {
		log.Printf("%s is process %d at http://%s", s.name, s.server.pid, s.server.addr)
	}
	return err
}

func (b *bench) attachPodium(ctx context.Context) (*system, error) {
	s, err := openSystem(ctx, "Podium", b.PodiumRedis, b.Players)
	if err != nil {
		return nil, err
	}
	s.server = process{pid: b.PodiumPID, addr: b.PodiumURL.Host}
	s.request = func(w workload) request { return w.podium }
	return s.filledBy(ctx, s.fillSortedSet)
}

func (b *bench) startBareRedis(ctx context.Context) (*system, error) {
	s, err := openSystem(ctx, "Bare Redis", "", b.Players)
	if err != nil {
		return nil, err
	}
	s.server = process{addr: s.redis.addr}
	return s.filledBy(ctx, s.fillSortedSet)
}

// firstScores gives every system the same board.
func firstScores(players int) []row {
	random := mathrand.New(mathrand.NewPCG(1, 1))
	rows := make([]row, players)
	for player := range rows {
		rows[player] = row{player: player, score: random.IntN(scoreRange)}
	}
	return rows
}

// fillBoard goes through the public API. A board of the right size, from an earlier run, is kept.
func (s *system) fillBoard(ctx context.Context) error {
	created, err := s.server.call(ctx, graphQL(adminKey, `mutation($board: String!) {
		createLeaderboard(input: {name: $board, aggregation: LATEST}) { totalCount } }`, ""))
	if err != nil || number(created, []byte(`"totalCount":`)) == s.players {
		return err
	}
	if _, err := s.server.call(ctx, graphQL(adminKey, `mutation($board: String!) { resetLeaderboard(name: $board) { name } }`, "")); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(3)
	for rows := range slices.Chunk(firstScores(s.players), fillSize) {
		group.Go(func() error {
			c, err := dial(ctx, s.server.addr, submitList(len(rows)))
			if err != nil {
				return err
			}
			defer c.Close()
			return c.exchange(rows)
		})
	}
	return group.Wait()
}

// fillSortedSet writes the plain sorted set that Podium and the bare baseline use.
func (s *system) fillSortedSet(ctx context.Context) error {
	if size, err := s.client.ZCard(ctx, board).Result(); err != nil || size == int64(s.players) {
		return err
	}
	if err := s.client.Del(ctx, board).Err(); err != nil {
		return err
	}
	for rows := range slices.Chunk(firstScores(s.players), fillSize) {
		members := make([]redis.Z, len(rows))
		for i, r := range rows {
			members[i] = redis.Z{Member: playerID(r.player), Score: float64(r.score)}
		}
		if err := s.client.ZAdd(ctx, board, members...).Err(); err != nil {
			return err
		}
	}
	return nil
}
