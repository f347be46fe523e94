package faults

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

const causesPerSecond, maxCauses = 10, 2000

// causer makes writes that each cause one event, and repeats each until it is acknowledged.
type causer struct {
	board, name  string
	isProposer   bool
	acknowledged atomic.Int64
}

func (c *causer) player(n int64) string { return fmt.Sprint(c.name, "-", n) }

func (c *causer) write(ctx context.Context, t *testing.T, servers []*server) {
	turn, pace := 0, rate.NewLimiter(causesPerSecond, 1)
	for n := int64(0); n < maxCauses && pace.Wait(ctx) == nil; n++ {
		input := score{Board: c.board, Player: c.player(n), Value: n + 1, Key: "once"}
		if !assert.Empty(t, retry(func() (code ranking.Code) {
			turn++
			if s := servers[turn%len(servers)]; c.isProposer {
				_, code = s.propose(input)
			} else {
				_, code = s.submit(input)
			}
			return code
		})) {
			return
		}
		c.acknowledged.Add(1)
	}
}

func (c *causer) caused() (lines []string) {
	kind := map[bool]string{false: "leader.changed ", true: "run.proposed "}[c.isProposer]
	for n := range c.acknowledged.Load() {
		lines = append(lines, kind+c.player(n))
	}
	return lines
}

func (c *causer) received(hook *receiver) []string {
	return slices.DeleteFunc(linesOf(hook.accepted(c.board)), func(line string) bool { return !strings.Contains(line, " "+c.name+"-") })
}

func TestNoEventIsLostWhileServersRedisAndTheReceiverFail(t *testing.T) {
	t.Parallel()
	redis, hook := redistest.Start(t, durable...), startReceiver(t, accepting)
	servers := startTwoServers(t, hook.flags(redis.URL())...)
	var causers []*causer
	for _, board := range []string{"first", "second"} {
		servers[0].create(board, `keepRuns: true, events: {kinds: [LEADER_CHANGED, RUN_PROPOSED]}`)
		causers = append(causers, &causer{board: board, name: "leader"}, &causer{board: board, name: "proposer", isProposer: true})
	}
	ctx, cancel := context.WithCancel(t.Context())
	var writing sync.WaitGroup
	stop := func() {
		cancel()
		writing.Wait()
	}
	defer stop()
	for _, c := range causers {
		writing.Go(func() { c.write(ctx, t, servers) })
	}

	awaitWrites := func() {
		for _, c := range causers {
			goal := c.acknowledged.Load() + 2
			require.Eventually(t, func() bool { return c.acknowledged.Load() >= goal }, patience, poll, "%s takes no scores", c.board)
		}
	}
	// A lease may also be left by a call that Redis never answered, so leases are ended for as long as nothing comes.
	awaitReceiver := func(hasCome func() bool) {
		impatience := rate.Sometimes{Interval: 2 * time.Second}
		require.Eventually(t, func() bool {
			if hasCome() {
				return true
			}
			impatience.Do(func() { endLeases(redis, "deliver") })
			return false
		}, patience, poll)
	}
	killBoth := func() {
		servers[0].process.Kill()
		servers[1].restart()
		servers[0].restart()
	}
	for _, step := range []struct {
		mood  mood
		fault func()
	}{
		{accepting, servers[0].restart}, {hanging, killBoth}, {accepting, redis.Restart},
		{failing, redis.Restart}, {hangingUp, servers[1].restart}, {accepting, killBoth},
	} {
		hook.become(step.mood)
		first, second := len(hook.tries("first")), len(hook.tries("second"))
		awaitReceiver(func() bool { return len(hook.tries("first")) > first && len(hook.tries("second")) > second })
		step.fault()
		awaitWrites()
	}
	stop()

	awaitReceiver(func() bool { return len(keysLike(redis, "*:outbox")) == 0 })
	for _, c := range causers {
		assert.Equal(t, c.caused(), c.received(hook), c.board)
	}
	t.Logf("events=%d tries=%d", len(hook.accepted("first"))+len(hook.accepted("second")), len(hook.tries("first"))+len(hook.tries("second")))
}
