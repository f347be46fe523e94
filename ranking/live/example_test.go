package live_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func ExampleHub_Standing() {
	client, discard := redistest.Temporary() // stands in for your redis.NewClient
	defer discard()
	boards := must(store.New(client, store.Config{}))
	defer boards.Close()
	hub := live.New(boards)
	defer hub.Close()

	ctx := context.Background()
	must(boards.Create(ctx, ranking.Settings{Name: "arcade"}))
	must(boards.Submit(ctx, store.Submission{Board: "arcade", PlayerID: "kim", Score: ranking.Whole(83)}))

	kim := must(hub.Standing(ctx, live.StandingOptions{Board: "arcade", PlayerID: "kim"}))
	fmt.Println("kim has rank", (<-kim.C).Entry.Rank)
	must(boards.Submit(ctx, store.Submission{Board: "arcade", PlayerID: "zoe", Score: ranking.Whole(90)}))
	fmt.Println("kim has rank", (<-kim.C).Entry.Rank)
	// Output:
	// kim has rank 1
	// kim has rank 2
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}
