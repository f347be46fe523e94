package sortedset

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

// filled makes a set of two whole steps, in which pN has the value N.
func filled(server *redistest.Server) Flags {
	add := []any{"ZADD", "set"}
	for i := range 2 * stepMembers {
		add = append(add, i, fmt.Sprint("p", i))
	}
	server.Do("DEL", "set")
	server.Do(add...)
	return Flags{RedisURL: server.AddUser("reader", "secret", "~set -@all +type +zcard +zrange +zrevrange"), Key: "set"}
}

func TestReadNoticesAWriteBetweenSteps(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	for name, write := range map[string][]any{
		"none":                     {"PING"},
		"a member that was read":   {"ZADD", "set", 5.5, "p5"},
		"a move ahead of the walk": {"ZADD", "set", 9000, "p5"},
		"a move behind it":         {"ZADD", "set", -1, "p1500"},
		"a new last member":        {"ZADD", "set", 9000, "new"},
		"a removal":                {"ZREM", "set", "p1500"},
		"the set":                  {"DEL", "set"},
	} {
		seen := 0
		err := Read(t.Context(), filled(server), func(set *Set) error {
			return set.Walk(t.Context(), false, func(members []Member) error {
				if seen += len(members); seen == stepMembers {
					server.Do(write...)
				}
				return nil
			})
		})
		if name == "none" {
			require.NoError(t, err)
			require.Equal(t, 2*stepMembers, seen)
		} else {
			require.ErrorIs(t, err, ErrChanged, name)
		}
	}
}

func TestAMemberThatMovesToAndFroCannotTearTwoWalksAlike(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	err := Read(t.Context(), filled(server), func(set *Set) error {
		tear := func(stride int64) error {
			defer server.Do("ZADD", "set", 5, "p5")
			return set.walk(t.Context(), false, stride, func([]Member) error {
				server.Do("ZADD", "set", 9000, "p5")
				return nil
			})
		}
		require.NoError(t, tear(stepMembers))
		require.ErrorIs(t, tear(otherStepMembers), ErrChanged)
		return nil
	})
	require.ErrorIs(t, err, ErrChanged)
}
