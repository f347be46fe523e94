package events

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/jobs"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/panics"
)

const (
	tryTimeout = 10 * time.Second
	// A step starts tries for stepTime. Its lease outlasts the last of those, and the call to Redis after it.
	stepTime, lease = 2 * time.Second, 20 * time.Second
	boardsAtOnce    = 1024

	firstRetry, longestRetry = time.Second, 30 * time.Second
	patience                 = 24 * time.Hour

	// patrolInterval is how long an event waits if pub/sub lost the word of it.
	patrolInterval = 5 * time.Second
	queuedWords    = 4096
)

// Courier delivers every board's events, each board's in order. Any number may serve one store.
type Courier struct {
	Boards   *boards.Registry
	Listener *link.Listener
	Logger   *slog.Logger
	// Send is one try. An event is done when it returns nil.
	Send func(context.Context, *Event) error
}

// Serve delivers until ctx ends.
func (c *Courier) Serve(ctx context.Context) {
	var finder sync.WaitGroup
	defer finder.Wait()
	finder.Go(func() { c.findWork(ctx) })
	runner := c.Boards.Jobs()
	runner.Lease, runner.AtOnce = lease, boardsAtOnce
	runner.Serve(ctx, c.Logger, []jobs.Kind{{Name: boards.DeliverKind, StepOf: c.delivering}})
}

// findWork makes a job for each board that has events. The script that stores one cannot, as jobs are in another slot.
// What fails here is done by the next patrol.
func (c *Courier) findWork(ctx context.Context) {
	words, missed := make(chan string, queuedWords), make(chan string, 1)
	inbox := &link.Inbox{Deliver: func(subject string) { tell(words, subject) }, Resync: func() { tell(missed, "") }}
	channel := c.Boards.Keys.EventsChannel()
	c.Listener.Add(channel, inbox)
	defer c.Listener.Remove(channel, inbox)
	patrols := time.NewTicker(patrolInterval)
	defer patrols.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case subject := <-words:
			_ = c.Boards.Jobs().Offer(ctx, boards.DeliverKind, subject)
		case <-missed:
			c.patrol(ctx)
		case <-patrols.C:
			c.patrol(ctx)
		}
	}
}

func tell(words chan<- string, word string) {
	select {
	case words <- word:
	default:
	}
}

func (c *Courier) patrol(ctx context.Context) {
	backlogs, _ := Backlogs(ctx, c.Boards)
	for _, backlog := range backlogs {
		if c.Boards.Jobs().Offer(ctx, boards.DeliverKind, backlog.subject) != nil {
			return
		}
	}
}

// streak is a delivery's position: how many tries in a row have failed, and since when.
type streak struct {
	failures int
	since    time.Time
}

func parseStreak(position string) streak {
	failures, since, _ := strings.Cut(position, " ")
	return streak{failures: int(numberOf(failures)), since: timeOf(since)}
}

func (s streak) String() string { return fmt.Sprintf("%d %d", s.failures, s.since.UnixMicro()) }

func (s streak) pause() jobs.Pause {
	return jobs.Pause(min(firstRetry<<min(s.failures-1, 10), longestRetry))
}

// hasFailedFor reports whether tries have failed for that long, and the event has waited for as long.
func (s streak) hasFailedFor(e *Event, d time.Duration, now time.Time) bool {
	return now.Sub(s.since) >= d && now.Sub(timeOf(e.number)) >= d
}

func (c *Courier) delivering(subject string) jobs.Step {
	name, _, _ := strings.Cut(subject, " ")
	return func(ctx context.Context, position string) (string, error) {
		r, err := c.Boards.CurrentRules(ctx, name)
		if ranking.CodeOf(err) == ranking.NotFound || err == nil && r.Board.Subject() != subject {
			return "", nil
		} else if err != nil {
			return "", err
		}
		return c.deliverSome(ctx, r, parseStreak(position))
	}
}

func (c *Courier) deliverSome(ctx context.Context, r *boards.Rules, s streak) (position string, _ error) {
	var done string
	var isGivenUp bool
	for start := time.Now(); ; {
		stored, err := r.Dequeue(ctx, done, isGivenUp)
		if err != nil || stored == "" {
			return "", err
		}
		if time.Since(start) > stepTime {
			return s.String(), nil
		}
		e, err := parse(r, stored)
		if err != nil {
			return "", err
		}
		if err = c.try(ctx, e); ctx.Err() != nil {
			return "", ctx.Err()
		}
		if done, isGivenUp = e.number, err != nil; err == nil {
			s = streak{}
			continue
		}
		now := c.Boards.Clock.Now()
		if s.failures++; s.failures == 1 {
			s.since = now
			c.Logger.Warn("an event was not delivered, and will be tried again", "leaderboard", r.Board.Name, "error", err)
		}
		if !s.hasFailedFor(e, patience, now) {
			return s.String(), s.pause()
		}
		c.Logger.Error("an event was given up after 24 hours of failures", "leaderboard", r.Board.Name, "error", err)
	}
}

var errTooSlow = errors.New("no answer within 10 s")

func (c *Courier) try(ctx context.Context, e *Event) error {
	ctx, cancel := context.WithTimeoutCause(e.cause.Resume(ctx), tryTimeout, errTooSlow)
	defer cancel()
	return panics.Catch(func() error { return c.Send(ctx, e) })
}
