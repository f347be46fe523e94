package faults

import (
	"context"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

const (
	ledgerBoard    = "ledger"
	ledgerFollower = "ledger-follower"

	ledgerWriters  = 8
	accountsEach   = 4
	ledgerAccounts = ledgerWriters * accountsEach
)

// ledger sends scores to a SUM board, and knows exactly what the board must hold. One score changes an entry,
// a run, two countries' tables and all of that on a follower, so half a script shows.
type ledger struct {
	t        *testing.T
	accounts []*account

	acknowledged, refused atomic.Int64
}

// account is a player, who has one score under way at most. The scores count up from 1, so each can be told from the rest.
type account struct {
	player     string
	lastSent   int64
	counted    []int64
	unanswered bool // lastSent may or may not have counted
}

func newLedger(s *server) *ledger {
	s.t.Helper()
	s.create(ledgerBoard, `ranks: DENSE, keepRuns: true, segments: [{name: "country"}]`)
	s.create(ledgerFollower, fmt.Sprintf("ranks: DENSE, source: %q", ledgerBoard))
	l := &ledger{t: s.t}
	for i := range ledgerAccounts {
		l.accounts = append(l.accounts, &account{player: accountID(i)})
	}
	return l
}

func accountID(i int) string { return fmt.Sprint("p", i) }

func countryAfter(value int64) string { return countries[value%int64(len(countries))] }

func (a *account) lastScore() score {
	return score{Board: ledgerBoard, Player: a.player, Value: a.lastSent, Key: strconv.FormatInt(a.lastSent, 10),
		Segments: []segmentValue{{"country", countryAfter(a.lastSent)}}}
}

func (a *account) total() int64 { return sumOf(a.counted) }

func sumOf(values []int64) (sum int64) {
	for _, value := range values {
		sum += value
	}
	return sum
}

// write sends scores until stop is called. The accounts may be read only after that.
func (l *ledger) write(s *server) (stop func()) {
	return keepDoing(l.t, ledgerWriters, func(writer, turn int) bool {
		return l.send(s, l.accounts[writer*accountsEach+turn%accountsEach])
	})
}

// send reports whether the score was answered. One that was refused is never sent again.
func (l *ledger) send(s *server, a *account) bool {
	a.lastSent++
	switch result, code := s.submit(a.lastScore()); code {
	case "":
		a.counted = append(a.counted, a.lastSent)
		l.acknowledged.Add(1)
		return assert.Equal(l.t, a.total(), result.Entry.Score, "the total of %s", a.player)
	case ranking.Unavailable:
		l.refused.Add(1)
		return true
	default:
		assert.True(l.t, worthRetrying(code), "a score failed with %s", code)
		a.unanswered = true
		return false
	}
}

// awaitMore waits until the counter has risen by that much.
func (l *ledger) awaitMore(what string, counter *atomic.Int64, more int) {
	l.t.Helper()
	goal := counter.Load() + int64(more)
	spinUntil(l.t, "more scores are "+what, func() bool { return counter.Load() >= goal || l.t.Failed() })
	require.False(l.t, l.t.Failed())
}

func (l *ledger) awaitAcknowledged(more int) {
	l.t.Helper()
	l.awaitMore("acknowledged", &l.acknowledged, more)
}

// resendUnanswered requires that such a score is a replay if and only if stored has it. It returns how many were each.
func (l *ledger) resendUnanswered(s *server, stored map[string]int64) (replayed, fresh int) {
	l.t.Helper()
	for _, a := range l.accounts {
		if !a.unanswered {
			continue
		}
		result := s.insist(a.lastScore())
		require.Equal(l.t, stored[a.player] != a.total(), result.Replayed, "%s: a score and its receipt were not saved together", a.player)
		a.counted, a.unanswered = append(a.counted, a.lastSent), false
		require.Equal(l.t, a.total(), result.Entry.Score, "%s: the total after a resend", a.player)
		if result.Replayed {
			replayed++
		} else {
			fresh++
		}
	}
	return replayed, fresh
}

// keepDoing has each worker repeat step until that returns false or stop is called, which waits for them.
func keepDoing(t *testing.T, workers int, step func(worker, turn int) bool) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for turn := 0; ctx.Err() == nil && step(worker, turn); {
				turn++
			}
		})
	}
	stop = func() {
		cancel()
		group.Wait()
	}
	t.Cleanup(stop)
	return stop
}
