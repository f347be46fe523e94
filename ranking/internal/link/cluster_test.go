package link_test

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/store"
)

const patience, poll = time.Minute, 10 * time.Millisecond

var (
	silent = slog.New(slog.DiscardHandler)
	// boards has a board for each master, in their order.
	boards = []string{"b", "c", "a"}
)

type messages = []redistest.Messages

// rig writes through a store, and hears with a bare Listener, which unlike a feed cannot make up for a lost message.
type rig struct {
	*testing.T
	cluster *redistest.Cluster
	client  *redis.ClusterClient
	store   *store.Store
	heard   map[string]chan string // by board
}

func newRig(t *testing.T, cluster *redistest.Cluster, client *redis.ClusterClient) *rig {
	s, err := store.New(client, store.Config{Prefix: t.Name(), Logger: silent})
	require.NoError(t, err)
	r := &rig{T: t, cluster: cluster, client: client, store: s, heard: make(map[string]chan string)}
	listener := link.NewListener(client, silent)
	t.Cleanup(func() {
		listener.Close()
		require.NoError(t, s.Close())
	})
	for _, board := range boards {
		_, err := s.Create(t.Context(), ranking.Settings{Name: board})
		require.NoError(t, err)
		heard := make(chan string, 10_000)
		r.heard[board] = heard
		listener.Add(r.channel(board), &link.Inbox{Deliver: func(message string) { heard <- message }, Resync: func() {}})
	}
	for _, board := range boards {
		r.awaitListeners(r.owner(board), board, 1, -1)
	}
	return r
}

func (r *rig) channel(board string) string {
	space := keys.Space{Prefix: r.Name()}
	location, err := r.client.HGet(r.Context(), string(space.Registry()), board).Result()
	require.NoError(r, err)
	return space.Board(keys.Location(location)).Channel
}

func (r *rig) owner(board string) *redistest.Server { return r.cluster.Owner(r.cluster.Slot(board)) }

// awaitListeners takes -1 for any number.
func (r *rig) awaitListeners(node *redistest.Server, board string, classic, sharded int64) {
	r.Helper()
	channel := r.channel(board)
	require.Eventually(r, func() bool {
		c, s := node.Listeners(channel)
		return c == classic && (s == sharded || sharded < 0)
	}, patience, poll)
}

// write submits a new player's score, requires that the Listener hears of it, and returns the player.
func (r *rig) write(board string) string {
	r.Helper()
	player := rand.Text()
	_, err := r.store.Submit(r.Context(), store.Submission{Board: board, PlayerID: player, Score: ranking.Whole(1)})
	require.NoError(r, err)
	for {
		select {
		case message := <-r.heard[board]:
			if strings.Contains(message, player) {
				return player
			}
		case <-time.After(patience):
			require.FailNow(r, "no message came", board)
		}
	}
}

func (r *rig) writeToEach() {
	for _, board := range boards {
		r.write(board)
	}
}

// awaitMessages waits until a write to each board costs the nodes just these.
func (r *rig) awaitMessages(want messages) {
	r.Helper()
	deadline := time.Now().Add(patience)
	for got := r.cluster.MessagesDuring(r.writeToEach); !slices.Equal(got, want); got = r.cluster.MessagesDuring(r.writeToEach) {
		require.True(r, time.Now().Before(deadline), "want %v, got %v", want, got)
		time.Sleep(poll)
	}
}

var (
	sharded   = messages{{Sharded: 1}, {Sharded: 1}, {Sharded: 1}}
	broadcast = messages{{Broadcast: 1, Relayed: 2}, {Broadcast: 1, Relayed: 2}, {Broadcast: 1, Relayed: 2}}
)

