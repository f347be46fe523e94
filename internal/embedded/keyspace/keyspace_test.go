package keyspace

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// player changes a keyspace at random. Its values are large enough for trees of several levels.
type player struct {
	*rand.Rand
	keys *Keyspace
	now  time.Time
}

func (p *player) play(steps int) {
	for range steps {
		p.now = p.now.Add(time.Millisecond)
		p.keys.SetTime(p.now)
		n, small := strconv.Itoa(p.IntN(3000)), strconv.Itoa(p.IntN(3))
		id := strconv.FormatInt(p.now.UnixMilli(), 10)
		forms := []string{
			"HSET hash " + n + " " + small, "HSET hash " + n + "b " + small, "HDEL hash " + n, "HINCRBY h" + small + " n 1", "HDEL h" + small + " n",
			"ZADD zset " + small + " " + n + " 0 " + n + "b", "ZREM zset " + n, "ZADD zset 1 " + n + " bad x",
			"XADD s" + small + " MAXLEN " + small + " " + id + " a b", "XADD log " + id + " a " + n, "XTRIM log MAXLEN " + n,
			"SET k" + n + " v PX " + n, "PEXPIRE h" + small + " " + strconv.Itoa(p.IntN(30)), "PERSIST h" + small, "RENAME h" + small + " h0", "DEL s" + small,
		}
		p.keys.Do(strings.Fields(forms[p.IntN(len(forms))]))
	}
}

func written(snapshot func(io.Writer) error) string {
	var commands bytes.Buffer
	if err := snapshot(&commands); err != nil {
		return err.Error()
	}
	return commands.String()
}

// Equal keyspaces have equal snapshots.
func TestUndoLogAndSnapshotAgree(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p := &player{rand.New(rand.NewPCG(seed, 0)), New(), time.Unix(1e9, 0)}
			replayed := New()
			for range 40 {
				p.play(p.IntN(1000))
				assert.NoError(t, replayed.Replay(p.keys.TakeChanges().Log))
				saved := written(replayed.Snapshot())

				snapshot, whilePlaying := p.keys.Snapshot(), make(chan string)
				go func() { whilePlaying <- written(snapshot) }()
				p.play(p.IntN(100))
				unsaved := p.keys.TakeChanges()
				p.play(p.IntN(100))
				p.keys.TakeChanges().Undo()
				unsaved.Undo()
				assert.True(t, saved == <-whilePlaying, "the snapshot differs from the log")
				assert.True(t, saved == written(p.keys.Snapshot()), "undoing left a change")

				restored := New()
				assert.NoError(t, restored.Replay([]byte(saved)))
				assert.True(t, saved == written(restored.Snapshot()), "the snapshot does not restore itself")
			}
		})
	}
}

func TestAScanMissesNoKeyThoughOthersComeAndGo(t *testing.T) {
	k := New()
	for n := range 1000 {
		k.Do([]string{"SET", "old" + strconv.Itoa(n), ""})
	}
	for cursor := "0"; ; {
		page := k.Do([]string{"SCAN", cursor, "MATCH", "old*"}).([]any)
		for _, key := range page[1].([]any) {
			k.Do([]string{"RENAME", key.(string), "new" + key.(string)})
		}
		if cursor = page[0].(string); cursor == "0" {
			break
		}
	}
	assert.Empty(t, k.Do([]string{"KEYS", "old*"}))
	assert.EqualValues(t, 1000, k.Do([]string{"DBSIZE"}))
}

func TestRanksInADeepTree(t *testing.T) {
	const size = 20_000
	k := New()
	for _, n := range rand.New(rand.NewPCG(1, 0)).Perm(size) {
		k.Do([]string{"ZADD", "zset", strconv.Itoa(n/100 - 50), fmt.Sprintf("%05d", n)})
	}
	for n := 0; n < size; n += 7 {
		member := fmt.Sprintf("%05d", n)
		assert.EqualValues(t, n, k.Do([]string{"ZRANK", "zset", member}))
		assert.EqualValues(t, n, k.Do([]string{"ZLEXCOUNT", "zset", "-", "(" + member}))
		assert.Equal(t, []any{member}, k.Do([]string{"ZREVRANGE", "zset", strconv.Itoa(size - 1 - n), strconv.Itoa(size - 1 - n)}))
	}
}

func TestEveryScoreIsRestoredExactly(t *testing.T) {
	for _, score := range []string{"0.1", "1e300", "-5e-324", "9007199254740993", "123456789012345678901", "inf", "-inf"} {
		assert.Equal(t, parseScore(score), parseScore(FormatScore(parseScore(score))))
	}
}
