package store_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func Example() {
	client, discard := redistest.Temporary() // stands in for your redis.NewClient
	defer discard()

	ctx := context.Background()
	boards, err := store.New(client, store.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer boards.Close()
	table, err := boards.Create(ctx, ranking.Settings{Name: "arcade"})
	if err != nil {
		log.Fatal(err)
	}

	for _, player := range []string{"kim", "zoe", "abe", "kim"} {
		result, err := boards.Submit(ctx, store.Submission{
			Board: "arcade", PlayerID: player, Score: ranking.Whole(83), IdempotencyKey: "match-1",
		})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(player, "has rank", result.Entry.Rank, "replayed:", result.Replayed)
	}

	top, err := table.Entries(ctx, store.Range{First: new(2)})
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range top.Entries {
		fmt.Println(entry.Rank, entry.PlayerID, entry.Score)
	}
	// Output:
	// kim has rank 1 replayed: false
	// zoe has rank 2 replayed: false
	// abe has rank 3 replayed: false
	// kim has rank 1 replayed: true
	// 1 kim 83
	// 2 zoe 83
}
