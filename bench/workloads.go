package main

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"
)

// sidesOf measures each system that is not nil.
func sidesOf(measure func(*system) (sample, error), systems ...*system) (sides []side) {
	for _, s := range systems {
		if s != nil {
			sides = append(sides, side{s.name, func() (sample, error) { return measure(s) }})
		}
	}
	return sides
}

func (b *bench) againstPeer(title string, measure func(*system) (sample, error)) error {
	_, err := b.compare(title, sidesOf(measure, b.tiebreak, b.podium, b.baseline)...)
	return err
}

func (b *bench) memory(ctx context.Context) error {
	if b.baseline != nil {
		return b.memoryAgainstBaseline(ctx)
	}
	return b.compareMemory(ctx, b.tiebreak, b.podium)
}

func (b *bench) compareMemory(ctx context.Context, systems ...*system) error {
	_, err := b.compare("Redis memory", sidesOf(func(s *system) (sample, error) {
		return sample{{"bytes/entry", s.usedMemory(ctx) / float64(s.players)}}, nil
	}, systems...)...)
	return err
}

func (b *bench) mixed(ctx context.Context) error {
	return b.againstPeer(b.mixedTitle(), func(s *system) (sample, error) { return b.readsUnderWrites(ctx, s) })
}

func (b *bench) mixedTitle() string {
	return fmt.Sprintf("Top 100 under %d scores a second", b.WriteRate)
}

func (b *bench) readsUnderWrites(ctx context.Context, s *system) (sample, error) {
	var reads sample
	var writeRate float64
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		_, writeRate, err = b.pacedScores(s).run(ctx)
		return err
	})
	group.Go(func() (err error) {
		reads, err = b.throughput(ctx, s, s.request(top(100)))
		return err
	})
	err := group.Wait()
	return append(reads, figure{"scores/s", writeRate}), err
}

func (b *bench) lists(ctx context.Context) error {
	title := fmt.Sprintf("Submit lists of %d scores", listSize)
	if b.baseline != nil {
		return b.againstPeer(title, func(s *system) (sample, error) { return b.throughput(ctx, s, submitList(listSize)) })
	}
	bare, err := b.startBareRedis(ctx)
	if err != nil {
		return err
	}
	defer bare.close()
	_, err = b.compare(title,
		b.throughputSide(ctx, b.tiebreak.name, b.tiebreak, submitList(listSize)),
		b.throughputSide(ctx, bare.name, bare, bareList(listSize)))
	return err
}

func (b *bench) scale(ctx context.Context) error {
	large, err := startTiebreak(ctx, b.tiebreak.name, b.tiebreak.binary, "", b.LargePlayers)
	if err != nil {
		return err
	}
	defer large.close()
	if b.baseline != nil {
		return b.scaleAgainstBaseline(ctx, large)
	}
	systems := []*system{large, b.tiebreak}
	for _, s := range systems {
		if err := s.restartServer(ctx); err != nil {
			return err
		}
	}
	for _, w := range workloads {
		var sides []side
		for _, s := range systems {
			sides = append(sides, b.throughputSide(ctx, fmt.Sprint(s.players, " players"), s, w.tiebreak))
		}
		if _, err := b.compare(w.title+", by board size", sides...); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) throughputSide(ctx context.Context, name string, s *system, r request) side {
	return side{name, func() (sample, error) { return b.throughput(ctx, s, r) }}
}
