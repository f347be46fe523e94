package boards

import (
	"context"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/panics"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

const boardsPerSpot = 250

// sighting is a board that the probe could not rule out.
type sighting struct {
	name     string
	location keys.Location
	// now is the board's clock, and period the one that has the player, if the probe could tell.
	now    int64
	period *int64

	isRuledOut bool
	redisKey   *string
}

// MayList returns those of the boards whose current period may list the player. It costs a few round trips for all
// of them, and opens only those that did list the player when they were last written, or are attached.
func (r *Registry) MayList(ctx context.Context, playerID string, names []string) (found []string, _ error) {
	sightings, err := r.spot(ctx, playerID, names)
	if err != nil {
		return nil, err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(AtOnce)
	for _, s := range sightings {
		group.Go(panics.Caught(func() error { return r.weigh(groupCtx, s) }))
	}
	if err = group.Wait(); err == nil {
		err = r.ruleOutAttached(ctx, playerID, sightings)
	}
	for _, s := range sightings {
		if !s.isRuledOut {
			found = append(found, s.name)
		}
	}
	return found, err
}

func (r *Registry) spot(ctx context.Context, playerID string, names []string) (sightings []*sighting, _ error) {
	located, boards, err := r.keysOfAll(ctx, names)
	if err != nil {
		return nil, err
	}
	perCall := boardsPerSpot
	if r.Link.IsCluster() {
		perCall = 1
	}
	var calls []scripts.Call
	for chunk := range slices.Chunk(boards, perCall) {
		script := &scripts.Spot{Player: playerID}
		for _, k := range chunk {
			script.Boards = append(script.Boards, scripts.Spotted{State: k.State(), CompositeOrder: k.Table(firstTable).Order, Nothing: k.Nothing(), Base: k.Base})
		}
		calls = append(calls, scripts.For(script))
	}
	replies, err := r.Link.ReadAll(ctx, calls)
	if err != nil {
		return nil, err
	}
	for i, name := range located {
		reply := replies[i/perCall]
		if item := reply.List(1).List(i % perCall); len(item) > 0 {
			now, _ := r.Clock.Trusted(reply.Int64(0))
			s := &sighting{name: name, location: boards[i].Location, now: max(now, item.Int64(0))}
			if len(item) > 1 {
				s.period = new(item.Int64(1))
			}
			sightings = append(sightings, s)
		}
	}
	return sightings, nil
}

// weigh needs only the schedule and the redisKey, which never change, so cached rules will do.
func (r *Registry) weigh(ctx context.Context, s *sighting) error {
	b, err := r.open(ctx, s.name)
	if s.isRuledOut = ranking.CodeOf(err) == ranking.NotFound; s.isRuledOut {
		return nil
	}
	if err == nil && b.Keys.Location == s.location {
		s.redisKey = b.Rules().Settings.RedisKey
		s.isRuledOut = s.period != nil && *s.period != b.Rules().PeriodAt(time.UnixMicro(s.now))
	}
	return err
}

func (r *Registry) ruleOutAttached(ctx context.Context, playerID string, sightings []*sighting) error {
	attached := slices.DeleteFunc(slices.Clone(sightings), func(s *sighting) bool { return s.redisKey == nil })
	if len(attached) == 0 {
		return nil
	}
	answers, err := r.Link.AskAll(ctx, func(ctx context.Context, pipe redis.Pipeliner) {
		for _, s := range attached {
			pipe.Do(ctx, "zmscore", *s.redisKey, playerID) // the typed command reads a missing score as 0
		}
	})
	if err != nil {
		return err
	}
	for i, s := range attached {
		scores, _ := answers[i].(*redis.Cmd).Slice()
		s.isRuledOut = len(scores) == 1 && scores[0] == nil
	}
	return nil
}

// keysOfAll returns the names that have a location, and the keys of each.
func (r *Registry) keysOfAll(ctx context.Context, names []string) (located []string, boards []keys.Board, _ error) {
	locations, err := r.locateAll(ctx, names)
	for i, name := range names {
		if location := locations.Text(i); location != "" {
			located, boards = append(located, name), append(boards, r.Keys.Board(keys.Location(location)))
		}
	}
	return located, boards, err
}
