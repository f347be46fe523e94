package live

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

type brokenSubscriber struct{}

func (brokenSubscriber) enter(*room) { panic("broken") }
func (brokenSubscriber) leave(*room) { panic("broken") }
func (brokenSubscriber) end(error)   {}

func TestAPanicInARoomSparesOtherBoards(t *testing.T) {
	ctx := t.Context()
	s, err := store.New(redistest.Embedded(t), store.Config{})
	require.NoError(t, err)
	defer s.Close()
	hub := New(s)
	defer hub.Close()
	standings := map[string]*Subscription[*Standing]{}
	for _, board := range []string{"broken", "other"} {
		_, err = s.Create(ctx, ranking.Settings{Name: board})
		require.NoError(t, err)
		standings[board], err = hub.Standing(ctx, StandingOptions{Board: board, PlayerID: "a"})
		require.NoError(t, err)
		<-standings[board].C
	}

	require.Equal(t, ranking.Internal, ranking.CodeOf(hub.join(ctx, "broken", nil, brokenSubscriber{})))
	require.Nil(t, <-standings["broken"].C)
	require.Equal(t, ranking.Internal, ranking.CodeOf(standings["broken"].Err()))
	_, err = s.Submit(ctx, store.Submission{Board: "other", PlayerID: "a"})
	require.NoError(t, err)
	require.Equal(t, 1, (<-standings["other"].C).Entry.Rank)
}
