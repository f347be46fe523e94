package live

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking/store"
)

func TestAReadThatShowsNothingNewDoesNotRestartTheThrottle(t *testing.T) {
	v, now := &view{viewKey: viewKey{throttle: time.Minute}}, time.Now()
	for _, want := range []time.Duration{time.Minute, time.Second} {
		v.use("table", &store.Page{}, nil, now)
		require.Equal(t, want, v.nextReadAt.Sub(now))
	}
}
