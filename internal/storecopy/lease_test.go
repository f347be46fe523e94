package storecopy

import (
	"fmt"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// afterEachScript returns a client that calls do once a script has been answered.
func afterEachScript(server *redistest.Server, do func()) *redis.Client {
	client := server.Client()
	client.AddHook(spy(func(cmd redis.Cmder) {
		if cmd.Name() == "eval" {
			do()
		}
	}))
	return client
}

func TestACopyWaitsOnlyForALeaseThatIsNotRenewed(t *testing.T) {
	t.Parallel()
	source, target := redistest.Start(t), redistest.Start(t)
	populate(t, source.Client(), "tiebreak")
	leaseEnd := int64(9e15)
	renew := func() {
		leaseEnd++
		target.Do("HSET", registry, "#format", "unfinished-copy", "#copy", fmt.Sprint("other ", leaseEnd))
	}
	renew()
	_, _, err := store.Copy(t.Context(), source.Client(), afterEachScript(target, renew), "", nil)
	require.ErrorContains(t, err, "another copy is writing")
	require.Equal(t, []string{registry}, keysOf(t, target.Client()))

	expire := sync.OnceFunc(func() { expireLease(t, target.Client()) })
	_, _, err = store.Copy(t.Context(), source.Client(), afterEachScript(target, expire), "", nil)
	require.NoError(t, err)
}

func TestOfTwoCopiesAtOnceOnlyOneSucceeds(t *testing.T) {
	t.Parallel()
	first, second, target := redistest.Start(t), redistest.Start(t), redistest.Start(t)
	populate(t, first.Client(), "tiebreak")
	populate(t, second.Client(), "tiebreak")

	t.Run("the first goes on", func(t *testing.T) {
		waits, refused := make(chan struct{}), make(chan error, 1)
		to := afterEachScript(target, sync.OnceFunc(func() { close(waits) }))
		require.NoError(t, copyWith(t.Context(), first.Client(), target.Client(), func() {
			go func() { refused <- copyWith(t.Context(), second.Client(), to, func() {}) }()
			<-waits
		}))
		require.Regexp(t, "another copy is writing|already holds leaderboards", <-refused)
		require.Equal(t, contentOf(t, first.Client()), contentOf(t, target.Client()))
	})

	t.Run("the first falls silent", func(t *testing.T) {
		target.Do("FLUSHALL")
		require.ErrorContains(t, copyWith(t.Context(), first.Client(), target.Client(), func() {
			expireLease(t, target.Client())
			_, err := run(t, second.URL(), target.URL())
			require.NoError(t, err)
		}), "another copy has taken the target over")
		require.Equal(t, contentOf(t, second.Client()), contentOf(t, target.Client()))
	})
}
