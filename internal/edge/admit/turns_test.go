package admit

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/auth"
)

func player(id string) Client {
	return Client{Grant: auth.Grant{Caller: auth.Caller{Role: auth.Player, PlayerID: id}}}
}

func TestAHeavyOperationWaitsForItsTurnButNotForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		line, start := newTurns(), time.Now()
		end := line.await(t.Context(), player("kim"), 1<<30)
		require.NotNil(t, end, "one that is larger than the whole runs alone")
		assert.NotNil(t, line.await(t.Context(), Client{Grant: auth.Grant{Caller: auth.Caller{Role: auth.Server}}}, 1<<30), "keys have a line of their own")
		assert.NotNil(t, line.await(t.Context(), player("abe"), 5<<20), "and so have moderate operations")
		assert.NotNil(t, line.await(t.Context(), Client{}, 1<<30), "and anonymous callers")
		for range 3 {
			assert.Nil(t, line.await(t.Context(), player("zoe"), 20<<20))
		}
		assert.Equal(t, 3*maxWaitWithoutKey, time.Since(start))

		time.AfterFunc(time.Second, end)
		assert.NotNil(t, line.await(t.Context(), player("zoe"), 20<<20))
	})
}

func TestAGamesBatchesWaitLonger(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		line, game := newTurns(), Client{Grant: auth.Grant{Caller: auth.Caller{Role: auth.Server}}}
		time.AfterFunc(25*time.Second, line.await(t.Context(), game, 1<<30))
		assert.NotNil(t, line.await(t.Context(), game, 1<<30))
	})
}

func TestOneCallerCannotFillTheLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		line, start := newTurns(), time.Now()
		for range 50 {
			go func() {
				if end := line.await(t.Context(), player("kim"), 1<<30); end != nil {
					time.Sleep(time.Second)
					end()
				}
			}()
		}
		synctest.Wait()
		other := player("zoe")
		for i := 0; line.ownOf(other) == line.ownOf(player("kim")); i++ {
			other = player(strconv.Itoa(i))
		}
		end := line.await(t.Context(), other, 20<<20)
		require.NotNil(t, end)
		assert.Equal(t, 2*time.Second, time.Since(start), "behind two of the fifty")
		end()
		time.Sleep(time.Minute)
	})
}
