package faults

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"

	"github.com/tiebreak/tiebreak/ranking"
)

const (
	writers = 12
	// Every third writer sends no idempotency key, and so never retries.
	carelessEvery = 3
	// A writer moves to a new player after this many scores. The nth adds 4^n, so each base-4 digit
	// of a total says how often one score was applied, and a loss cannot hide behind a doubling.
	scoresPerPlayer = 8
	maxPlayers      = 20_000
	// betweenFaults is how many scores must be acknowledged before the next fault.
	betweenFaults = 100
	// scoresPerSecond, for each writer, leaves the machine to the tests that run beside this one.
	scoresPerSecond = 50
	// The followers are compared after each of the first faults, and then less often, as that takes ever longer.
	comparedFaults, compareEvery = 30, 250

	probePrefix = "probe-"
)

// watchedPlayer is the first writer's first player, whom later ones tie with or pass.
const watchedPlayer = "w0-0"

// countries and clans are what a writer to the family gives in turn, so that its scores also move entries between tables.
var countries, clans = []string{"de", "kr", "br"}, []string{"owls", "bats"}

// load keeps writers adding to SUM boards, and remembers what each was told. They are dealt to the boards in runs.
type load struct {
	t       *testing.T
	servers []*server
	boards  []string

	writers      sync.WaitGroup
	writing      context.Context
	stopWriters  context.CancelFunc
	attempts     [writers]atomic.Int64
	acknowledged []atomic.Int64 // by board
	retries      atomic.Int64
	faults       int
	probes       int
	sending      sync.RWMutex // locked to keep the writers still

	mu   sync.Mutex
	sent []sent
}

type sent struct {
	score
	outcome ranking.Code
}

func startLoad(t *testing.T, servers []*server, boards ...string) *load {
	ctx, cancel := context.WithCancel(t.Context())
	l := &load{t: t, servers: servers, boards: boards, writing: ctx, stopWriters: cancel, acknowledged: make([]atomic.Int64, len(boards))}
	for writer := range writers {
		l.writers.Go(func() { l.write(ctx, writer) })
	}
	t.Cleanup(l.stop)
	l.awaitProgress()
	return l
}

func (l *load) write(ctx context.Context, writer int) {
	turn, pace := writer, rate.NewLimiter(scoresPerSecond, 1)
	for n := 0; n < maxPlayers*scoresPerPlayer && pace.Wait(ctx) == nil; n++ {
		board := writer * len(l.boards) / writers
		s := score{Board: l.boards[board], Player: fmt.Sprintf("w%d-%d", writer, n/scoresPerPlayer), Value: 1 << (n % scoresPerPlayer * 2)}
		if s.Board == source {
			s.Segments = belonging(countries[n%len(countries)], clans[n/5%len(clans)])
		}
		attempt := func() ranking.Code {
			l.sending.RLock()
			defer l.sending.RUnlock()
			turn++
			_, code := l.servers[turn%len(l.servers)].submit(s)
			l.attempts[writer].Add(1)
			return code
		}
		var outcome ranking.Code
		if writer%carelessEvery == carelessEvery-1 {
			outcome = attempt()
		} else {
			s.Key = fmt.Sprint(n)
			first := turn + 1
			outcome = retry(attempt)
			l.retries.Add(int64(turn - first))
		}
		l.remember(s, outcome)
	}
}

func (l *load) remember(s score, outcome ranking.Code) {
	if outcome == "" {
		l.acknowledged[slices.Index(l.boards, s.Board)].Add(1)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sent = append(l.sent, sent{s, outcome})
}

// probe sends the family one score without a key, which is audited with the writers'.
func (l *load) probe(through *server) ranking.Code {
	l.probes++
	s := score{Board: source, Player: fmt.Sprint(probePrefix, l.probes), Value: 1}
	_, outcome := through.submit(s)
	l.remember(s, outcome)
	return outcome
}

// startCauser has it write until the writers stop.
func (l *load) startCauser(c *causer) *causer {
	l.writers.Go(func() { c.write(l.writing, l) })
	return c
}

// inject causes a fault, waits until every board takes scores again, and requires that a follower agrees with its source.
func (l *load) inject(fault func()) {
	l.t.Helper()
	fault()
	l.faults++
	l.awaitProgress()
	if l.faults <= comparedFaults || l.faults%compareEvery == 0 {
		l.requireFollowerAgrees()
	}
}

// requireFollowerAgrees reads only the follower with every kind of table, to save time. The rest are read at the end.
func (l *load) requireFollowerAgrees() {
	l.t.Helper()
	if slices.Contains(l.boards, source) {
		l.sending.Lock()
		defer l.sending.Unlock()
		require.Equal(l.t, l.servers[0].rows(source), denseRows(l.servers[0].agreedTables(season)))
	}
}

func (l *load) awaitProgress() {
	l.t.Helper()
	goals := make([]int64, len(l.boards))
	for i := range goals {
		goals[i] = l.acknowledged[i].Load() + int64(betweenFaults/len(l.boards))
	}
	for i, goal := range goals {
		require.Eventually(l.t, func() bool { return l.acknowledged[i].Load() >= goal }, patience, poll, "%s takes no scores", l.boards[i])
	}
}

// awaitEveryWriter waits until each writer has had an answer to a score that it sent after this call.
func (l *load) awaitEveryWriter() {
	l.t.Helper()
	var goals [writers]int64
	for i := range goals {
		goals[i] = l.attempts[i].Load() + 2 // The next may be under way.
	}
	for i, goal := range goals {
		require.Eventually(l.t, func() bool { return l.attempts[i].Load() >= goal }, patience, poll, "writer %d is stuck", i)
	}
}

func (l *load) stop() {
	l.stopWriters()
	l.writers.Wait()
}

// requireExactlyOnce stops the writers, and compares the boards with what they were told.
func (l *load) requireExactlyOnce() {
	l.t.Helper()
	l.stop()
	if slices.Contains(l.boards, source) {
		members := l.servers[0].agreedFamily()
		require.NotEmpty(l.t, members)
		l.servers[0].requireRunsAddUp(members)
	}
	totals := map[string]map[string]int64{}
	for _, board := range l.boards {
		totals[board] = scoresOf(l.servers[0].rows(board))
	}

	outcomes := map[ranking.Code]int{}
	var lost, doubled, refusedButWritten, failed []sent
	for _, s := range l.sent {
		outcomes[s.outcome]++
		switch applied := totals[s.Board][s.Player] / s.Value % 4; {
		case applied > 1:
			doubled = append(doubled, s)
		case applied == 0 && s.outcome == "":
			lost = append(lost, s)
		case applied == 1 && s.outcome == ranking.Unavailable && s.Key == "":
			refusedButWritten = append(refusedButWritten, s)
		case s.outcome != "" && (s.Key != "" || !worthRetrying(s.outcome)):
			failed = append(failed, s)
		}
	}
	l.t.Logf("faults=%d acknowledged=%d lost=%d doubled=%d retries=%d; without a key: unavailable=%d (written=%d) unknown=%d",
		l.faults, outcomes[""], len(lost), len(doubled), l.retries.Load(),
		outcomes[ranking.Unavailable], len(refusedButWritten), outcomes[ranking.OutcomeUnknown]+outcomes[noAnswer])
	assert.Empty(l.t, lost, "acknowledged, but not on the board")
	assert.Empty(l.t, doubled, "applied more than once")
	assert.Empty(l.t, refusedButWritten, "UNAVAILABLE, but on the board")
	assert.Empty(l.t, failed, "never got through, or failed with another code")
}
