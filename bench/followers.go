package main

import (
	"context"
	"encoding/json"
	"fmt"
)

// familyTables are the whole table and one country's, on a board and on each of its two followers.
const familyTables = 6

// followers compares one score that reaches six tables with six boards that are written separately.
// All players have one country, so that every table on either side has the same entries.
func (b *bench) followers(ctx context.Context) error {
	const source = "all-time"
	boards := []fixture{
		{name: source, settings: countrySegment, players: b.TablePlayers,
			values: func(int) []segmentValue { return []segmentValue{{"country", "SE"}} }},
	}
	boards = append(boards, followersOf(source)...)
	var names []string
	var sixScores *request
	for i := range familyTables {
		name := fmt.Sprint(board, "-", i+1)
		names, boards = append(names, name), append(boards, fixture{name: name, players: b.TablePlayers})
		score := submitTo(name, entryField, 1)
		score.then, sixScores = sixScores, &score
	}
	s, err := b.startOwn(ctx, boards...)
	if err != nil {
		return err
	}
	defer s.close()

	peers := []side{b.throughputSide(ctx, "Six scores", s, *sixScores)}
	if b.podium != nil {
		podium, err := b.podiumOnBoards(ctx, names)
		if err != nil {
			return err
		}
		peers = append(peers, podium)
	}

	// A write gives each board's rank. A rank in the country is one more read.
	bothRanks := entryField + " " + within(`leaderboard { segment(name: "country", value: "SE")`, playerEntryField)
	for _, r := range []request{
		submitTo(source, entryField+" followers { "+entryField+" }", familyTables/2),
		submitTo(source, bothRanks+" followers { "+bothRanks+" }", familyTables),
	} {
		for _, peer := range peers {
			title := fmt.Sprintf("A score into %d tables, returning %d ranks", familyTables, r.rows)
			if _, err := b.compare(title, b.throughputSide(ctx, "One score", s, r), peer); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) podiumOnBoards(ctx context.Context, names []string) (side, error) {
	podium := b.podium.among(0, b.TablePlayers)
	for _, name := range names {
		if err := podium.fillSortedSet(ctx, name); err != nil {
			return side{}, err
		}
	}
	list, _ := json.Marshal(names) // strings cannot fail
	wire := httpRequest("PUT /m/p"+playerHole+"/scores", "", `{"score":`+scoreHole+`,"leaderboards":`+string(list)+`}`)
	return b.throughputSide(ctx, podium.name, podium, request{inputs: 1, rows: len(names), writes: true, wire: wire}), nil
}
