package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tiebreak/tiebreak/internal/released"
)

var (
	// feedBoards has a board for each master, in their order.
	feedBoards = [clusterMasters]string{"b", "c", "a"}

	// A node handles the messages that are published on it, and those that the cluster's bus brings.
	messageCounters = regexp.MustCompile(`(?:cmdstat_s?publish:calls=|cluster_stats_messages_publish(?:shard)?_received:)(\d+)`)
	pollCounters    = regexp.MustCompile(`cmdstat_pubsub\|\w+:calls=(\d+)`)
)

// clusterFeeds counts the pub/sub messages that each of three masters handles, when each has one watched board.
// "Upgrading" writes through this tree's server and watches through the last release's.
func (b *bench) clusterFeeds(ctx context.Context) error {
	c, err := b.startCluster(ctx)
	if err != nil {
		return err
	}
	defer c.close()
	through := func(label, writer, watcher string) side {
		return side{label, func() (sample, error) { return b.watchCluster(ctx, c, writer, watcher) }}
	}
	sides := []side{through("Tiebreak", b.Server, b.Server)}
	switch release, err := b.buildRelease(ctx); {
	case errors.Is(err, released.ErrNoHistory):
		log.Print(err)
	case err != nil:
		return err
	default:
		sides = append(sides, through("Released", release, release), through("Upgrading", b.Server, release))
	}
	_, err = b.compare(fmt.Sprintf("Messages that each master handles for 1000 scores, at %d a second", b.WriteRate), sides...)
	return err
}

func (b *bench) watchCluster(ctx context.Context, c cluster, writerBinary, watcherBinary string) (measured sample, err error) {
	var boards []fixture
	for _, name := range feedBoards {
		boards = append(boards, fixture{name: name, players: listSize})
	}
	var servers []*system
	for _, binary := range []string{writerBinary, watcherBinary} {
		s := &system{name: filepath.Base(binary), players: listSize, redis: process{addr: c[0].redis.addr}, flags: []string{"--redis-mode", "cluster"}}
		if s, err = s.serving(ctx, binary, boards...); err != nil {
			return nil, err
		}
		defer s.close()
		servers = append(servers, s)
	}
	writer, watcher := servers[0], servers[1]

	var subscriptions []subscription
	caughtUp := make(chan struct{}, len(feedBoards))
	for _, name := range feedBoards {
		const query = `subscription($board: String!) { rankChanged(leaderboard: $board) { entry { score } } }`
		var once sync.Once
		subscriptions = append(subscriptions, subscription{operationOn(name, query, ""), func(message []byte) error {
			if bytes.Contains(message, fmt.Appendf(nil, `"score":%d}`, scoreRange)) {
				once.Do(func() { caughtUp <- struct{}{} })
			}
			return nil
		}})
	}
	err = withSockets(ctx, watcher.server.addr, subscriptions, func(ctx context.Context) error {
		// This gives the writer time to ask who listens.
		if _, err := b.scoreOnEach(ctx, writer, settle); err != nil {
			return err
		}
		messagesBefore, pollsBefore, cpuBefore := c.count(ctx, messageCounters), c.count(ctx, pollCounters), c.cpu(ctx)
		scores, err := b.scoreOnEach(ctx, writer, b.Duration)
		if err != nil {
			return err
		}
		cpu := c.cpu(ctx) - cpuBefore
		for i, messages := range c.count(ctx, messageCounters) {
			measured = append(measured, figure{fmt.Sprint("master ", i+1), (messages - messagesBefore[i]) * 1000 / scores})
		}
		measured = append(measured,
			figure{"PUBSUB/s each", (c.count(ctx, pollCounters)[0] - pollsBefore[0]) / b.Duration.Seconds()},
			figure{"Redis µs/score", cpu * 1e6 / scores})
		return awaitLastScores(ctx, writer, caughtUp)
	})
	return measured, err
}

// scoreOnEach has one connection for each board, so that no scores share a message. It returns how many it sent.
func (b *bench) scoreOnEach(ctx context.Context, s *system, duration time.Duration) (float64, error) {
	var sent atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for _, name := range feedBoards {
		group.Go(func() error {
			scores := load{system: s, request: submitTo(name, entryField, 1), connections: 1, duration: duration, rate: max(b.WriteRate/len(feedBoards), 1)}
			latencies, _, err := scores.run(ctx)
			sent.Add(int64(len(latencies)))
			return err
		})
	}
	err := group.Wait()
	return float64(sent.Load()), err
}

// awaitLastScores sends each board a score that no load does, and wants each watcher to get it.
// Its player is one too many, so the next run fills the boards anew.
func awaitLastScores(ctx context.Context, s *system, caughtUp <-chan struct{}) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, name := range feedBoards {
		variables := fmt.Sprintf(`,"player":%q,"score":%d`, playerID(listSize), scoreRange)
		if _, err := s.server.call(ctx, post(serverKey, operationOn(name, submitQuery("changed"), variables))); err != nil {
			return err
		}
		select {
		case <-caughtUp:
		case <-ctx.Done():
			return fmt.Errorf("the watcher of %s did not get the last score: %w", name, ctx.Err())
		}
	}
	return nil
}
