package main

import (
	"context"
	"fmt"
	"os"
)

const smallBoard = 1000

// embedded compares the embedded store with a Redis that is as durable, and with itself on a small board.
func (b *bench) embedded(ctx context.Context) error {
	large, err := b.startEmbedded(ctx, b.Players)
	if err != nil {
		return err
	}
	defer large.close()
	if err := b.embeddedFootprint(ctx, large); err != nil {
		return err
	}

	synced, err := b.startOnSyncedRedis(ctx)
	if err != nil {
		return err
	}
	err = b.compareRequests(ctx, ", by store", large, synced)
	synced.close()
	if err != nil {
		return err
	}

	small, err := b.startEmbedded(ctx, smallBoard)
	if err != nil {
		return err
	}
	defer small.close()
	large.name, small.name = fmt.Sprint(large.players, " entries"), fmt.Sprint(small.players, " entries")
	return b.compareRequests(ctx, ", by the embedded store's size", large, small)
}

func (b *bench) startEmbedded(ctx context.Context, players int) (*system, error) {
	dir, err := os.MkdirTemp(b.dir, "embedded")
	if err != nil {
		return nil, err
	}
	s := &system{name: "Embedded", players: players, dataDir: dir}
	return s.serving(ctx, b.Server, fixture{name: board, players: players})
}

// startOnSyncedRedis keeps Redis's log beside the embedded stores' folders, so that a sync costs both the same.
func (b *bench) startOnSyncedRedis(ctx context.Context) (*system, error) {
	dir, err := os.MkdirTemp(b.dir, "redis")
	if err != nil {
		return nil, err
	}
	redis, err := startRedis(ctx, "--dir", dir, "--appendonly", "yes", "--appendfsync", "always")
	if err != nil {
		return nil, err
	}
	s, err := openSystem(ctx, "Synced Redis", redis.addr, b.Players)
	if err != nil {
		redis.close()
		return nil, err
	}
	s.redis = redis
	return s.serving(ctx, b.Server, fixture{name: board, players: b.Players})
}

// compareRequests prints a table for each plain request, and one for mixed.
func (b *bench) compareRequests(ctx context.Context, titleEnd string, systems ...*system) error {
	for _, s := range systems {
		if err := s.restartServer(ctx); err != nil {
			return err
		}
	}
	for _, w := range workloads {
		measure := func(s *system) (sample, error) { return b.throughput(ctx, s, w.tiebreak) }
		if _, err := b.compare(w.title+titleEnd, sidesOf(measure, systems...)...); err != nil {
			return err
		}
	}
	measure := func(s *system) (sample, error) { return b.readsUnderWrites(ctx, s) }
	_, err := b.compare(b.mixedTitle()+titleEnd, sidesOf(measure, systems...)...)
	return err
}
