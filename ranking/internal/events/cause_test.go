package events_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/trace"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// spanNamed returns a sampled span whose ids follow from the name.
func spanNamed(name string) trace.SpanContext {
	sum := sha256.Sum256([]byte(name))
	return trace.NewSpanContext(trace.SpanContextConfig{
		TraceID: trace.TraceID(sum[:16]), SpanID: trace.SpanID(sum[24:]), TraceFlags: trace.FlagsSampled, Remote: true,
	})
}

func (w *world) in(span string) context.Context {
	return trace.ContextWithSpanContext(w.Context(), spanNamed(span))
}

func (w *world) must(_ any, err error) {
	w.Helper()
	require.NoError(w, err)
}

func reporting(kinds ...ranking.EventKind) *ranking.EventRules {
	return &ranking.EventRules{Kinds: kinds}
}

func score(board, player string, points int64) store.Submission {
	return store.Submission{Board: board, PlayerID: player, Score: ranking.Whole(points)}
}

// requireCauses delivers from s, and requires just these events, as "board kind player previous",
// each with the span of that name or with none.
func (w *world) requireCauses(s *store.Store, want map[string]string) {
	w.Helper()
	// The span of the caller of DeliverEvents is no event's cause.
	ctx, stop := context.WithTimeout(w.in("courier"), patience)
	defer stop()
	var mu sync.Mutex
	got := map[string]trace.SpanContext{}
	s.DeliverEvents(ctx, func(ctx context.Context, e *store.Event) error {
		mu.Lock()
		defer mu.Unlock()
		event := strings.TrimSpace(fmt.Sprint(e.Board, " ", e.Kind, " ", e.PlayerID, " ", e.PreviousPlayerID))
		if got[event] = trace.SpanContextFromContext(ctx); len(got) == len(want) {
			stop()
		}
		return nil
	})
	spans := map[string]trace.SpanContext{}
	for event, name := range want {
		if spans[event] = (trace.SpanContext{}); name != "" {
			spans[event] = spanNamed(name)
		}
	}
	require.Equal(w, spans, got)
}

func TestEachWriteIsTheCauseOfItsEvents(t *testing.T) {
	each(t, func(w *world) {
		want := map[string]string{}
		// Each case has a source without events, led by ant, and a follower that has them.
		family := func(name, event string) context.Context {
			w.must(w.store.Create(w.Context(), ranking.Settings{Name: name, KeepRuns: true}))
			w.must(w.store.Create(w.Context(), ranking.Settings{Name: name + "-f", Source: &name, Events: reporting(ranking.LeaderChanged)}))
			w.must(w.store.Submit(w.Context(), score(name, "ant", 5)))
			w.must(w.store.Submit(w.Context(), score(name, "bee", 4)))
			want[name+"-f LEADER_CHANGED ant"], want[name+"-f LEADER_CHANGED "+event] = "", name
			return w.in(name)
		}
		w.must(w.store.Submit(family("submit", "cat ant"), score("submit", "cat", 6)))
		w.must(w.store.SetScore(family("set", "bee ant"), store.Correction{Board: "set-f", PlayerID: "bee", Score: ranking.Whole(9)}))
		w.must(w.store.Remove(family("remove", "bee ant"), store.Removal{Board: "remove-f", PlayerID: "ant"}))
		w.must(w.store.Ban(family("ban", "bee ant"), "ban", "ant", nil))

		ctx := family("unban", "ant bee")
		w.must(w.store.Ban(w.Context(), "unban", "ant", nil))
		w.must(w.store.Unban(ctx, "unban", "ant"))
		want["unban-f LEADER_CHANGED bee ant"] = ""

		ctx = family("judge", "cat ant")
		run, err := w.store.Propose(w.Context(), score("judge", "cat", 6))
		require.NoError(w, err)
		w.must(w.store.Judge(ctx, store.Judgement{Board: "judge", RunID: run.ID, Status: ranking.Counted}))

		w.must(w.store.Create(w.Context(), ranking.Settings{Name: "pass", Events: reporting(ranking.PlayersPassed)}))
		w.must(w.store.Submit(w.in("other"), score("pass", "ant", 1)))
		w.must(w.store.Submit(w.in("pass"), score("pass", "bee", 2)))
		want["pass PLAYERS_PASSED bee"] = "pass"

		closesAt := time.Now().Add(-time.Second)
		w.must(w.store.Create(w.in("other"), ranking.Settings{Name: "end", ClosesAt: &closesAt, Events: reporting(ranking.PeriodEnded, ranking.PeriodFinal)}))
		w.must(w.store.Finalize(w.in("finalize"), "end", nil))
		want["end PERIOD_ENDED"], want["end PERIOD_FINAL"] = "", "finalize"

		w.requireCauses(w.store, want)
	})
}

func TestScoresInOneBatchKeepTheirOwnCauses(t *testing.T) {
	each(t, func(w *world) {
		w.must(w.store.Create(w.Context(), ranking.Settings{Name: "runs", KeepRuns: true, Events: reporting(ranking.RunProposed)}))
		want := map[string]string{}
		var proposing sync.WaitGroup
		for i := range 20 {
			player, ctx, span := fmt.Sprint("p", i), w.Context(), ""
			if i%2 == 0 {
				ctx, span = w.in(player), player
			}
			want["runs RUN_PROPOSED "+player] = span
			proposing.Go(func() {
				_, err := w.store.Propose(ctx, score("runs", player, 1))
				assert.NoError(w, err)
			})
		}
		proposing.Wait()
		w.requireCauses(w.store, want)
	})
}

func TestOnlyASampledCauseIsStored(t *testing.T) {
	each(t, func(w *world) {
		span := spanNamed("cause")
		w.lead("ant")
		w.must(w.store.Submit(trace.ContextWithSpanContext(w.Context(), span.WithTraceFlags(0)), score("board", "bee", 2)))
		w.must(w.store.Submit(w.in("cause"), score("board", "cat", 3)))
		stored, err := w.client.ZRange(w.Context(), w.outbox, 0, -1).Result()
		require.NoError(w, err)
		require.Regexp(w, `^L \d+ \d+ 0 \d+ \nant\t`, stored[0])
		require.Regexp(w, `^L \d+ \d+ 0 \d+ \nbee\t`, stored[1])
		require.Regexp(w, fmt.Sprintf(`^L \d+ \d+ 0 \d+  %s-%s\ncat\t`, span.TraceID(), span.SpanID()), stored[2])
	})
}

func TestTracedEventsAreErasedAndCopied(t *testing.T) {
	each(t, func(w *world) {
		for i, player := range []string{"ant", "bee", "cat"} {
			w.must(w.store.Submit(w.in(player), score("board", player, int64(i))))
		}
		w.must(w.store.Erase(w.in("erase"), "ant"))

		target := redistest.Embedded(w)
		_, _, err := store.Copy(w.Context(), w.client, target, "", nil)
		require.NoError(w, err)
		copied, err := store.New(target, store.Config{Logger: slog.New(slog.DiscardHandler)})
		require.NoError(w, err)
		defer copied.Close()
		w.requireCauses(copied, map[string]string{"board LEADER_CHANGED cat bee": "cat", "board EVENTS_DROPPED": "erase"})
		w.deliver()
		w.answer(nil, "cat", "dropped 2")
	})
}
