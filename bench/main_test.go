package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

const tiny = "--players 200 --large-players 1500 --table-players 200 --connections 4 --sockets 20 --write-rate 200 --friend-lists 3 --rounds 1 --duration 100ms"

func parse(args string) (o options, err error) {
	_, err = newParser(&o).Parse(strings.Fields(args))
	return o, err
}

func TestOptions(t *testing.T) {
	for _, args := range []string{"", "--only top10,rank --redis localhost:1", "--podium-url http://[::1]:1 --podium-redis 127.0.0.1:2"} {
		_, err := parse(args)
		assert.NoError(t, err, args)
	}
	for args, fault := range map[string]string{
		"--redis 192.0.2.1:6379": "not a loopback",
		"--redis :6379":          "not a loopback",
		"--podium-url http://podium.invalid:1 --podium-redis 127.0.0.1:2":   "not a loopback",
		"--podium-url http://127.0.0.1:1 --podium-redis 192.0.2.1:2":        "not a loopback",
		"--podium-url http://127.0.0.1:1":                                   "--podium-redis",
		"--chart ratios.svg":                                                "needs --podium-url",
		"--players 99":                                                      "from 100 to 10000000",
		"--baseline --podium-url http://[::1]:1 --podium-redis 127.0.0.1:2": "the only peer",
		"--table-players 199":                                               "from 200 to",
		"--baseline --only teams":                                           "baselines of their own",
		"--rounds 0":                                                        "positive",
		"--only top5":                                                       "top5",
	} {
		_, err := parse(args)
		assert.ErrorContains(t, err, fault, args)
	}
}

func TestChartDrawsBarsToScale(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ratios.svg")
	require.NoError(t, writeChart(path, []bar{{"a < b", 2}, {"c", 8}}))
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	var svg struct {
		Texts []string `xml:"text"`
		Paths []struct {
			D string `xml:"d,attr"`
		} `xml:"path"`
	}
	require.NoError(t, xml.Unmarshal(file, &svg))
	assert.Subset(t, svg.Texts, []string{"a < b", "2.0×", "c", "8.0×"})
	assert.Equal(t, "M290 55H380", svg.Paths[0].D)
	assert.Equal(t, "M290 87H650", svg.Paths[1].D)
}

func TestEveryWorkloadRunsAtATinySize(t *testing.T) {
	o, err := parse(tiny + " --redis " + redistest.Start(t).Addr)
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, run(t.Context(), o, &out))

	for _, label := range []string{"Tiebreak", "Bare Redis", "Bare gorilla", "20 watchers", "0 watchers", "2 watchers", "1500 players", "200 players",
		"One score", "Six scores", "20 leagues", "10 leagues", "200 members", "10 members", "Segment", "League", "Teams", "Plain board",
		"Ends", "Expires", "Is reset", "2 leagues", "One table",
		"200 runs", "10 runs", "Keeps runs", "Events", "No events", "Void", "Erase", "Void, two followers", "Erase, two followers", "Is erased",
		"Builds", "Checks", "Search", "Rank", "Names", "Metadata",
		"Embedded", "Synced Redis", "200 entries", "1000 entries", "After the fill", "While rewritten", "Clean stop", "SIGKILL"} {
		assert.Regexp(t, `(?m)^ +`+label+` +\d`, out.String())
	}
	// These are differences of Redis's memory, which at this size its clients' buffers outweigh.
	for _, label := range []string{"Follower", "Two followers", "No followers"} {
		assert.Regexp(t, `(?m)^ +`+label+` +-?\d`, out.String())
	}
	tables := strings.Split(strings.TrimSpace(out.String()), "\n\n")
	const withFewerWatchers = 1
	const onOtherTables = 2 + 2 + 2 + 6 + 1 + 1 + 1
	const onRunsAndEvents = 1 + 1 + 2 + 1 + 1 + 1
	const onSearch = 1 + 4 + 1
	const onEmbeddedStore = 1 + 2*6
	const onCluster = 1
	assert.Len(t, tables, plainTables(o)+withFewerWatchers+onOtherTables+onRunsAndEvents+onSearch+onEmbeddedStore+onCluster)
}

// plainTables counts what the workloads on the plain board print. Scale prints a table for each request.
func plainTables(o options) int { return len(o.Only) - len(tableWorkloads) - 1 + len(workloads) }
