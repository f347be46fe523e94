package live

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking/store"
)

func TestADraftThatShowsNothingNewDoesNotRestartTheThrottle(t *testing.T) {
	v, now := &view{viewKey: viewKey{throttle: time.Minute}}, time.Now()
	for _, want := range []time.Duration{time.Minute, time.Second} {
		v.draft = &draft{tableID: "table", page: &store.Page{}}
		v.publish(now)
		require.Equal(t, want, v.nextDraftAt.Sub(now))
	}
}

func TestAStepReadsForTheCheapestViewsAndTheOldest(t *testing.T) {
	start := time.Now()
	var readings []reading
	for i := range 200 {
		readings = append(readings, reading{cost: 500, since: start.Add(time.Duration(i))})
	}
	readings = append(readings, reading{cost: 16, since: start.Add(time.Hour)}, reading{cost: 900, since: start.Add(-1)})
	var costs []int
	for _, picked := range oneStepOf(readings) {
		costs = append(costs, picked.cost)
	}
	require.Equal(t, []int{16, 500, 500, 900}, costs)
}
