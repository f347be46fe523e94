package faults

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

// turnsAround is how many turns each racer takes before a period is made final, and again after.
const turnsAround = 4

var finalists = []string{"abe", "bea", "cid", "kim"}

// finalRace is moderators, payers and readers at work on one period, through two servers.
type finalRace struct {
	t       *testing.T
	servers []*server
	board   string

	isSeenFinal atomic.Bool
	mu          sync.Mutex
	seen        []finalTable
	grants      map[string][]claim
}

type finalTable struct {
	FinalAt *string
	Entries struct{ Nodes []row }
}

func (r *finalRace) table(s *server) finalTable {
	var data struct{ Leaderboard finalTable }
	assert.Empty(r.t, s.try(fmt.Sprintf(`{ leaderboard(name: %q, at: %q) { finalAt entries { nodes { %s } } } }`, r.board, lastSeason, rowFields), nil, &data))
	return data.Leaderboard
}

// read keeps every answer that says final, since a payer may go by the rows that come with it.
func (r *finalRace) read(s *server, _ int) {
	if table := r.table(s); table.FinalAt != nil {
		r.isSeenFinal.Store(true)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.seen = append(r.seen, table)
	}
}

func (r *finalRace) ban(s *server, turn int) {
	field := []string{"banPlayer", "unbanPlayer"}[turn%2]
	assert.Empty(r.t, s.try(fmt.Sprintf(`mutation { %s(leaderboard: %q, playerId: "abe") { changed } }`, field, r.board), nil, nil))
}

func (r *finalRace) correct(s *server, turn int) {
	mutation := fmt.Sprintf(`setScore(input: {leaderboard: %q, playerId: "bea", score: %d, periodAt: %q, achievedAt: %[3]q}) { changed }`, r.board, 100+turn, lastSeason)
	if turn%3 == 2 {
		mutation = fmt.Sprintf(`removeEntry(leaderboard: %q, playerId: "bea", periodAt: %q) { changed }`, r.board, lastSeason)
	}
	allowed := []ranking.Code{ranking.Closed}
	if !r.isSeenFinal.Load() {
		allowed = append(allowed, "")
	}
	assert.Contains(r.t, allowed, s.try("mutation { "+mutation+" }", nil, nil), mutation)
}

// pay claims with a new key each time, so that no second grant can be a replay.
func (r *finalRace) pay(payer string) func(*server, int) {
	return func(s *server, turn int) {
		player := finalists[turn%len(finalists)]
		answer, code := s.claim(r.board, player, fmt.Sprint(payer, turn))
		assert.Contains(r.t, []ranking.Code{"", ranking.NotFound, ranking.PlayerBanned}, code)
		if answer.Granted {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.grants[player] = append(r.grants[player], answer)
		}
	}
}

func (r *finalRace) run(makeFinal func(), more ...func(*server, int)) {
	racers := append(more, r.read, r.read, r.ban, r.correct, r.pay("one"), r.pay("other"))
	turns := make([]atomic.Int64, len(racers))
	ctx, cancel := context.WithTimeout(r.t.Context(), patience)
	var racing sync.WaitGroup
	stop := func() {
		cancel()
		racing.Wait()
	}
	defer stop()
	for i, racer := range racers {
		racing.Go(func() {
			for turn := 0; ctx.Err() == nil && !r.t.Failed(); turn++ {
				racer(r.servers[(i+turn)%2], turn)
				turns[i].Add(1)
			}
		})
	}
	awaitTurns := func() {
		goals := make([]int64, len(turns))
		for i := range goals {
			goals[i] = turns[i].Load() + turnsAround
		}
		for i, goal := range goals {
			require.Eventually(r.t, func() bool { return turns[i].Load() >= goal || r.t.Failed() }, patience, time.Millisecond)
		}
	}
	awaitTurns()
	makeFinal()
	require.Eventually(r.t, func() bool { return r.isSeenFinal.Load() || r.t.Failed() }, patience, time.Millisecond)
	awaitTurns()
	stop()
	r.requireOneOutcome()
}

func (r *finalRace) requireOneOutcome() {
	r.ban(r.servers[0], 1)
	for turn := range finalists {
		r.pay("late")(r.servers[turn%2], turn)
	}
	final := r.table(r.servers[1])
	require.NotNil(r.t, final.FinalAt)
	for _, table := range r.seen {
		require.Equal(r.t, final, table, "the table changed after it was shown as final")
	}
	for _, player := range finalists {
		if entry := rowOf(final.Entries.Nodes, player); entry.Rank == 0 || entry.Rank > 3 {
			require.Empty(r.t, r.grants[player], player)
		} else {
			require.Len(r.t, r.grants[player], 1, player)
			require.Equal(r.t, entry, r.grants[player][0].Reward.Entry)
		}
	}
}

func TestFinalityRacesBansCorrectionsAndClaims(t *testing.T) {
	t.Parallel()
	const rounds = 3
	servers := startTwoServers(t, "--redis-url", redistest.Start(t).URL())
	s, boards := servers[0], 0
	update := func(board, input string) {
		s.mutate(fmt.Sprintf(`updateLeaderboard(name: %q, input: {%s}) { name }`, board, input))
	}
	closingIn := func(d time.Duration) string {
		return fmt.Sprintf("closesAt: %q", time.Now().Add(d).UTC().Format(time.RFC3339Nano))
	}
	for _, c := range []struct {
		name, settings string
		makeFinal      func(board string)
	}{
		{"an ended period, by hand", scheduled, func(board string) { s.mutate(finalizing(board)) }},
		{"an ended period, by new terms", scheduled, func(board string) { update(board, "finalAfter: 0") }},
		{"a closed board, by hand", "keepRuns: true", func(board string) {
			update(board, closingIn(0))
			s.mutate(finalizing(board))
		}},
		{"a closing board, by the clock", "keepRuns: true, finalAfter: 0", func(board string) { update(board, closingIn(100*time.Millisecond)) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			for range rounds {
				boards++
				r := &finalRace{t: t, servers: servers, board: fmt.Sprint("cup", boards), grants: map[string][]claim{}}
				s.create(r.board, c.settings+", "+podium)
				s.mutateAll(len(finalists), func(i int) string { return settingPast(r.board, finalists[i], 40-10*i) })
				var judges []func(*server, int)
				if c.settings != scheduled {
					disputed := s.offer(r.board, "kim", 1000)
					judges = append(judges, func(s *server, turn int) {
						assert.Empty(t, s.try("mutation { "+judging(r.board, disputed, []string{"COUNTED", "VOID"}[turn%2])+" }", nil, nil))
					})
				}
				r.run(func() { c.makeFinal(r.board) }, judges...)
			}
		})
	}
}
