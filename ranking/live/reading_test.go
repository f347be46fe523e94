package live_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
)

// ambush wraps one of a client's commands: the one that counts ahead down to zero.
type ambush struct {
	meter
	ahead atomic.Int64
	wrap  func(send func() error) error
}

func (a *ambush) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if a.ahead.Add(-1) != 0 {
			return next(ctx, cmd)
		}
		return a.wrap(func() error { return next(ctx, cmd) })
	}
}

func TestATableIsRightWhateverHappensDuringAnyOfItsReads(t *testing.T) {
	ids := playerIDs(30)
	for name, wrap := range map[string]func(writer *server, send func() error) error{
		"moves before and after": func(writer *server, send func() error) error {
			writer.submit("p20", 50)
			writer.submit("p0", 0)
			defer writer.submit("p1", -1)
			defer writer.submit("p21", 60)
			return send()
		},
		"a reset before": func(writer *server, send func() error) error {
			must(writer.store.Reset(writer.Context(), board))
			writer.submit("p5", 1)
			return send()
		},
		"a new period before": func(writer *server, send func() error) error {
			time.Sleep(600 * time.Millisecond)
			writer.submit("p5", 1)
			return send()
		},
		"a failure": func(*server, func() error) error { return redis.ErrClosed },
	} {
		for _, options := range []live.TableOptions{{First: 2}, {First: 2, Around: new("p5")}, {First: 2, PlayerIDs: ids}} {
			// The first command admits the subscriber. A list then takes two reads, and the others one.
			for command := int64(2); command == 2 || command == 3 && options.PlayerIDs != nil; command++ {
				t.Run(fmt.Sprint(name, " ", command), func(t *testing.T) {
					inBubble(t, nil, func(s *server) {
						trap, writer := &ambush{}, newServer(s.T, s.client)
						trap.wrap = func(send func() error) error { return wrap(writer, send) }
						s.client.AddHook(trap)
						s.create(ranking.Settings{
							Aggregation: ranking.Latest, Schedule: &ranking.Schedule{Unit: ranking.Hour, Anchor: time.Now().Add(500 * time.Millisecond)},
						})
						s.rank(ids)
						s.table(options) // loads the scripts, and opens the room
						synctest.Wait()

						trap.ahead.Store(command)
						options := options
						options.First++
						latest := last(s.table(options))
						time.Sleep(300 * time.Millisecond)
						synctest.Wait()
						require.LessOrEqual(s, trap.ahead.Load(), int64(0))
						require.Equal(s, shown(s.query(must(s.store.Table(s.Context(), board)), options)), shown(latest.Load()))
					})
				})
			}
		}
	}
}
