package faults

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

var faultsToReach = flag.Int("faults", 0, "how many faults TestMixedFaultsUnderLoad injects, if more than one of each kind")

// One plain board and one family, which has followers, segments, teams, leagues, runs and events, last through all the faults.
func TestMixedFaultsUnderLoad(t *testing.T) {
	t.Parallel()
	m := startMix(t)
	steady := m.servers[0]
	steady.create("board", "ranks: SHARED")
	viewers := []*viewer{steady.watch("board", watchedPlayer), startWatchedFamily(steady)}
	for _, board := range []string{source, season} {
		steady.mutate(fmt.Sprintf(`updateLeaderboard(name: %q, input: {%s}) { name }`, board, causedEvents[board]))
	}
	m.load = startLoad(t, m.servers, "board", source)
	leader, proposer := m.startCauser(&causer{name: "leader"}), m.startCauser(&causer{name: "proposer", isProposer: true})

	kinds, injected := m.kinds(), map[string]int{}
	for _, kind := range deal(kinds, *faultsToReach) {
		m.inject(kind.inject)
		injected[kind.name]++
		if !kind.lingers {
			m.hook.become(accepting)
		}
		require.False(t, t.Failed(), "after fault %d, %s", m.faults, kind.name)
	}
	m.hook.become(accepting)
	for _, kind := range kinds {
		t.Logf("%5d %s", injected[kind.name], kind.name)
	}

	m.requireExactlyOnce()
	for _, viewer := range viewers {
		viewer.requireRight()
	}
	runs := steady.allRuns(source, nil)
	leader.checkRuns(t, runs)
	proposer.checkRuns(t, runs)
	m.awaitDeliveries()
	leader.checkEvents(t, m.hook, source)
	leader.checkEvents(t, m.hook, season)
	proposer.checkEvents(t, m.hook, source)
	t.Logf("on the family: acknowledged=%d leaders=%d proposals=%d runs=%d events=%d tries=%d",
		m.acknowledged[1].Load(), leader.acknowledged.Load(), proposer.acknowledged.Load(), len(runs),
		len(m.hook.accepted(source))+len(m.hook.accepted(season)), len(m.hook.tries(source))+len(m.hook.tries(season)))
}

var causedEvents = map[string]string{source: `events: {kinds: [LEADER_CHANGED, RUN_PROPOSED]}`, season: leaderEvents}

// mix is all that a fault can strike. The first server has the viewers, so it is spared. The other two deliver the events.
type mix struct {
	*load
	servers []*server
	redis   *redistest.Server
	proxy   *redistest.Proxy
	hook    *receiver
}

func startMix(t *testing.T) *mix {
	// A short log keeps restarts quick, and has some of them meet a rewrite.
	m := &mix{redis: redistest.Start(t, append(durable, "--auto-aof-rewrite-min-size", "8mb", "--auto-aof-rewrite-percentage", "30")...)}
	m.proxy, m.hook = redistest.NewProxy(t, m.redis.Addr), startReceiver(t, accepting)
	m.servers = append([]*server{startServer(t, "--redis-url", m.proxy.URL())}, startTwoServers(t, m.hook.flags(m.proxy.URL())...)...)
	return m
}

// faultKind's inject returns once it has seen that the fault struck.
type faultKind struct {
	name   string
	weight int // its share of a long run, which is small for those that wait for a timeout
	inject func()
	// lingers is set for a fault that lasts through the next one.
	lingers bool
}

// deal returns each kind once in order, and then shuffled rounds by weight until there are that many.
func deal(kinds []faultKind, count int) []faultKind {
	dealt, random := slices.Clone(kinds), rand.New(rand.NewPCG(1, 1))
	var round []faultKind
	for _, kind := range kinds {
		round = append(round, slices.Repeat([]faultKind{kind}, kind.weight)...)
	}
	for len(dealt) < count {
		random.Shuffle(len(round), func(i, j int) { round[i], round[j] = round[j], round[i] })
		dealt = append(dealt, round[:min(len(round), count-len(dealt))]...)
	}
	return dealt
}

