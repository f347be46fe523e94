package store

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

func TestAPanicInAQueueFailsItsBatch(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		var broken atomic.Bool
		w.client.AddHook(hook(func(context.Context, ...redis.Cmder) error {
			if broken.Load() {
				panic("broken")
			}
			return nil
		}))
		broken.Store(true)
		require.Equal(w, ranking.Internal, codeOf(w.try(Submission{PlayerID: "kim"})))
		require.Equal(w, ranking.Internal, codeOf(w.Table(w.Context(), w.name)))
		require.Equal(w, ranking.Internal, codeOf(w.Player(w.Context(), "kim")))
		for _, outcome := range w.SubmitAll(w.Context(), []Submission{{Board: "one", PlayerID: "kim"}, {Board: "two", PlayerID: "kim"}}) {
			require.Equal(w, ranking.Internal, ranking.CodeOf(outcome.Err))
		}

		broken.Store(false)
		w.submit("abe", 1)
		w.requireRows("1 abe 1")
	})
}

func TestAGuardThatPanicsRefusesOnlyItsScore(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		outcomes := w.SubmitAll(w.Context(), []Submission{
			{Board: w.name, PlayerID: "kim", Allow: func(*ranking.Settings) error { panic("broken") }}, {Board: w.name, PlayerID: "abe"},
		})
		require.Equal(w, ranking.Internal, ranking.CodeOf(outcomes[0].Err))
		w.requireRows("1 abe 0")
	})
}
