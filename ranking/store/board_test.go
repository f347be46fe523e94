package store

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

func TestCreatingAgain(t *testing.T) {
	each(t, func(w *world) {
		var creators sync.WaitGroup
		codes := make([]ranking.Code, 8)
		for i := range codes {
			server := w.otherServer()
			creators.Go(func() { codes[i] = codeOf(server.Create(w.Context(), ranking.Settings{Name: "race", Decimals: i % 2})) })
		}
		creators.Wait()
		winner := must(w.Table(w.Context(), "race")).Settings.Decimals
		for i, code := range codes {
			require.Equal(w, map[bool]ranking.Code{true: "", false: ranking.AlreadyExists}[i%2 == winner], code)
		}

		w.start(ranking.Settings{Metadata: []byte(`{"a":"<","b":2}`), Schedule: daily})
		again := must(w.Create(w.Context(), ranking.Settings{Name: w.name, Metadata: []byte(`{"b":2, "a":"<"}`), Schedule: daily}))
		require.Equal(w, `{"a":"<","b":2}`, string(again.Settings.Metadata))
	})
}

func TestDeletingAndRecreating(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Schedule: daily, Ranks: ranking.Dense})
		other := w.otherServer()
		must(other.try(Submission{PlayerID: "a", Metadata: []byte(`{"a":1}`)}))
		w.travel(monday)
		last := other.submit("b", 9).Version
		must(w.Ban(w.Context(), w.name, "a", nil))

		require.True(w, must(w.Delete(w.Context(), w.name)))
		require.False(w, must(w.Delete(w.Context(), w.name)))
		w.requireTidy()

		must(w.Create(w.Context(), ranking.Settings{Name: w.name, Encoding: ranking.Composite}))
		result := other.submit("a", 1)
		require.Equal(w, []int{1, 1}, []int{result.Entry.Rank, result.Table.Total})
		require.Greater(w, result.Version, last)
		must(w.Delete(w.Context(), w.name))
		require.Equal(w, ranking.NotFound, codeOf(other.Table(w.Context(), w.name)))
	})
}

func TestACreationThatADeletionFollowsAtOnceSucceeds(t *testing.T) {
	each(t, func(w *world) {
		other := w.otherServer()
		for _, isRecreated := range []bool{false, true} {
			name := fmt.Sprint(isRecreated)
			w.interrupt(`"name":"`+name, func() {
				w.interrupt("hmget\n", func() {
					require.True(w, must(other.Delete(w.Context(), name)))
					if isRecreated {
						must(other.Create(w.Context(), ranking.Settings{Name: name}))
					}
				})
			})
			table := must(w.Create(w.Context(), ranking.Settings{Name: name, Schedule: daily}))
			require.True(w, table.Period.Contains(time.UnixMicro(table.Version)))
			require.Equal(w, isRecreated, errOf(w.Table(w.Context(), name)) == nil)
		}
	})
}

func TestInterruptedStepsAreCompleted(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		w.submit("a", 1)
		b := w.board()
		_, _, err := b.Bury(w.Context(), must(b.Describe(w.Context())), nil)
		require.NoError(w, err)
		_, _, err = w.boards.Reserve(w.Context(), &ranking.Settings{Name: "reserved", Visibility: ranking.Public}, "reserved")
		require.NoError(w, err)
		tables, _, err := w.Tables(w.Context(), "", 10, ranking.Private)
		require.NoError(w, err)
		require.Empty(w, tables)

		require.Zero(w, must(w.Create(w.Context(), ranking.Settings{Name: w.name})).Total)
		must(w.Create(w.Context(), ranking.Settings{Name: "reserved", Encoding: ranking.Composite, RedisKey: new("elsewhere")}))
		w.requireTidy()
	})
}

func TestSettingsHoldOnEveryServerAtOnce(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		other := w.otherServer()
		errPrivate := ranking.Errorf(ranking.Forbidden, "private")
		guarded := Submission{PlayerID: "a", Score: ranking.Whole(50), Allow: func(s *ranking.Settings) error {
			return map[ranking.Visibility]error{ranking.Private: errPrivate}[s.Visibility]
		}}
		must(other.try(guarded))
		for _, step := range []struct {
			edit func(*ranking.Settings)
			want ranking.Code
		}{
			{func(s *ranking.Settings) { s.MaxScore = new(ranking.Whole(10)) }, ranking.ScoreOutOfRange},
			{func(s *ranking.Settings) { s.MaxScore = nil }, ""},
			{func(s *ranking.Settings) { s.Visibility = ranking.Private }, ranking.Forbidden},
			{func(s *ranking.Settings) { s.Visibility = ranking.Public }, ""},
		} {
			updated := must(w.Update(w.Context(), w.name, step.edit))
			require.Equal(w, step.want, codeOf(other.try(guarded)))
			require.Equal(w, updated.Settings, other.table().Settings)
		}
		require.Equal(w, ranking.InvalidInput, codeOf(w.Update(w.Context(), w.name, func(s *ranking.Settings) { s.Order = ranking.Asc })))
	})
}

