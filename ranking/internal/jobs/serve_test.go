package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (f fixture) offer() error { return f.Offer(f.Context(), "count", "a b") }

func (f fixture) requireDueIn(want time.Duration) {
	f.Helper()
	micros, err := f.client.ZScore(f.Context(), string(f.Keys.Jobs("count").Leases), "a b").Result()
	require.NoError(f, err)
	require.WithinDuration(f, time.Now().Add(want), time.UnixMicro(int64(micros)), time.Minute)
}

func (f fixture) requireNoJobs() {
	f.Helper()
	jobs := f.Keys.Jobs("count")
	require.Zero(f, f.client.Exists(f.Context(), string(jobs.Leases), string(jobs.Progress)).Val())
}

var wholePass = []string{"", "1 x", "2"}

func TestAPausedJobGoesOnFromItsPositionAndAnOfferDoesNotWakeIt(t *testing.T) {
	withNoJobs(t, func(f fixture) {
		require.NoError(f, f.offer())
		require.NoError(f, f.resume(f.Context(), Job{Kind: "count", Subject: "a b", Step: func(context.Context, string) (string, error) {
			return "2", Pause(time.Hour)
		}}, nil))
		f.requireDueIn(time.Hour)
		require.NoError(f, f.offer())
		f.requireDueIn(time.Hour)
		require.Empty(f, f.resumed(nil))

		f.endLease()
		require.Equal(f, []string{"2", "", "1 x", "2"}, f.resumed(nil))
		f.requireNoJobs()
	})
}

func TestOffersOfAJobThatHasNotBegunMakeOnePass(t *testing.T) {
	withNoJobs(t, func(f fixture) {
		require.NoError(f, f.offer())
		require.NoError(f, f.offer())
		require.Equal(f, wholePass, f.resumed(nil))
		f.requireNoJobs()
	})
}

func TestAnOfferDuringTheLastStepKeepsTheJob(t *testing.T) {
	withNoJobs(t, func(f fixture) {
		require.NoError(f, f.offer())
		require.Equal(f, wholePass, f.resumed(map[string]func() error{"2": f.offer}))
		require.Equal(f, wholePass, f.resumed(nil), "it is due at once")
		f.requireNoJobs()
	})
}

func TestAnOfferLeavesAJobWithItsHolder(t *testing.T) {
	withNoJobs(t, func(f fixture) {
		require.NoError(f, f.offer())
		require.Equal(f, wholePass, f.resumed(map[string]func() error{"1 x": func() error {
			require.NoError(f, f.offer())
			require.Empty(f, f.resumed(nil))
			return nil
		}}))
	})
}

func TestALeftJobIsDueAtItsEarliestTime(t *testing.T) {
	withNoJobs(t, func(f fixture) {
		require.NoError(f, f.Leave(f.Context(), "count", "a b", time.Hour))
		f.requireDueIn(time.Hour)
		require.Empty(f, f.resumed(nil))
		require.NoError(f, f.Leave(f.Context(), "count", "a b", 0))
		require.NoError(f, f.Leave(f.Context(), "count", "a b", time.Hour))
		require.Equal(f, wholePass, f.resumed(nil))
		f.requireNoJobs()
	})
}

// The step chose its pause from what it read before the change that woke the job.
func TestAPauseDoesNotUndoALeaveThatCameDuringItsStep(t *testing.T) {
	withNoJobs(t, func(f fixture) {
		require.NoError(f, f.offer())
		f.resumed(map[string]func() error{"": func() error {
			require.NoError(f, f.Leave(f.Context(), "count", "a b", 0))
			return Pause(time.Hour)
		}})
		require.Equal(f, wholePass, f.resumed(nil))
	})
}

func TestACancelledJobIsNotStoredAgainByItsWorker(t *testing.T) {
	withNoJobs(t, func(f fixture) {
		for _, outcome := range []error{nil, Pause(time.Hour)} {
			require.NoError(f, f.offer())
			positions := f.resumed(map[string]func() error{"1 x": func() error {
				require.NoError(f, f.Cancel(f.Context(), "count", "a b"))
				return outcome
			}})
			require.NotContains(f, positions, "2")
			f.requireNoJobs()
		}
		require.NoError(f, f.Cancel(f.Context(), "count", "a b"))
		f.requireNoJobs()
	})
}

func TestMoreJobsThanWorkersAllRunBesideOneThatHangs(t *testing.T) {
	withNoJobs(t, func(f fixture) {
		const count = 8
		f.AtOnce, f.Lease = 4, time.Hour
		require.NoError(f, f.Offer(f.Context(), "count", "hangs"))
		want := map[string]int{}
		for i := range count {
			want[fmt.Sprint(i)] = 1
			require.NoError(f, f.Offer(f.Context(), "count", fmt.Sprint(i)))
		}

		var running atomic.Int64
		var mu sync.Mutex
		steps := map[string]int{}
		ctx, stop := context.WithCancel(f.Context())
		var serving sync.WaitGroup
		serving.Go(func() {
			f.Serve(ctx, slog.New(slog.DiscardHandler), []Kind{{Name: "count", StepOf: func(subject string) Step {
				return func(ctx context.Context, _ string) (string, error) {
					assert.LessOrEqual(f, running.Add(1), int64(f.AtOnce))
					defer running.Add(-1)
					if subject == "hangs" {
						<-ctx.Done()
						return "", ctx.Err()
					}
					mu.Lock()
					defer mu.Unlock()
					steps[subject]++
					return "", nil
				}
			}}})
		})
		assert.Eventually(f, func() bool {
			subjects, _ := f.Subjects(ctx, "count")
			return len(subjects) == 1
		}, time.Minute, 10*time.Millisecond)
		stop()
		serving.Wait()
		require.Equal(f, want, steps)
		require.Zero(f, running.Load(), "Serve waits for its workers")
	})
}

func TestEndlessJobsTakeTurnsAndAreHandedOverAtAStop(t *testing.T) {
	withNoJobs(t, func(f fixture) {
		subjects := []string{"a", "b", "c"}
		f.AtOnce, f.Lease = 1, time.Hour
		for _, subject := range subjects {
			require.NoError(f, f.Offer(f.Context(), "count", subject))
		}
		ctx, stop := context.WithTimeout(f.Context(), time.Minute)
		defer stop()
		stepped := map[string]bool{}
		kinds := []Kind{{Name: "count", StepOf: func(subject string) Step {
			return func(ctx context.Context, _ string) (string, error) {
				if stepped[subject] = true; len(stepped) == len(subjects) {
					stop()
				}
				return "more", ctx.Err()
			}
		}}}
		f.Serve(ctx, slog.New(slog.DiscardHandler), kinds)
		require.Len(f, stepped, len(subjects))
		require.Len(f, f.due(f.Context(), kinds, jobsAtOnce), len(subjects))
	})
}
