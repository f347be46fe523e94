package live

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking/store"
)

func TestOnlyAWriteThatCompetesWithStatesHoldsBackWhatIsSaved(t *testing.T) {
	b, now := newBudget(1000, 1000), time.Now()
	b.giveWay(now)
	require.Zero(t, b.claim(b.draw(999*rowsPerState, now), now))

	now = now.Add(time.Hour)
	number := b.draw(999*rowsPerState, now)
	for range 3 {
		b.giveWay(now)
		require.Equal(t, holdTime, b.claim(number, now))
		now = now.Add(holdTime - time.Millisecond)
	}
	require.Positive(t, b.claim(number, now))
	require.Zero(t, b.claim(number, now.Add(time.Millisecond)))
}

func TestALargeBroadcastKeepsUpUnlessWritesCompete(t *testing.T) {
	const cores, watchers = 2, 30_000
	b, now := newBudget(cores*statesPerCore, cores*idleStatesPerCore), time.Now()
	broadcast := func() (last float64) {
		b.giveWay(now)
		for range watchers {
			last = b.draw(1, now)
		}
		return last
	}
	for range 5 {
		require.Less(t, b.claim(broadcast(), now), 600*time.Millisecond)
		now = now.Add(time.Second)
	}

	last := broadcast()
	for range time.Second / holdTime {
		b.giveWay(now)
		now = now.Add(holdTime)
	}
	b.advance(now.Add(holdTime))
	require.InDelta(t, watchers-cores*(statesPerCore+idleStatesPerCore*holdTime.Seconds()), last-b.called, 1)
}

func TestAQueueSlowsDownWhileItsRoomsWakeLate(t *testing.T) {
	b, now := newBudget(1000, 1000), time.Now()
	b.claim(b.draw(999*rowsPerState, now), now)
	waitAfter := func(lateness time.Duration, rooms int) time.Duration {
		due := now.Add(time.Microsecond)
		now = due.Add(lateness)
		for range rooms {
			b.woke(due, now)
		}
		b.draw(1e6*rowsPerState, now)
		return b.claim(b.called+b.saved+1000, now)
	}
	require.Equal(t, time.Second, waitAfter(maxLateness, 1).Round(time.Second))
	for _, seconds := range []float64{2, 4, 6, 6} {
		require.InDelta(t, seconds, waitAfter(maxLateness+1, 3).Seconds(), 0.1)
	}
	now = now.Add(recovery)
	require.Equal(t, time.Second, waitAfter(0, 1).Round(time.Second))
}

func TestMovesAreKeptOnlyForThoseWhoWaitAndWithinABound(t *testing.T) {
	table, now := &liveTable{room: &room{}}, time.Now()
	s := &standingSubscriber{playerID: "a"}
	s.watch(table)
	table.room.rest(s, now.Add(time.Minute))
	sweepAfter := func(moves int) int {
		for range moves {
			table.applyToStandings([]*store.Change{{PlayerID: "b"}})
		}
		table.sweepStandings(now)
		return len(table.standings.moves.kept)
	}
	require.Equal(t, maxMissedMoves, sweepAfter(maxMissedMoves))
	require.Zero(t, sweepAfter(1))
	require.Equal(t, 1, sweepAfter(1))

	table.room.giveUpTurn(&s.timing)
	now = now.Add(idleSweepPause)
	require.Zero(t, sweepAfter(0))
}
