package storecopy

import (
	"context"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/released"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

func requireNotServed(t *testing.T, target *store.Store) {
	t.Helper()
	const advice = "did not finish; unless it still runs, run `tiebreak copy` again"
	require.ErrorContains(t, target.Check(t.Context()), advice)
	_, err := target.Submit(t.Context(), store.Submission{Board: "plain", PlayerID: "kim"})
	require.ErrorContains(t, err, advice)
	_, err = target.Create(t.Context(), ranking.Settings{Name: "new"})
	require.ErrorContains(t, err, advice)
}

func TestABrokenCopyIsNotServedAndTheNextCompletesIt(t *testing.T) {
	t.Parallel()
	// The connection breaks at the data, the attached set, the states, the jobs and the last step.
	for _, breaksAt := range []string{":order", "zadd\r\n$10\r\n" + sharedKey, ":marked", ":leases:", "$6\r\n#clock"} {
		source, target := redistest.Start(t), redistest.Start(t)
		s, running := populate(t, source.Client(), "tiebreak"), storeOn(t, target.Client(), "")
		require.NoError(t, running.Check(t.Context()))
		proxy := redistest.NewProxy(t, target.Addr)
		proxy.DropRequest(breaksAt)
		_, err := run(t, source.URL(), proxy.URL()+"?max_retries=-1")
		require.Regexp(t, "^the target: .*run it again$", err, breaksAt)
		requireNotServed(t, running)

		_, err = s.Delete(t.Context(), "shared")
		require.NoError(t, err)
		source.Do("DEL", sharedKey, "tiebreak:{@kim}:profile")
		submit(t, s, "plain", "kim", 50)
		expireLease(t, target.Client())
		_, err = run(t, source.URL(), target.URL())
		require.NoError(t, err)
		require.Equal(t, contentOf(t, source.Client()), contentOf(t, target.Client()))
		submit(t, running, "plain", "kim", 60)
	}
}

func TestAnInterruptedCopyIsRefusedByTheLastReleaseToo(t *testing.T) {
	t.Parallel()
	source, target := redistest.Start(t), redistest.Start(t)
	populate(t, source.Client(), "tiebreak")
	ctx, interrupt := context.WithCancel(t.Context())
	require.ErrorContains(t, copyWith(ctx, source.Client(), target.Client(), interrupt), "interrupted")
	require.False(t, target.Client().HExists(t.Context(), registry, "#copy").Val(), "so the next need not wait")

	said, err := exec.CommandContext(t.Context(), released.BinaryFor(t), "--listen", "127.0.0.1:0", "--redis-url", target.URL()).CombinedOutput()
	require.Error(t, err)
	require.Contains(t, string(said), "the store has format unfinished-copy")
}

func TestACopyFailsOnAFullTarget(t *testing.T) {
	t.Parallel()
	source, target := redistest.Start(t), redistest.Start(t)
	populate(t, source.Client(), "tiebreak")
	err := copyWith(t.Context(), source.Client(), target.Client(), func() { target.Do("CONFIG", "SET", "maxmemory", 1) })
	require.ErrorContains(t, err, "OOM")
	requireNotServed(t, storeOn(t, target.Client(), ""))
	target.Do("CONFIG", "SET", "maxmemory", 0)
	_, err = run(t, source.URL(), target.URL())
	require.NoError(t, err)
}

func TestAChangeMeanwhileFailsTheCopy(t *testing.T) {
	t.Parallel()
	source, target := redistest.Start(t), redistest.Start(t)
	var s *store.Store
	for _, c := range []struct {
		want   string
		change func()
	}{
		{`"plain" changed`, func() { submit(t, s, "plain", "kim", 50) }},
		{`"arcade" changed`, func() { submit(t, s, "arcade", "kim", 1) }}, // a run that moves nothing
		{`"arcade" changed`, func() { source.Do("ZPOPMIN", baseOf(t, source.Client(), "arcade")+"outbox") }},
		{`"plain" changed`, func() { source.Do("HSET", baseOf(t, source.Client(), "plain")+"0:claims", "kim", "1 x") }},
		{`"shared" changed`, func() { source.Do("ZINCRBY", sharedKey, 1, "kim") }},
		{`set of leaderboards changed.*"new"`, func() { _, _ = s.Create(t.Context(), ranking.Settings{Name: "new"}) }},
		{`set of leaderboards changed.*"plain"`, func() { _, _ = s.Delete(t.Context(), "plain") }},
		{"", func() { // what an idle server does, and what no board depends on
			_, _ = s.Create(t.Context(), ranking.Settings{Name: "plain"})
			submit(t, s, "plain", "kim", 1)
			source.Do("SET", "tiebreak:{@abe}:profile", "\n{}")
			require.NoError(t, s.Check(t.Context()))
		}},
	} {
		source.Do("FLUSHALL")
		target.Do("FLUSHALL")
		s = populate(t, source.Client(), "tiebreak")
		// The jobs are read when all else has been.
		from, change := source.Client(), sync.OnceFunc(c.change)
		from.AddHook(spy(func(cmd redis.Cmder) {
			if strings.Contains(cmd.String(), "hgetall tiebreak:{#jobs}") {
				change()
			}
		}))
		_, _, err := store.Copy(t.Context(), from, target.Client(), "", nil)
		if c.want == "" {
			require.NoError(t, err)
			continue
		}
		require.Regexp(t, c.want, err)
		requireNotServed(t, storeOn(t, target.Client(), ""))
		require.NotRegexp(t, ":state|:marked|#jobs", keysOf(t, target.Client()), "or a server there would work on it")

		_, err = run(t, source.URL(), target.URL())
		require.NoError(t, err)
		require.Equal(t, contentOf(t, source.Client()), contentOf(t, target.Client()))
	}
}
