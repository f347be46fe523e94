package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"time"
)

const samplingInterval = 20 * time.Millisecond

// embeddedFootprint reports what a newly filled embedded store takes of memory and disk, and how long it takes to start.
func (b *bench) embeddedFootprint(ctx context.Context, s *system) error {
	filled := s.footprint()
	afterStop, err := s.timeRestart(ctx, s.server.stop)
	if err != nil {
		return err
	}
	rewritten, err := s.largestFootprint(func() error {
		// The first pass has the fill's scores, which would change nothing.
		return s.submitAll(ctx, fixture{name: board}, scoresOf(s.players, 2*s.players)[s.players:])
	})
	if err != nil {
		return err
	}
	afterKill, err := s.timeRestart(ctx, s.server.kill)
	if err != nil {
		return err
	}

	noStart := startTimes(math.NaN(), math.NaN())
	return b.runOnce(fmt.Sprintf("An embedded store of %d entries", s.players),
		measured("After the fill", append(filled, noStart...)),
		measured("While rewritten", append(rewritten, noStart...)),
		measured("Clean stop", afterStop),
		measured("SIGKILL", afterKill))
}

func startTimes(toEnd, toReady float64) sample {
	return sample{{"s to end", toEnd}, {"s to ready", toReady}}
}

func measured(name string, figures sample) side {
	return side{name, func() (sample, error) { return figures, nil }}
}

func (s *system) footprint() sample {
	_, resident := s.server.usage()
	return sample{{"server MB", resident / 1e6}, {"folder MB", folderSize(s.dataDir) / 1e6}}
}

// largestFootprint returns the peak of each figure while work runs.
func (s *system) largestFootprint(work func() error) (sample, error) {
	largest := s.footprint()
	done := make(chan error)
	go func() { done <- work() }()
	for ticks := time.Tick(samplingInterval); ; {
		var err error
		isDone := false
		select {
		case <-ticks:
		case err = <-done:
			isDone = true
		}
		for i, f := range s.footprint() {
			largest[i].value = max(largest[i].value, f.value)
		}
		if isDone {
			return largest, err
		}
	}
}

// timeRestart ends the server with end, and measures a new one once it is ready.
func (s *system) timeRestart(ctx context.Context, end func()) (sample, error) {
	ending := time.Now()
	end()
	starting := time.Now()
	if err := s.restartServer(ctx); err != nil {
		return nil, err
	}
	// The server listens only once its store is open, so the first answer must be 200.
	if _, err := s.server.call(ctx, httpRequest("GET /readyz", "", "")); err != nil {
		return nil, err
	}
	times := startTimes(starting.Sub(ending).Seconds(), time.Since(starting).Seconds())
	return append(s.footprint(), times...), s.checkCount(ctx, boardQuery(board, "totalCount"), s.players)
}

// folderSize adds up the lengths of a folder's files, or is NaN if the folder cannot be read.
func folderSize(dir string) (bytes float64) {
	files, err := os.ReadDir(dir)
	if err != nil {
		return math.NaN()
	}
	for _, file := range files {
		if info, err := file.Info(); err == nil { // It may have been deleted since.
			bytes += float64(info.Size())
		}
	}
	return bytes
}
