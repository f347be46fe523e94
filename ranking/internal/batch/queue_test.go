package batch

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
)

func TestListsStayInOrderOnOneLane(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		type item struct{ list, index int }
		var mu sync.Mutex
		random, applied, laneOf := rand.New(rand.NewPCG(1, 1)), map[int]int{}, map[int]int{}
		lanesUsed := map[int]bool{}
		q := Queue[item]{MaxItems: 30, Run: func(lane int, items []item) error {
			mu.Lock()
			pause := time.Duration(random.IntN(3000)) * time.Microsecond
			mu.Unlock()
			time.Sleep(pause)
			mu.Lock()
			defer mu.Unlock()
			for _, it := range items {
				assert.Equal(t, applied[it.list], it.index)
				assert.True(t, it.index == 0 || laneOf[it.list] == lane)
				applied[it.list], laneOf[it.list], lanesUsed[lane] = it.index+1, lane, true
			}
			return nil
		}}
		for list := range 300 {
			items := make([]item, 1+list*7%70)
			for i := range items {
				items[i] = item{list, i}
			}
			require.Len(t, q.AddAll(items), len(items))
			time.Sleep(2 * time.Millisecond)
		}
		time.Sleep(time.Minute)
		mu.Lock()
		defer mu.Unlock()
		for list := range 300 {
			require.Equal(t, 1+list*7%70, applied[list])
		}
		require.Len(t, lanesUsed, Lanes)
	})
}

func TestNobodyWaitsFiveSecondsForASilentStore(t *testing.T) {
	for _, gap := range []time.Duration{time.Millisecond, 100 * time.Millisecond, 240 * time.Millisecond} {
		synctest.Test(t, func(t *testing.T) {
			q := Queue[int]{MaxItems: 100, Run: func(int, []int) error {
				time.Sleep(link.CallBudget)
				return link.Unavailable(nil)
			}}
			var callers sync.WaitGroup
			var late atomic.Int64
			for range 10 * time.Second / gap {
				start := time.Now()
				b, err := q.Add(0, 1)
				require.NoError(t, err)
				callers.Go(func() {
					assert.Equal(t, ranking.Unavailable, ranking.CodeOf(b.Wait(t.Context(), link.Unavailable)))
					if time.Since(start) > 5*time.Second {
						late.Add(1)
					}
				})
				time.Sleep(gap)
			}
			callers.Wait()
			require.Zero(t, late.Load(), gap)
		})
	}
}

func TestAPanicFailsOnlyItsBatch(t *testing.T) {
	q := Queue[int]{MaxItems: 1, Run: func(_ int, items []int) error {
		if items[0] == 2 {
			panic("broken")
		}
		return nil
	}}
	var codes []ranking.Code
	for _, b := range q.AddAll([]int{1, 2, 3}) {
		codes = append(codes, ranking.CodeOf(b.Wait(t.Context(), link.Unavailable)))
	}
	require.Equal(t, []ranking.Code{"", ranking.Internal, ""}, codes)
}