// The subtests share a cluster, as starting one takes longer than any of them.
func TestPubSubOnACluster(t *testing.T) {
	if os.Getenv("TIEBREAK_TEST_REDIS_MODE") == "cluster" {
		t.Skip("it is on a cluster in the other modes too")
	}
	cluster := redistest.StartCluster(t, 0)
	if !cluster.Nodes[0].HasShardedPubSub() {
		newRig(t, cluster, cluster.Client()).awaitMessages(broadcast)
		return
	}
	run := func(name string, test func(*rig)) {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, cluster, cluster.Client())
			r.awaitMessages(sharded)
			test(r)
		})
	}
	run("each master handles only its own boards", eachMasterHandlesOnlyItsOwnBoards)
	run("a classic listener at another node misses nothing", aClassicListenerMissesNothing)
	run("a classic listener of a follower misses nothing", aClassicListenerOfAFollowerMissesNothing)
	t.Run("the documented user", func(t *testing.T) { newRig(t, cluster, documentedUser(t, cluster, "")).awaitMessages(sharded) })
	for _, command := range []string{"spublish", "ssubscribe", "pubsub"} {
		t.Run("a user without "+command, func(t *testing.T) {
			r := newRig(t, cluster, documentedUser(t, cluster, "-"+command))
			// Any store begins by broadcasting.
			for writes := 0; !strings.Contains(fmt.Sprint(cluster.Nodes[0].Do("ACL", "LOG")), "object:"+command); writes++ {
				require.Less(t, writes, 5000, "the command is never tried")
				r.writeToEach()
			}
			r.awaitMessages(broadcast)
		})
	}
	run("a listener follows a slot", aListenerFollowsASlot)
}

func documentedUser(t *testing.T, cluster *redistest.Cluster, moreRules string) *redis.ClusterClient {
	var url string
	for _, node := range cluster.Nodes {
		url = node.AddUser("game", "secret", fmt.Sprintf("~%s:* &%[1]s:* +@all -@dangerous +info +cluster|slots %s", t.Name(), moreRules))
	}
	options, err := redis.ParseClusterURL(url)
	require.NoError(t, err)
	client := redis.NewClusterClient(options)
	t.Cleanup(func() { client.Close() })
	return client
}

func eachMasterHandlesOnlyItsOwnBoards(r *rig) {
	require.Equal(r, messages{{Sharded: 10}, {Sharded: 20}, {Sharded: 30}}, r.cluster.MessagesDuring(func() {
		for i, board := range boards {
			for range 10 * (i + 1) {
				r.write(board)
			}
		}
	}))
	// The first release writes so.
	r.cluster.Nodes[0].Do("PUBLISH", r.channel(boards[0]), "broadcast")
	require.Equal(r, "broadcast", <-r.heard[boards[0]])
}

// listenClassically subscribes as the first release may, and returns a function that requires a player's message.
func (r *rig) listenClassically(node *redistest.Server, board string) (_ *redis.PubSub, requireHeard func(player string)) {
	conn := node.Client().Subscribe(r.Context(), r.channel(board))
	r.Cleanup(func() { conn.Close() })
	_, err := conn.Receive(r.Context())
	require.NoError(r, err)
	return conn, func(player string) {
		r.Helper()
		for payload := ""; !strings.Contains(payload, player); { // an earlier message may be repeated first
			message, err := conn.ReceiveTimeout(r.Context(), patience)
			require.NoError(r, err)
			payload = message.(*redis.Message).Payload
		}
	}
}

func aClassicListenerMissesNothing(r *rig) {
	for _, node := range r.cluster.Nodes[:2] { // the board's own, beside the Listener, and another
		conn, requireHeard := r.listenClassically(node, boards[0])
		requireHeard(r.write(boards[0]))
		r.awaitMessages(messages{{Broadcast: 1}, {Sharded: 1, Relayed: 1}, {Sharded: 1, Relayed: 1}})

		require.NoError(r, conn.Close())
		r.awaitMessages(sharded)
	}
}

func aClassicListenerOfAFollowerMissesNothing(r *rig) {
	_, err := r.store.Create(r.Context(), ranking.Settings{Name: "follower", Source: &boards[0]})
	require.NoError(r, err)
	_, requireHeard := r.listenClassically(r.cluster.Nodes[2], "follower")
	for range 2 {
		requireHeard(r.write(boards[0]))
	}
}

func aListenerFollowsASlot(r *rig) {
	board, from, to := boards[0], r.cluster.Nodes[0], r.cluster.Nodes[1]
	slot := r.cluster.Slot(board)

	// No call tells the client of these moves, so only the connection can notice that its subscription was taken back.
	r.cluster.MoveSlot(slot, nil)
	r.awaitListeners(from, board, 1, 0)
	require.Eventually(r, func() bool { return r.owner(board) == to }, patience, poll)
	r.cluster.MoveSlot(slot, nil)
	r.awaitListeners(from, board, 1, 1)
	r.awaitMessages(sharded)

	r.cluster.MoveSlot(slot, nil)
	_, err := r.store.Table(r.Context(), board) // as a feed does
	require.NoError(r, err)
	r.awaitListeners(to, board, 1, 1)
	r.awaitListeners(from, board, 0, 0)
	r.awaitMessages(messages{{}, {Sharded: 2}, {Sharded: 1}})
}
