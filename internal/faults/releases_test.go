package faults

import (
	"testing"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

func TestBothReleasesTakeScoresUnderLoad(t *testing.T) {
	t.Parallel()
	url := redistest.Start(t).URL()
	former, current := startReleasedServer(t, "--redis-url", url), startServer(t, "--redis-url", url)
	former.create("exact", "ranks: DENSE")
	current.create("composite", "encoding: COMPOSITE")
	viewers := []*viewer{current.watch("exact", watchedPlayer), former.watch("composite", watchedPlayer)}

	load := startLoad(t, []*server{former, current}, "exact", "composite")
	load.requireExactlyOnce()
	for _, viewer := range viewers {
		viewer.requireRight()
	}
}