func (m *mix) kinds() []faultKind {
	// Writers 1 and 2 are on the plain board, and 7 and 8 on the family. 2 and 8 send no keys.
	dropping := func(drop func(string) <-chan struct{}, player string) func() {
		return func() { await(m.t, "a call for "+player+" to be dropped", drop(player)) }
	}
	cutting := func(cut func(redistest.Which) int, which redistest.Which) func() {
		return func() { require.Eventually(m.t, func() bool { return cut(which) > 0 }, patience, poll) }
	}
	kinds := []faultKind{
		{"receiver hangs", 2, m.souring(hanging), true},
		{"both delivering servers killed", 4, m.killBoth, false},
		{"receiver answers 503", 2, m.souring(failing), true},
		{"Redis killed", 5, m.redis.Restart, false},
		{"receiver hangs up", 2, m.souring(hangingUp), true},
		{"server killed", 10, func() { m.servers[1+m.faults%2].restart() }, false},
		{"server frozen", 4, m.freezeServer, false},
		{"Redis full", 4, m.fillRedis, false},
		{"Redis frozen", 1, m.freezeRedis, false},
		{"Redis silent after a write", 1, m.stallAfterAWrite, false},
		{"scripts flushed", 7, func() { m.redis.Do("SCRIPT", "FLUSH") }, false},
		{"connections cut", 10, cutting(m.proxy.Cut, redistest.All), false},
		{"pub/sub cut", 4, cutting(m.proxy.Cut, redistest.Subscribers), false},
		{"connections silenced", 1, cutting(m.proxy.Silence, redistest.All), false},
	}
	for _, target := range []struct {
		player string
		weight int
	}{{"w1-", 1}, {"w2-", 1}, {"w7-", 5}, {"w8-", 5}, {"leader-", 3}, {"proposer-", 3}, {"the replay of", 3}} {
		kinds = append(kinds,
			faultKind{fmt.Sprintf("reply dropped, of %q", target.player), target.weight, dropping(m.proxy.DropReply, target.player), false},
			faultKind{fmt.Sprintf("request dropped, of %q", target.player), target.weight, dropping(m.proxy.DropRequest, target.player), false})
	}
	return kinds
}

func (m *mix) killBoth() {
	m.servers[1].process.Kill()
	m.servers[2].restart()
	m.servers[1].restart()
}

// freezeServer has the others take over its deliveries and write, so that it wakes to a store that has moved on.
func (m *mix) freezeServer() {
	frozen := m.servers[1+m.faults%2].process
	frozen.Freeze()
	defer frozen.Thaw()
	endLeases(m.redis, "deliver")
	require.Empty(m.t, retry(func() ranking.Code { return m.probe(m.servers[0]) }))
}

func (m *mix) fillRedis() {
	m.redis.Do("CONFIG", "SET", "maxmemory", "1")
	defer m.redis.Do("CONFIG", "SET", "maxmemory", "0")
	m.awaitFailure(ranking.Unavailable)
}

// freezeRedis leaves it with calls that it runs after their callers have given up.
func (m *mix) freezeRedis() {
	m.redis.Freeze()
	defer m.redis.Thaw()
	m.awaitFailure(ranking.Unavailable, ranking.OutcomeUnknown)
}

func (m *mix) stallAfterAWrite() {
	m.proxy.StallAfter(probePrefix)
	m.awaitFailure(ranking.OutcomeUnknown)
	m.proxy.Resume()
	m.proxy.Cut(redistest.All)
}

func (m *mix) awaitFailure(codes ...ranking.Code) {
	for deadline := time.Now().Add(patience); !slices.Contains(codes, m.probe(m.servers[0])); {
		require.True(m.t, time.Now().Before(deadline), "no score fails with %s", codes)
	}
}

func (m *mix) souring(to mood) func() {
	return func() {
		m.hook.become(to)
		before := m.hook.tryCount()
		require.True(m.t, m.receives(func() bool { return m.hook.tryCount() > before }), "no event is tried")
	}
}

// awaitDeliveries is patient for as long as the backlog shrinks.
func (m *mix) awaitDeliveries() {
	for isEmpty := func() bool { return m.servers[0].series()[backlogSeries] == "0" }; !isEmpty(); {
		before := m.hook.tryCount()
		require.True(m.t, m.receives(func() bool { return m.hook.tryCount() > before+100 || isEmpty() }), "events still wait")
	}
}

// receives waits for hasCome. A dead server leaves a lease, and so may a call that Redis never answered, so leases
// are ended for as long as nothing comes.
func (m *mix) receives(hasCome func() bool) bool {
	impatience := rate.Sometimes{Interval: 2 * time.Second}
	return assert.Eventually(m.t, func() bool {
		if hasCome() {
			return true
		}
		impatience.Do(func() { endLeases(m.redis, "deliver") })
		return false
	}, patience, poll)
}
