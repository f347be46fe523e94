package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	minTablePlayers = 200
	maxTablePlayers = maxPlayers / 2 // teams has twice as many

	countrySegment = `segments: [{name: "country"}]`
)

// tableWorkloads are those on followers, segments, teams, leagues, runs, events, search, the embedded store and a cluster.
// Each starts servers of its own.
var tableWorkloads = map[string]func(*bench, context.Context) error{
	"followers":      (*bench).followers,
	"leagues":        (*bench).leagues,
	"teams":          (*bench).teams,
	"table-reads":    (*bench).tableReads,
	"period":         (*bench).period,
	"league-sockets": (*bench).leagueSockets,
	"table-memory":   (*bench).tableMemory,
	"runs":           (*bench).runs,
	"keep-runs":      (*bench).keepRuns,
	"events":         (*bench).events,
	"void-erase":     (*bench).voidAndErase,
	"erase-boards":   (*bench).eraseFromBoards,
	"run-memory":     (*bench).runMemory,
	"search":         (*bench).search,
	"embedded":       (*bench).embedded,
	"cluster-feeds":  (*bench).clusterFeeds,
}

func isOnOtherTables(name string) bool { return tableWorkloads[name] != nil }

func (o *options) usesPlainBoard() bool {
	return slices.ContainsFunc(o.Only, func(name string) bool {
		_, isFrontend := named(name, frontendWorkloads)
		return !isOnOtherTables(name) && (!isFrontend || o.hasBaseline())
	})
}

// startOwn keeps both sides of a comparison in one Redis, and out of the one whose memory is counted.
func (b *bench) startOwn(ctx context.Context, boards ...fixture) (*system, error) {
	return startWithBoards(ctx, "Tiebreak", b.Server, "", boards...)
}

// schedule starts its period an hour ago, so that none ends during a run.
func schedule(unit string) string {
	return fmt.Sprintf(`schedule: {unit: %s, keep: 1, anchor: %q}`, unit, time.Now().Add(-time.Hour).UTC().Format(time.RFC3339))
}

// followersOf returns a weekly and a daily board that follow the source.
func followersOf(source string) []fixture {
	return []fixture{
		{name: "weekly", settings: `source: "` + source + `" ` + schedule("WEEK")},
		{name: "daily", settings: `source: "` + source + `" ` + schedule("DAY")},
	}
}

func weeklyLeagues(size int) string {
	return schedule("WEEK") + fmt.Sprintf(` league: {size: %d, divisions: [{name: "gold", demote: 3}, {name: "silver", promote: 3}]}`, size)
}

func leagueTable(player string) string { return `league(playerId: ` + player + `) { table` }

// within selects fields of the table that path opens, and closes the path's braces.
func within(path, fields string) string {
	return path + " { " + fields + strings.Repeat(" }", 1+strings.Count(path, "{"))
}
