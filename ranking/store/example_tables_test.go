package store_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// One score reaches a board, its follower, and the clans' table of each.
func ExampleTable_In() {
	client, discard := redistest.Temporary() // stands in for your redis.NewClient
	defer discard()

	ctx := context.Background()
	boards, err := store.New(client, store.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer boards.Close()
	_, err = boards.Create(ctx, ranking.Settings{Name: "best", Segments: []ranking.Segment{{Name: "clan", Teams: &ranking.TeamRules{}}}})
	if err != nil {
		log.Fatal(err)
	}
	total, err := boards.Create(ctx, ranking.Settings{Name: "total", Source: new("best"), Aggregation: ranking.Sum})
	if err != nil {
		log.Fatal(err)
	}

	for _, player := range []string{"kim", "zoe", "kim"} {
		result, err := boards.Submit(ctx, store.Submission{
			Board: "best", PlayerID: player, Score: ranking.Whole(40), Segments: []ranking.SegmentValue{{Name: "clan", Value: new("owls")}},
		})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(player, "best:", result.Entry.Score, "total:", result.Followers()[0].Entry.Score)
	}

	clans, err := total.In(ctx, ranking.Scope{Segment: "clan"})
	if err != nil {
		log.Fatal(err)
	}
	owls, err := clans.Entry(ctx, "owls")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("owls total:", owls.Score)
	// Output:
	// kim best: 40 total: 40
	// zoe best: 40 total: 40
	// kim best: 40 total: 80
	// owls total: 120
}
