package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/redis/go-redis/v9"
)

const board = "tiebreak-bench"

var adminKey, serverKey = rand.Text() + rand.Text(), rand.Text() + rand.Text()

// system is one side of a comparison: a server, and the Redis or folder that holds its filled board.
type system struct {
	name        string
	binary      string   // empty unless the server is a Tiebreak
	flags       []string // more for the binary
	players     int
	firstPlayer int  // a load picks among the players from this one on
	isShared    bool // all of a load's connections send for firstPlayer
	server      process
	redis       process
	client      *redis.Client // nil on the embedded store
	dataDir     string        // set only on the embedded store
	request     func(workload) request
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

// among is the same system, for a load that picks from a run of its players.
func (s *system) among(first, players int) *system {
	pool := *s
	pool.firstPlayer, pool.players = first, players
	return &pool
}

// only is the same system, for a load whose connections all send for one player.
func (s *system) only(player int) *system {
	one := *s
	one.firstPlayer, one.isShared = player, true
	return &one
}

func (s *system) close() {
	s.server.close()
	if s.client != nil {
		_ = s.client.Close()
	}
	s.redis.close()
}

func startTiebreak(ctx context.Context, name, binary, redisAddr string, players int) (*system, error) {
	return startWithBoards(ctx, name, binary, redisAddr, fixture{name: board, players: players})
}

// startWithBoards runs a Tiebreak whose players are those of the first board.
func startWithBoards(ctx context.Context, name, binary, redisAddr string, boards ...fixture) (*system, error) {
	s, err := openSystem(ctx, name, redisAddr, boards[0].players)
	if err != nil {
		return nil, err
	}
	return s.serving(ctx, binary, boards...)
}

// serving starts a Tiebreak on the system's store, and fills the boards.
func (s *system) serving(ctx context.Context, binary string, boards ...fixture) (*system, error) {
	s.binary, s.request = binary, func(w workload) request { return w.tiebreak }
	return s.filledBy(ctx, func(ctx context.Context) error {
		if err := s.restartServer(ctx); err != nil {
			return err
		}
		return s.fill(ctx, boards...)
	})
}

// restartServer gives the system a new Tiebreak process, whose memory owes nothing to earlier workloads.
func (s *system) restartServer(ctx context.Context) (err error) {
	s.server.close()
	store := "--redis-url=redis://" + s.redis.addr
	if s.dataDir != "" {
		store = "--data-dir=" + s.dataDir
	}
	flags := []string{"--listen", "127.0.0.1:0", store,
		"--key-prefix", board, "--admin-key", adminKey, "--server-key", serverKey}
	s.server, err = start(ctx, serverReady, os.Stderr, s.binary, append(flags, s.flags...)...)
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
	return s.filledBy(ctx, func(ctx context.Context) error { return s.fillSortedSet(ctx, board) })
}

func (b *bench) startBareRedis(ctx context.Context) (*system, error) {
	s, err := openSystem(ctx, "Bare Redis", "", b.Players)
	if err != nil {
		return nil, err
	}
	s.server = process{addr: s.redis.addr}
	return s.filledBy(ctx, func(ctx context.Context) error { return s.fillSortedSet(ctx, board) })
}

// fillSortedSet writes the plain sorted set that Podium and the bare baseline use.
func (s *system) fillSortedSet(ctx context.Context, key string) error {
	if size, err := s.client.ZCard(ctx, key).Result(); err != nil || size == int64(s.players) {
		return err
	}
	if err := s.client.Del(ctx, key).Err(); err != nil {
		return err
	}
	for rows := range slices.Chunk(firstScores(s.players), fillSize) {
		members := make([]redis.Z, len(rows))
		for i, r := range rows {
			members[i] = redis.Z{Member: playerID(r.player), Score: float64(r.score)}
		}
		if err := s.client.ZAdd(ctx, key, members...).Err(); err != nil {
			return err
		}
	}
	return nil
}
