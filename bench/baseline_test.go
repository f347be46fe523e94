package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/released"
)

// releasedAgainst spares a build: the release stands in for this tree too.
func releasedAgainst(t *testing.T, baseline string) options {
	redistest.Start(t).Kill() // Skips the test if redis-server is missing.
	o, err := parse(tiny + " " + baseline)
	require.NoError(t, err)
	o.Server = released.BinaryFor(t)
	return o
}

func TestEveryWorkloadIsComparedWithTheBaseline(t *testing.T) {
	o := releasedAgainst(t, "--baseline")
	var out strings.Builder
	require.NoError(t, run(t.Context(), o, &out))

	tables := strings.Split(strings.TrimSpace(out.String()), "\n\n")
	tables, summary := tables[:len(tables)-1], tables[len(tables)-1]
	require.Len(t, tables, plainTables(o))
	for _, table := range tables {
		title, _, _ := strings.Cut(table, "\n")
		assert.Regexp(t, `\n +Tiebreak +\d.*\n +Baseline +\d.*\n +ratio `, table)
		assert.Contains(t, summary, "\n"+title+"  ")
	}
}

func TestMemoryAgainstTheBaselineLeavesOutWhatTheSharedRedisHolds(t *testing.T) {
	addr := redistest.Start(t).Addr
	client := redis.NewClient(&redis.Options{Addr: addr})
	defer client.Close()
	require.NoError(t, client.Set(t.Context(), "other", strings.Repeat("x", 16<<20), 0).Err())
	o := releasedAgainst(t, "--baseline --redis "+addr)
	o.Only = []string{"submit", "memory"}
	var out strings.Builder
	require.NoError(t, run(t.Context(), o, &out))
	assert.Regexp(t, `\nRedis memory +bytes/entry +\d+ +\d+ +[01]\.`, out.String())
}

func TestAGivenBaselineIsTheOneThatRuns(t *testing.T) {
	other := filepath.Join(t.TempDir(), "other")
	require.NoError(t, os.WriteFile(other, []byte("#!/bin/sh\necho not a server\n"), 0o700))
	err := run(t.Context(), releasedAgainst(t, "--baseline-server "+other), io.Discard)
	assert.ErrorContains(t, err, other+" did not start:\nnot a server")
}

func TestSummaryHasTheMedianOfTheRoundsRatios(t *testing.T) {
	var out strings.Builder
	b := bench{options: options{Rounds: 3}, out: &out, tiebreak: &system{name: "Tiebreak"}, baseline: &system{name: "Baseline"}}
	rates := map[*system][]float64{b.tiebreak: {900, 400, 300}, b.baseline: {1000, 200, 400}}
	require.NoError(t, b.againstPeer("Job", func(s *system) (sample, error) {
		rate := rates[s][0]
		rates[s] = rates[s][1:]
		return sample{{"requests/s", rate}}, nil
	}))
	require.NoError(t, b.summarise())
	assert.Regexp(t, `\nJob +requests/s +400 +400 +0\.900 +0\.750 to 2\.000\n$`, out.String())
}
