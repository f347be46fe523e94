package faults

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/stretchr/testify/assert"
	"golang.org/x/time/rate"

	"github.com/tiebreak/tiebreak/ranking"
)

const (
	causesPerSecond, maxCauses = 10, 100_000
	// aboveWriters is more than a writer's player can reach.
	aboveWriters = 1 << (2 * scoresPerPlayer)
)

// causer gives one new player after another a run on the family that causes one event. It repeats each call until it
// is acknowledged. A leader's scores each take the first row. A proposer's are counted, counted and then voided, or left.
type causer struct {
	name         string
	isProposer   bool
	acknowledged atomic.Int64
}

// verdicts are what a proposer's runs go through, in turn.
var verdicts = [][]string{{"PENDING", "COUNTED"}, {"PENDING", "COUNTED", "VOID"}, {"PENDING"}}

// nth returns the run as it must be in the end, without its id.
func (c *causer) nth(n int64) run {
	r := run{PlayerID: fmt.Sprint(c.name, "-", n), Status: "COUNTED", Score: aboveWriters + n}
	if c.isProposer {
		statuses := verdicts[n%int64(len(verdicts))]
		r.Status, r.Score = statuses[len(statuses)-1], 1+n%100
	}
	return r
}

func (c *causer) write(ctx context.Context, l *load) {
	pace := rate.NewLimiter(causesPerSecond, 1)
	for n := int64(0); n < maxCauses && pace.Wait(ctx) == nil && c.cause(l, n); n++ {
		c.acknowledged.Add(1)
	}
}

func (c *causer) cause(l *load, n int64) bool {
	l.sending.RLock()
	defer l.sending.RUnlock()
	turn, r := int(n), c.nth(n)
	insist := func(call func(*server) ranking.Code) bool {
		return assert.Empty(l.t, retry(func() ranking.Code {
			turn++
			return call(l.servers[turn%len(l.servers)])
		}), r.PlayerID)
	}
	input := score{Board: source, Player: r.PlayerID, Value: r.Score, Key: "once", Segments: belonging("kr", clans[n%2])}
	ok := insist(func(s *server) (code ranking.Code) {
		if c.isProposer {
			r, code = s.propose(input)
		} else {
			_, code = s.submit(input)
		}
		return code
	})
	if c.isProposer {
		for _, status := range verdicts[n%int64(len(verdicts))][1:] {
			ok = ok && insist(func(s *server) ranking.Code { return s.try("mutation { "+judging(source, r, status)+" }", nil, nil) })
		}
	}
	return ok
}

// checkRuns wants the causer's runs among the source's, each once and in order, and no others.
func (c *causer) checkRuns(t assert.TestingT, all []run) {
	var want, got []run
	for n := range c.acknowledged.Load() {
		want = append(want, c.nth(n))
	}
	for _, r := range all {
		if r.ID = ""; strings.HasPrefix(r.PlayerID, c.name+"-") {
			got = append(got, r)
		}
	}
	assert.Equal(t, want, got, "the runs of %s", c.name)
}

// checkEvents wants the same of the events that a receiver has accepted of a board.
func (c *causer) checkEvents(t assert.TestingT, hook *receiver, board string) {
	kind := map[bool]string{false: "leader.changed ", true: "run.proposed "}[c.isProposer]
	var want []string
	for n := range c.acknowledged.Load() {
		want = append(want, kind+c.nth(n).PlayerID)
	}
	got := slices.DeleteFunc(linesOf(hook.accepted(board)), func(line string) bool { return !strings.HasPrefix(line, kind+c.name+"-") })
	assert.Equal(t, want, got, "the events of %s on %s", c.name, board)
}