func TestListingReadsOnlyVisibleBoards(t *testing.T) {
	each(t, func(w *world) {
		for i := range 70 {
			must(w.Create(w.Context(), ranking.Settings{Name: fmt.Sprintf("a%02d", i), Visibility: ranking.Private}))
			must(w.Create(w.Context(), ranking.Settings{Name: fmt.Sprintf("b%02d", i)}))
			if i%34 != 0 {
				w.show(fmt.Sprintf("b%02d", i), ranking.Private)
			}
		}
		w.show("a05", ranking.Players)
		reader := w.otherServer()
		list := func(after string, reach ranking.Visibility) (listed string) {
			tables, more, err := reader.Tables(w.Context(), after, 2, reach)
			require.NoError(w, err)
			for _, table := range tables {
				listed += table.Settings.Name + " "
			}
			return fmt.Sprint(listed, more)
		}
		require.Equal(w, "b00 b34 true", list("", ranking.Public))
		require.Equal(w, "b68 false", list("b34", ranking.Public))
		require.Equal(w, "a05 b00 true", list("", ranking.Players))
		require.Nil(w, reader.boards.Cached("a00"))
		require.Equal(w, "a00 a01 true", list("", ranking.Private))

		must(w.Delete(w.Context(), "b00"))
		require.EqualValues(w, 2, w.client.ZCard(w.Context(), string(w.boards.Keys.Names(ranking.Public))).Val())
		_, _, err := w.Tables(w.Context(), "", 2, "")
		require.ErrorContains(w, err, "reach: ")
	})
}

func TestOnlyANewerFormatIsRefused(t *testing.T) {
	each(t, func(w *world) {
		for format, isRefused := range map[int]bool{keys.Format - 1: false, keys.Format: false, keys.Format + 1: true, keys.Format * 10: true} {
			w.client.HSet(w.Context(), string(w.boards.Keys.Registry()), "#format", format)
			_, createErr := w.Create(w.Context(), ranking.Settings{Name: fmt.Sprint("b", format)})
			_, _, reserveErr := w.boards.Reserve(w.Context(), &ranking.Settings{Name: "reserved"}, "reserved")
			for _, err := range []error{w.Check(w.Context()), createErr, reserveErr} {
				if isRefused {
					require.ErrorContains(w, err, fmt.Sprint("has format ", format))
				} else {
					require.NoError(w, err)
				}
			}
		}
	})
}

func TestAttachingSharesTheKey(t *testing.T) {
	each(t, func(w *world) {
		for _, key := range []string{"magic.realm.role.rank.40001", "a}b", "game:{eu}:scores", "{}x"} {
			add := func(player string, score int64) {
				stored := must(ranking.EncodeComposite(score, time.Now().Add(-time.Hour)))
				require.NoError(w, w.client.ZAdd(w.Context(), key, redis.Z{Member: player, Score: float64(stored)}).Err())
			}
			add("200006.999999999", 83)
			w.start(ranking.Settings{Encoding: ranking.Composite, RedisKey: &key})
			stored := *w.submit("zoe", 83).Entry.StoredScore()
			add("late", -5)
			w.requireRows("1 200006.999999999 83", "2 zoe 83", "3 late -5")
			require.Equal(w, stored, fmt.Sprintf("%.0f", w.client.ZScore(w.Context(), key, "zoe").Val()))

			second := ranking.Settings{Name: "second", Encoding: ranking.Composite, RedisKey: &key}
			_, err := w.Create(w.Context(), second)
			require.ErrorContains(w, err, "already attached")
			must(w.Delete(w.Context(), w.name))
			require.Equal(w, 3, must(w.Create(w.Context(), second)).Total)
			must(w.Reset(w.Context(), "second"))
			require.Zero(w, w.client.Exists(w.Context(), key).Val())
			must(w.Delete(w.Context(), "second"))
		}
	})
}

func TestAttachingRefusesOtherKeys(t *testing.T) {
	each(t, func(w *world) {
		good := redis.Z{Member: "good", Score: 838201195199}
		w.client.ZAdd(w.Context(), "plain", good, redis.Z{Member: "a", Score: 83})
		w.client.ZAdd(w.Context(), "huge", good, redis.Z{Member: "a", Score: 1e17})
		w.client.ZAdd(w.Context(), "large", good, redis.Z{Member: "a", Score: 5_000_000})
		w.client.ZAdd(w.Context(), "latin1", good, redis.Z{Member: "Jos\xe9", Score: good.Score})
		w.client.Set(w.Context(), "text", "a", 0)
		for key, hint := range map[string]string{
			"plain": "tiebreak migrate", "huge": "tiebreak import", "large": "tiebreak import", "text": "holds a string", string(w.boards.Keys.Names(ranking.Private)): "own keys",
			"latin1": `"Jos\xe9" is not a player id`,
		} {
			_, err := w.Create(w.Context(), ranking.Settings{Name: "b", Encoding: ranking.Composite, RedisKey: &key})
			require.Equal(w, ranking.InvalidInput, ranking.CodeOf(err))
			require.ErrorContains(w, err, hint)
		}
	})
}

func TestAnAttachedBoardSharesItsKeysSlot(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, 0)
	for _, key := range []string{"scores", "a}b", "game:{eu}:scores", "{}x", "{a", "é"} {
		require.Equal(t, cluster.Slot(key), cluster.Slot("p:{"+keys.TagFor(key)+"}:state"), key)
	}
}
