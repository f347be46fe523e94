package store

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

var everyEvent = &ranking.EventRules{Kinds: []ranking.EventKind{
	ranking.LeaderChanged, ranking.PlayersPassed, ranking.PeriodEnded, ranking.PeriodFinal, ranking.RunProposed,
}}

// receive prints what deliver returns.
func (w *world) receive(count int) (lines []string) {
	for _, e := range w.deliver(count) {
		lines = append(lines, eventLine(e))
	}
	return lines
}

// deliver delivers events and runs jobs until it has that many.
func (w *world) deliver(count int) (received []*Event) {
	ctx, stop := context.WithTimeout(w.Context(), time.Minute)
	var services sync.WaitGroup
	defer services.Wait()
	defer stop()
	events := make(chan *Event, count)
	services.Go(func() { w.ResumeJobs(ctx) })
	services.Go(func() {
		w.DeliverEvents(ctx, func(ctx context.Context, e *Event) error {
			select {
			case events <- e:
			case <-ctx.Done():
			}
			return ctx.Err()
		})
	})
	for len(received) < count && ctx.Err() == nil {
		select {
		case e := <-events:
			received = append(received, e)
		case <-ctx.Done():
		}
	}
	return received
}

func eventLine(e *Event) string {
	switch e.Kind {
	case ranking.LeaderChanged:
		return fmt.Sprintf("%s leads with %s, after %q", e.PlayerID, e.ScoreText, e.PreviousPlayerID)
	case ranking.PlayersPassed:
		return fmt.Sprint(e.PlayerID, " at ", e.Rank, " passed ", e.Passed)
	case ranking.RunProposed:
		return e.PlayerID + " proposed " + e.ScoreText
	default:
		return fmt.Sprint(e.Kind, " ", e.Count)
	}
}

func TestABoardsEventsComeInOrder(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Day}, KeepRuns: true, FinalAfter: new(0), Events: everyEvent})
		w.travel(monday)
		w.run("ant", 10)
		w.run("bee", 5)
		w.judge(w.run("cat", 20), ranking.Void)
		must(w.propose("secret", 7))
		must(w.propose("bee", 30))
		must(w.Erase(w.Context(), "secret"))
		w.travel(monday.Add(day))
		require.Equal(w, 6, must(w.Backlog(w.Context())).Events)

		require.Equal(w, []string{
			`ant leads with 10, after ""`, `cat leads with 20, after "ant"`, "cat at 1 passed [{ant 2} {bee 3}]", `ant leads with 10, after "cat"`,
			"bee proposed 30", "EVENTS_DROPPED 1", "PERIOD_ENDED 2", "PERIOD_FINAL 2",
		}, w.receive(8))
		must(w.Delete(w.Context(), w.name))
		w.requireTidy()
	})
}

func TestAClosedFollowerEndsBeforeABanOnItsSourceReachesIt(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		w.follow("cup", ranking.Settings{ClosesAt: &monday, Events: everyEvent})
		w.submit("ant", 2)
		w.submit("bee", 1)
		w.travel(monday)
		must(w.Ban(w.Context(), w.name, "ant", nil))
		require.Equal(w, []string{`ant leads with 2, after ""`, "PERIOD_ENDED 2", `bee leads with 1, after "ant"`}, w.receive(3))
	})
}

func TestAnExpiredPeriodHasNoEventButItsEnd(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Schedule: &ranking.Schedule{Unit: ranking.Day, Keep: new(0)}, Events: everyEvent})
		w.travel(monday)
		w.submit("ant", 2)
		w.submit("bee", 1)
		w.travel(monday.Add(day))
		must(w.Ban(w.Context(), w.name, "ant", nil))
		must(w.Update(w.Context(), w.name, func(s *ranking.Settings) { s.Schedule.Keep, s.FinalAfter = new(5), new(0) }))
		w.submit("cat", 1) // which announces what is due, and sweeps
		w.submit("doe", 2)
		require.Equal(w, []string{
			`ant leads with 2, after ""`, "PERIOD_ENDED 2", `cat leads with 1, after ""`, `doe leads with 2, after "cat"`,
		}, w.receive(4))
	})
}
