package store

import (
	"context"
	"encoding"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

// network keeps a copy of the last script call with some text, to deliver later.
type network struct {
	*world
	mu     sync.Mutex
	text   string
	isLost bool
	copied []any
}

func (w *world) tapNetwork() *network {
	n := &network{world: w}
	w.client.AddHook(hook(func(_ context.Context, commands ...redis.Cmder) error {
		n.mu.Lock()
		defer n.mu.Unlock()
		args := slices.Clone(commands[0].Args())
		if n.text == "" || !strings.Contains(plainText(args), n.text) {
			return nil
		}
		name, isScript := args[1].(encoding.BinaryMarshaler)
		switch {
		case !isScript:
			return nil
		case args[0] == "evalsha":
			return refusedByRedis("NOSCRIPT") // so that the copy has the source
		}
		args[1] = rawScript(must(name.MarshalBinary()))
		if n.copied = args; n.isLost {
			return redis.ErrClosed
		}
		return nil
	}))
	return n
}

type rawScript []byte

func (s rawScript) MarshalBinary() ([]byte, error) { return s, nil }

// plainText prints a command's arguments, which for a script are mostly pointers.
func plainText(args []any) string {
	var text strings.Builder
	for _, arg := range args {
		if pointer, ok := arg.(*string); ok {
			arg = *pointer
		}
		fmt.Fprintln(&text, arg)
	}
	return text.String()
}

// hold runs a call, and returns a way to deliver a copy of its write with that text. If isLost, only the copy ever arrives.
func (n *network) hold(text string, isLost bool, call func() error) (deliver func()) {
	n.mu.Lock()
	n.text, n.isLost, n.copied = text, isLost, nil
	n.mu.Unlock()
	require.Equal(n, map[bool]ranking.Code{true: ranking.OutcomeUnknown}[isLost], ranking.CodeOf(call()))
	n.mu.Lock()
	defer n.mu.Unlock()
	copied := n.copied
	require.NotEmpty(n, copied)
	n.text = ""
	return func() {
		cmd := redis.NewCmd(n.Context(), copied...)
		cmd.SetFirstKeyPos(3)
		require.NoError(n, n.client.Process(n.Context(), cmd))
	}
}

func (w *world) rename(player, name string) error {
	return errOf(w.UpdatePlayer(w.Context(), player, PlayerUpdate{SetName: true, Name: &name}))
}

func (w *world) profile(player string) *Player { return must(w.Player(w.Context(), player)) }

func TestADelayedProfileWriteDoesNotUndoAnErasure(t *testing.T) {
	each(t, func(w *world) {
		n := w.tapNetwork()
		for _, player := range []string{"secret", "a}secret"} {
			for _, isLost := range []bool{false, true} {
				deliver := n.hold("Old", isLost, func() error { return w.rename(player, "Old") })
				must(w.Erase(w.Context(), player))
				deliver()
				require.NotContains(w, fmt.Sprint(w.contents()), "secret")

				require.NoError(w, w.rename(player, "New"))
				deliver()
				require.Equal(w, "New", *w.profile(player).Name)
			}
			must(w.Erase(w.Context(), player))
		}
		w.requireTidy()
	})
}

func TestADelayedListOfProfilesDoesNotUndoAnErasure(t *testing.T) {
	each(t, func(w *world) {
		n := w.tapNetwork()
		for _, isLost := range []bool{false, true} {
			list := append(named("Other", "kim"), named("Old", "secret")...)
			deliver := n.hold("Old", isLost, func() error { return errOf(w.UpdatePlayers(w.Context(), list)) })
			must(w.Erase(w.Context(), "secret"))
			require.NoError(w, w.rename("kim", "New"))
			deliver()
			require.NotContains(w, fmt.Sprint(w.contents()), "secret")
			require.Equal(w, "New", *w.profile("kim").Name)
		}
	})
}

func TestADelayedProfileWriteYieldsOnlyWhatALaterOneSet(t *testing.T) {
	each(t, func(w *world) {
		n := w.tapNetwork()
		deliver := n.hold("Old", true, func() error {
			return errOf(w.UpdatePlayer(w.Context(), "kim", PlayerUpdate{SetName: true, Name: new("Old"), SetMetadata: true, Metadata: []byte(`{"a":1}`)}))
		})
		require.NoError(w, w.rename("kim", "New"))
		deliver()
		require.Equal(w, &Player{PlayerID: "kim", Name: new("New"), Metadata: []byte(`{"a":1}`)}, w.profile("kim"))

		deliver = n.hold(string(w.boards.Keys.Profile("kim")), false, func() error { return errOf(w.Erase(w.Context(), "kim")) })
		require.NoError(w, w.rename("kim", "Back"))
		deliver()
		require.Equal(w, &Player{PlayerID: "kim", Name: new("Back")}, w.profile("kim"), "nor does a copy of an erasure undo an update")
	})
}

func TestAProfileWriteThatOutlastsTheMemoryOfLaterOnesIsRefused(t *testing.T) {
	each(t, func(w *world) {
		n, c := w.tapNetwork(), w.takeClocks()
		deliver := n.hold("Old", true, func() error { return w.rename("kim", "Old") })
		c.set(time.Minute, time.Minute)
		deliver()
		require.Nil(w, w.profile("kim").Name)
	})
}

func TestADelayedBoardWriteDoesNotUndoAnErasure(t *testing.T) {
	each(t, func(w *world) {
		n, c, ctx := w.tapNetwork(), w.takeClocks(), w.Context()
		for i, write := range []func() error{
			func() error { return errOf(w.try(Submission{PlayerID: "secret"})) },
			func() error { return errOf(w.SetScore(ctx, Correction{Board: w.name, PlayerID: "secret"})) },
			func() error { return errOf(w.Ban(ctx, w.name, "secret", nil)) },
		} {
			ahead := time.Duration(i) * 3 * time.Second
			w.start(ranking.Settings{})
			deliverOther := n.hold("other", true, func() error { return errOf(w.try(Submission{PlayerID: "other"})) })
			deliver := n.hold("secret", true, write)
			c.set(ahead+3*time.Second, 0) // as long as a caller waits
			deliverOther()
			w.requireRows("1 other 0")

			must(w.Erase(ctx, "secret"))
			deliver()
			require.NotContains(w, fmt.Sprint(w.contents()), "secret")
			require.NoError(w, write())
			must(w.Erase(ctx, "secret"))
		}
	})
}

func TestErasuresDoNotHoldUpScores(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		var erasers sync.WaitGroup
		for i := range 16 {
			erasers.Go(func() {
				for j := range 4 {
					player := fmt.Sprint(i, "-", j)
					w.submit(player, 1)
					must(w.Erase(w.Context(), player))
				}
			})
		}
		erasers.Wait()
		w.requireRows()
	})
}

