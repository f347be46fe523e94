package main

import (
	"context"
	"fmt"
)

// runMemory reports what a run adds to boards that took the same scores without keeping them.
func (b *bench) runMemory(ctx context.Context) error {
	players := b.TablePlayers / fewRuns
	filled := func(label string, followers ...fixture) side {
		memory := func(settings string) (float64, error) {
			return b.memoryOf(ctx, append([]fixture{{name: board, settings: settings, players: players, runs: fewRuns}}, followers...))
		}
		return side{label, func() (sample, error) {
			without, err := memory("")
			if err != nil {
				return nil, err
			}
			with, err := memory(keepsRuns)
			return sample{{"bytes/run", (with - without) / float64(players*fewRuns)}}, err
		}}
	}
	return b.runOnce(fmt.Sprintf("Redis memory for %d runs of each of %d players", fewRuns, players),
		filled("Two followers", followersOf(board)...),
		filled("No followers"))
}
