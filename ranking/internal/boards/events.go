package boards

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// What causes an event is in lua/lib/events.lua, and how it waits in outbox.lua.

// The kinds of job for events. Their subject is a board's [Board.Subject].
const (
	// AnnounceKind calls [Board.Announce] whenever that is due. A board has this job for as long as it may have events.
	AnnounceKind = "announce"
	DeliverKind  = "deliver"
)

// Subject tells a job which incarnation of which board it is for.
func (b *Board) Subject() string { return b.Name + " " + string(b.Keys.Location) }

// AtSubject inverts [Board.Subject], as [Registry.At] does.
func (r *Registry) AtSubject(subject string) *Board {
	name, _, _ := strings.Cut(subject, " ")
	return r.At(name, r.KeysAtSubject(subject).Location)
}

// KeysAtSubject returns only that board's keys.
func (r *Registry) KeysAtSubject(subject string) keys.Board {
	_, location, _ := strings.Cut(subject, " ")
	return r.Keys.Board(keys.Location(location))
}

func (r *Rules) eventRules() *scripts.Events {
	s := r.Settings
	if s.Events == nil {
		return nil
	}
	rules := &scripts.Events{
		LeaderChanged: s.Reports(ranking.LeaderChanged), PlayersPassed: s.Reports(ranking.PlayersPassed), Top: s.Events.Top,
		PeriodEnded: s.Reports(ranking.PeriodEnded), PeriodFinal: s.Reports(ranking.PeriodFinal), RunProposed: s.Reports(ranking.RunProposed),
		Channel: r.Board.registry.Keys.EventsChannel(), Subject: r.Board.Subject(),
	}
	if r.calendar == nil {
		rules.EndsAt = new(r.endOf(0))
	}
	return rules
}

func (r *Rules) familyHasEvents() bool {
	return r.Settings.Events != nil || slices.ContainsFunc(r.followers, (*Rules).familyHasEvents)
}

// expectEvents stores the board's announcing job, if those settings need it. Before a write it is made due by the time
// that the write can no longer land, in case its caller dies; after the write, at once.
func (b *Board) expectEvents(ctx context.Context, settings *ranking.Settings, after time.Duration) error {
	if settings.Events == nil {
		return nil
	}
	return b.registry.Jobs().Leave(ctx, AnnounceKind, b.Subject(), after)
}

// Announce stores the events of the ends and final periods that have come. It reports whether there may be more, and returns the rules.
func (b *Board) Announce(ctx context.Context) (more bool, _ *Rules, _ error) {
	r, err := b.refresh(ctx)
	if err == nil && r.Settings.Reports(ranking.PeriodEnded) {
		err = b.Tick(ctx)
	}
	if err != nil || !r.Settings.Reports(ranking.PeriodFinal) {
		return false, r, err
	}
	periods, err := r.unsealed(ctx)
	for _, period := range periods {
		if err = b.sealInTime(ctx, period, true); err != nil {
			break
		}
	}
	if errors.Is(err, errNotFinal) {
		return false, r, nil // the terms have changed, and whoever did that has woken the job
	}
	return err == nil && len(periods) == TablesPerStep, r, err
}

// unsealed returns, in order, some of the periods with data that the clock has made final since the last one that was sealed in turn.
func (r *Rules) unsealed(ctx context.Context) ([]int64, error) {
	after, through := max(r.state.sealed, r.state.finalThrough), r.lastFinal(r.readAtStore())
	switch {
	case through <= after:
		return nil, nil
	case r.calendar == nil:
		return []int64{0}, nil
	}
	ids, err := link.Ask(ctx, r.Board.registry.Link, func(ctx context.Context, client redis.UniversalClient) ([]string, error) {
		return client.ZRangeArgs(ctx, redis.ZRangeArgs{
			Key: string(r.Board.opened.Index), Start: "(" + strconv.FormatInt(after, 10), Stop: through, ByScore: true, Count: TablesPerStep,
		}).Result()
	})
	tables, parseErr := parseTableIDs(ids)
	periods := make([]int64, len(tables))
	for i, id := range tables {
		periods[i] = id.Period
	}
	return periods, cmp.Or(err, parseErr)
}

// UntilAnnouncement returns how long after the rules were read the next end or final period comes, up to a limit.
func (r *Rules) UntilAnnouncement(limit time.Duration) time.Duration {
	now := r.readAtStore()
	due := now + limit.Microseconds()
	if end := r.endOf(r.Current.ID.Period); r.Settings.Reports(ranking.PeriodEnded) && end > now {
		due = min(due, end)
	}
	if r.Settings.Reports(ranking.PeriodFinal) {
		due = min(due, r.nextFinalAt(now))
	}
	return max(time.Duration(due-now)*time.Microsecond-time.Since(r.readAt), 0)
}

// Dequeue takes the first waiting event out if it has that id, as delivered or as given up. It returns the first one then, or nothing.
func (r *Rules) Dequeue(ctx context.Context, done string, isGivenUp bool) (string, error) {
	b := r.Board
	reply, err := b.registry.Clock.Write(ctx, &scripts.Dequeue{
		Board: b.opened, Nothing: b.Keys.Nothing(), Done: done, IsGivenUp: isGivenUp, Period: r.Current.ID.Period,
	})
	return reply.Text(1), err
}

// DropEventsOf looks through some waiting events after an id, and drops those that name the player.
// It returns the id to go on after, or nothing at the end.
func (b *Board) DropEventsOf(ctx context.Context, playerID, after string) (next string, _ error) {
	done, err := b.writeOnce(ctx, inCurrent(&scripts.Purge{Player: playerID, After: after}))
	return done.text, err
}
