package main

import (
	"context"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/tiebreak/tiebreak/internal/released"
)

func (o *options) hasBaseline() bool { return o.Baseline || o.BaselineServer != "" }

// startBaseline runs the other Tiebreak binary on the same board. Two Redis processes that hold the
// same data differ in speed by as much as two releases do.
func (b *bench) startBaseline(ctx context.Context) (_ *system, err error) {
	binary := b.BaselineServer
	if binary == "" {
		if binary, err = b.buildRelease(ctx); err != nil {
			return nil, err
		}
	}
	return startTiebreak(ctx, "Baseline", binary, b.tiebreak.redis.addr, b.Players)
}

func (b *bench) buildRelease(ctx context.Context) (binary string, _ error) {
	log.Printf("building the release %.7s", released.Commit)
	binary = filepath.Join(b.dir, "released")
	return binary, released.Build(ctx, binary)
}

// memoryAgainstBaseline has each binary fill a new Redis, since the shared one may hold what other workloads left.
func (b *bench) memoryAgainstBaseline(ctx context.Context) error {
	var filled []*system
	for _, shared := range []*system{b.tiebreak, b.baseline} {
		own, err := startTiebreak(ctx, shared.name, shared.binary, "", b.Players)
		if err != nil {
			return err
		}
		defer own.close()
		filled = append(filled, own)
	}
	return b.compareMemory(ctx, filled...)
}

// scaleAgainstBaseline compares the two binaries on a board of the large size.
func (b *bench) scaleAgainstBaseline(ctx context.Context, large *system) error {
	baseline, err := startTiebreak(ctx, b.baseline.name, b.baseline.binary, large.redis.addr, large.players)
	if err != nil {
		return err
	}
	defer baseline.close()
	for _, w := range workloads {
		if _, err := b.compare(fmt.Sprintf("%s, among %d players", w.title, large.players),
			b.throughputSide(ctx, large.name, large, w.tiebreak),
			b.throughputSide(ctx, baseline.name, baseline, w.tiebreak)); err != nil {
			return err
		}
	}
	return nil
}

// outcome is a comparison's headline figure on each side, and its ratios by round.
type outcome struct {
	title        string
	ours, theirs figure
	ratios       []sample
}

// summarise prints a line for each comparison. The range shows whether a ratio is more than noise.
func (b *bench) summarise() error {
	table := tabwriter.NewWriter(b.out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\nAgainst the baseline\tFigure\t%s\t%s\tRatio\tRange\n", b.tiebreak.name, b.baseline.name)
	for _, o := range b.outcomes {
		var byRound []float64
		for _, ratio := range o.ratios {
			byRound = append(byRound, ratio[0].value)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%.3f\t%.3f to %.3f\n", o.title, o.ours.name, format(o.ours), format(o.theirs),
			medians(o.ratios)[0].value, slices.Min(byRound), slices.Max(byRound))
	}
	return table.Flush()
}
