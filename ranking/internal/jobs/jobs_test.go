package jobs

import (
	"context"
	"errors"
	"log/slog"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking/internal/clock"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
)

var errStopped = errors.New("stopped")

// counting is a job of three steps. It notes each position, and calls what at has for it first.
func counting(positions *[]string, at map[string]func() error) Job {
	return Job{Kind: "count", Subject: "a b", Step: func(_ context.Context, position string) (string, error) {
		if do := at[position]; do != nil {
			if err := do(); err != nil {
				return "", err
			}
		}
		*positions = append(*positions, position)
		return map[string]string{"": "1 x", "1 x": "2"}[position], nil
	}}
}

type fixture struct {
	*testing.T
	Runner
	client redis.UniversalClient
}

func withNoJobs(t *testing.T, test func(f fixture)) {
	t.Parallel()
	redistest.Each(t, func(t *testing.T, client redis.UniversalClient) {
		l := link.New(client, 0, slog.New(slog.DiscardHandler))
		test(fixture{t, Runner{Link: l, Clock: clock.New(l), Keys: keys.Space{Prefix: "p"}}, client})
	})
}

// afterAFailure runs test where the job has stopped at its second step.
func afterAFailure(t *testing.T, test func(f fixture)) {
	withNoJobs(t, func(f fixture) {
		require.ErrorIs(f, f.Runner.Run(f.Context(), counting(new([]string), stopAt("1 x"))), errStopped)
		test(f)
	})
}

func stopAt(position string) map[string]func() error {
	return map[string]func() error{position: func() error { return errStopped }}
}

// endLease ends the job's lease, if it has one.
func (f fixture) endLease() {
	leases := string(f.Keys.Jobs("count").Leases)
	if err := f.client.ZScore(f.Context(), leases, "a b").Err(); !errors.Is(err, redis.Nil) {
		require.NoError(f, err)
		require.NoError(f, f.client.ZAdd(f.Context(), leases, redis.Z{Member: "a b"}).Err())
	}
}

func (f fixture) resumed(at map[string]func() error) (positions []string) {
	require.NoError(f, f.resume(f.Context(), counting(&positions, at), nil))
	return positions
}

func TestAJobIsResumedOnceItsLeaseHasRunOut(t *testing.T) {
	afterAFailure(t, func(f fixture) {
		kinds := []Kind{{Name: "other"}, {Name: "count", StepOf: func(string) Step { return nil }}}
		require.Empty(f, f.due(f.Context(), kinds, jobsAtOnce))
		require.Empty(f, f.resumed(nil))

		f.endLease()
		require.Equal(f, []Job{{Kind: "count", Subject: "a b"}}, f.due(f.Context(), kinds, jobsAtOnce))
		require.Equal(f, []string{"1 x", "2"}, f.resumed(nil))
		require.Empty(f, f.resumed(nil), "it is done")
	})
}

func TestThePassThatARequestAskedForOutlivesIt(t *testing.T) {
	afterAFailure(t, func(f fixture) {
		require.ErrorIs(f, f.Runner.Run(f.Context(), counting(new([]string), stopAt("2"))), errStopped)
		f.endLease()
		require.Equal(f, []string{"2", "", "1 x", "2"}, f.resumed(nil))
	})
}

func TestAServerGivesWayToARequest(t *testing.T) {
	afterAFailure(t, func(f fixture) {
		f.endLease()
		var requested []string
		require.Equal(f, []string{"1 x"}, f.resumed(map[string]func() error{
			"1 x": func() error { return f.Runner.Run(f.Context(), counting(&requested, nil)) },
		}))
		require.Equal(f, []string{"1 x", "2", "", "1 x", "2"}, requested)
	})
}

func (f fixture) loseJob() error {
	jobs := f.Keys.Jobs("count")
	return f.client.Del(f.Context(), string(jobs.Leases), string(jobs.Progress)).Err()
}

// A failover can lose the job itself, so its absence says nothing of the work.
func TestARequestFinishesItsPassThoughTheJobVanishes(t *testing.T) {
	afterAFailure(t, func(f fixture) {
		var positions []string
		require.NoError(f, f.Runner.Run(f.Context(), counting(&positions, map[string]func() error{"1 x": f.loseJob})))
		require.Equal(f, []string{"1 x", "2", "", "1 x", "2"}, positions)
	})
}

func TestARequestStoresAgainAJobThatAnotherEndedBeforeItsFirstWrite(t *testing.T) {
	afterAFailure(t, func(f fixture) {
		require.NoError(f, f.loseJob())
		job := counting(new([]string), stopAt("2"))
		job.Start = func() error { return f.Runner.Run(f.Context(), counting(new([]string), nil)) }
		require.ErrorIs(f, f.Runner.Run(f.Context(), job), errStopped)
		f.endLease()
		require.Equal(f, []string{"2"}, f.resumed(nil))
	})
}
