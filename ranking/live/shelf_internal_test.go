package live

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func TestTheShelfHoldsTheSpansLastUsedWithinItsBound(t *testing.T) {
	sh, spans := newShelf(), make([]*span, 100)
	for i := range spans {
		spans[i] = &span{Span: boards.Span{Bytes: 1 << 20}}
		sh.put(spans[i], nil)
		_, isKept := sh.get(spans[0])
		require.True(t, isKept)
		require.LessOrEqual(t, sh.messages.Len(), 64)
	}
	for _, s := range spans {
		sh.drop(s)
		sh.put(s, nil)
	}
	require.Equal(t, []int{0, 0}, []int{sh.bytes, sh.messages.Len()})
}

func TestRelaysShareAPassageUntilAnErasureEmptiesTheShelf(t *testing.T) {
	ctx := t.Context()
	s, err := store.New(redistest.Embedded(t), store.Config{})
	require.NoError(t, err)
	defer s.Close()
	hub := New(s)
	defer hub.Close()
	_, err = s.Create(ctx, ranking.Settings{Name: "b"})
	require.NoError(t, err)
	scores := s.SubmitAll(ctx, []store.Submission{{Board: "b", PlayerID: "abe"}, {Board: "b", PlayerID: "kim"}})
	after, until := scores[0].Result.Version, scores[1].Result.Version
	feed, err := hub.Changes(ctx, ChangesOptions{Board: "b", After: &after})
	require.NoError(t, err)
	resumed := <-feed.C

	// The relay has let go of its passage, so this may parse again, but only once.
	first, err := hub.rooms["b"].history.next(ctx, after, until)
	require.NoError(t, err)
	second, err := hub.rooms["b"].history.next(ctx, after, until)
	require.NoError(t, err)
	require.Same(t, first, second)
	require.Equal(t, resumed.Version, first.between(after, until)[0].Version)

	require.Positive(t, hub.shelf.bytes)
	_, err = s.Erase(ctx, "kim")
	require.NoError(t, err)
	for (<-feed.C).Kind != store.Sync {
	}
	require.Zero(t, hub.shelf.bytes)
}