func (w *world) keysWith(text string) (found []string) {
	for key := range w.contents() {
		if strings.Contains(key, text) {
			found = append(found, key)
		}
	}
	return found
}

// sendKeyed adds 1 under each of count keys, and returns how many were replayed.
func (w *world) sendKeyed(player string, count int) (replayed int) {
	list := make([]Submission, count)
	for i := range list {
		list[i] = Submission{Board: w.name, PlayerID: player, Score: ranking.Whole(1), IdempotencyKey: fmt.Sprint(i)}
	}
	for _, outcome := range w.SubmitAll(w.Context(), list) {
		if require.NoError(w, outcome.Err); outcome.Result.Replayed {
			replayed++
		}
	}
	return replayed
}

func TestAnErasureTakesThePlayersReceipts(t *testing.T) {
	each(t, func(w *world) {
		c := w.takeClocks()
		w.start(ranking.Settings{Aggregation: ranking.Sum})
		w.sendKeyed("other", 3)
		w.sendKeyed("kim", 600) // more than a step takes
		c.set(day-time.Minute, day-time.Minute)
		require.Equal(w, 600, w.sendKeyed("kim", 601))
		// Only the receipts are left to lead the erasure to the board.
		must(w.Remove(w.Context(), Removal{Board: w.name, PlayerID: "kim"}))
		w.client.Del(w.Context(), string(w.board().Keys.History()))

		must(w.Erase(w.Context(), "kim"))
		require.Len(w, w.keysWith(":once:"), 3)
		require.Equal(w, []int{3, 0, 2}, []int{w.sendKeyed("other", 3), w.sendKeyed("kim", 2), w.sendKeyed("kim", 2)})
		w.requireRows("1 other 3", "2 kim 2")
		w.requireTidy()
	})
}

func TestADeletedBoardLeavesNoReceipts(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		w.sendKeyed("kept", 1)
		kept := append(w.keysWith(":once:"), w.keysWith(":receipts:")...)

		w.start(ranking.Settings{})
		w.sendKeyed("kim", 700)
		must(w.Reset(w.Context(), w.name))
		for i := range 70 {
			w.sendKeyed(fmt.Sprint("p", i), 1)
		}
		// The search for the first release's receipts would hide a fault in the index.
		require.Equal(w, ranking.OutcomeUnknown, codeOf(w.Delete(cutAt(w.Context(), "once:\n"), w.name)))
		require.Equal(w, kept, append(w.keysWith(":once:"), w.keysWith(":receipts:")...))
		w.resumeJobs()
		w.requireTidy()
	})
}

func TestReceiptsOutsideTheIndexEndWithTheirPlayerOrBoard(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Aggregation: ranking.Sum})
		w.sendKeyed("kim", 2)
		w.sendKeyed("other", 1500)
		for _, index := range w.keysWith(":receipts:") {
			w.client.Del(w.Context(), index) // as the first release leaves them
		}
		must(w.Erase(w.Context(), "kim"))
		require.Equal(w, []int{1, 0, 2}, []int{w.sendKeyed("other", 1), w.sendKeyed("kim", 2), w.sendKeyed("kim", 2)})
		must(w.Delete(w.Context(), w.name))
		w.requireTidy()
	})
}

func TestADelayedScoreStaysOutThoughTheStoresClockSteppedBack(t *testing.T) {
	each(t, func(w *world) {
		network, clocks := w.tapNetwork(), w.takeClocks()
		w.start(ranking.Settings{})
		clocks.set(-8*time.Second, 0)
		w.submit("other", 1)
		deliver := network.hold("secret", true, func() error { return errOf(w.try(Submission{PlayerID: "secret"})) })
		clocks.set(-5*time.Second, 0)
		must(w.Erase(w.Context(), "secret"))
		deliver()
		require.NotContains(w, fmt.Sprint(w.contents()), "secret")
	})
}
