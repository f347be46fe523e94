package events_test

import (
	"flag"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

const day, maxWaiting = 24 * time.Hour, 100_000

// These tests mostly wait for a poll, so more of them run at once than there are cores.
func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "16")
	os.Exit(m.Run())
}

func TestPausesGrowToALimitAndStartOverAfterASuccess(t *testing.T) {
	each(t, func(w *world) {
		requirePause := func(event string, outcome error, failures int, want time.Duration) {
			w.Helper()
			held, before := w.next(event), time.Now().Truncate(time.Microsecond)
			held.answer <- outcome
			due := w.endPause(failures)
			require.WithinRange(w, due, before.Add(want), time.Now().Add(want))
		}
		w.lead("ant", "bee")
		w.failSince(4, time.Hour)
		w.deliver()
		requirePause("ant", errDown, 5, 16*time.Second)
		requirePause("ant", errPanic, 6, 30*time.Second)
		w.answer(nil, "ant")
		w.answer(errDown, "bee")
		w.awaitFailures(1)
		w.answer(nil, "bee")
		w.requireIdle()
	})
}

func TestEventsAreGivenUpAfterADayOfFailuresAndCounted(t *testing.T) {
	each(t, func(w *world) {
		w.lead("ant")
		w.wait(w.copies(3, day+time.Hour))
		w.lead("bee")
		w.failSince(3000, day+time.Minute)
		w.deliver()
		// The fourth has not waited for a day itself.
		w.answer(errDown, "ant", "ant", "ant", "ant")
		w.endPause(3004)
		require.Equal(w, 2, w.backlog())
		w.answer(nil, "ant", "bee", "dropped 3")
		w.requireIdle()
	})
}

func TestAnOldEventIsKeptUntilTriesHaveFailedForADay(t *testing.T) {
	each(t, func(w *world) {
		w.lead("ant")
		w.wait(w.copies(1, 30*day))
		w.failSince(3000, day-time.Hour)
		w.deliver()
		first := w.next("ant")
		first.answer <- errDown
		w.endPause(3001)
		again := w.next("ant")
		require.Equal(w, first.Event, again.Event)
		again.answer <- nil
		w.answer(nil, "ant")
		w.requireIdle()
	})
}

func TestAReportThatIsGivenUpHandsItsCountOn(t *testing.T) {
	each(t, func(w *world) {
		w.lead("ant", "bee", "cat")
		_, err := w.store.Erase(w.Context(), "bee")
		require.NoError(w, err)
		// All that waits becomes two days old: ant's event, and the report of the two that named bee.
		var aged []redis.Z
		for i := range 2 {
			aged = append(aged, w.copies(1, 2*day-time.Duration(i)*time.Hour)...)
			w.remove(w.client.ZRange(w.Context(), w.outbox, 0, 0))
		}
		w.wait(aged)
		w.failSince(3000, 2*day)
		w.deliver()
		w.answer(errDown, "ant", "dropped 2")
		w.answer(nil, "dropped 3")
		w.requireIdle()
	})
}

func TestAnEventThatIsErasedDuringItsTryTakesNoOtherWithIt(t *testing.T) {
	each(t, func(w *world) {
		w.lead("ant", "bee", "cat")
		w.deliver()
		held := w.next("ant")
		_, err := w.store.Erase(w.Context(), "ant")
		require.NoError(w, err)
		held.answer <- nil
		w.answer(nil, "cat", "dropped 2")
		w.requireIdle()
	})
}

func TestTheOldestAreDroppedPastTheLimit(t *testing.T) {
	eachAtTheLimit(t, func(w *world) {
		w.lead("ant")
		old := w.copies(maxWaiting-2, time.Hour)
		for some := range slices.Chunk(old, 10_000) {
			w.wait(some)
		}
		oldest := func() any { return w.client.ZRange(w.Context(), w.outbox, 0, 0).Val()[0] }
		w.lead("bee")
		require.Equal(w, maxWaiting, w.backlog())
		require.Equal(w, old[0].Member, oldest())

		w.lead("cat", "dog", "eel")
		require.Equal(w, maxWaiting, w.backlog())
		require.Equal(w, old[3].Member, oldest())

		// The report joins a full outbox, and must push out no more.
		w.deliver()
		w.answer(nil, "ant")
		held := w.next("ant")
		require.Equal(w, maxWaiting, w.backlog())
		require.Equal(w, old[4].Member, oldest())
		w.remove(w.client.ZRangeArgs(w.Context(), redis.ZRangeArgs{Key: w.outbox, ByScore: true, Start: "-inf", Stop: int64(old[len(old)-1].Score)}))
		held.answer <- nil
		w.answer(nil, "ant", "bee", "cat", "dog", "eel", "dropped 3")
		w.requireIdle()
	})
}

func TestAReportGetsThroughWhileTheOutboxOverflows(t *testing.T) {
	eachAtTheLimit(t, func(w *world) {
		w.lead("ant")
		for some := range slices.Chunk(w.copies(maxWaiting-1, time.Hour), 10_000) {
			w.wait(some)
		}
		w.deliver()
		held := w.next("ant")
		w.lead("bee") // which drops the one that is being tried
		held.answer <- nil
		held = w.next("ant")

		// The report has come to the front, and the outbox is still full.
		waiting := w.client.ZRangeWithScores(w.Context(), w.outbox, -1, -1).Val()
		require.Regexp(w, "^D ", waiting[0].Member)
		w.wait([]redis.Z{{Score: 1, Member: waiting[0].Member}})
		w.lead("cat", "dog")
		held.answer <- nil
		w.next("dropped 1")
	})
}

func TestThePatrolFindsAnEventOfWhichNoWordCame(t *testing.T) {
	each(t, func(w *world) {
		w.deliver()
		w.lead("ant")
		heard := w.next("ant")
		stored := w.copies(1, 0)
		heard.answer <- nil
		w.requireIdle()

		w.wait(stored)
		w.answer(nil, "ant")
		w.requireIdle()
	})
}
