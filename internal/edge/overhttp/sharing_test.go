package overhttp

import (
	"net/http"
	"testing"
	"testing/synctest"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/auth"
)

func TestArrivalsShareTheNextExecutionOnly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s sharing
		kim, text := auth.Caller{Role: auth.Player, PlayerID: "kim"}, []byte("query")
		leaders, followers := make(chan *turn, 9), make(chan *turn, 9)
		arrive := func() {
			if turn, leads := s.await(kim, http.MethodPost, text); leads {
				leaders <- turn
			} else {
				followers <- turn
			}
		}
		running := s.enter(kim, http.MethodPost, text)
		for range 3 {
			go arrive()
		}
		synctest.Wait()
		require.Empty(t, leaders)
		s.leave(running)
		first := <-leaders

		// One who comes after that execution started must not get its answer, nor wait for it without end.
		go arrive()
		second := <-leaders
		require.NotSame(t, first, second)
		require.Empty(t, followers)

		first.response = &graphql.Response{}
		s.finish(first)
		require.Same(t, first.response, (<-followers).response)
		require.Same(t, first.response, (<-followers).response)
		s.finish(second)
		require.Empty(t, s.lines)
	})
}
