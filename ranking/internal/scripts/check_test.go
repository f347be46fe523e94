package scripts

import (
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

func TestAnExpiringCallLeavesNoLastingKeyHoweverItEnds(t *testing.T) {
	redistest.Each(t, func(t *testing.T, client redis.UniversalClient) {
		for ending, failure := range map[string]string{
			"return { 7 }": "", "error('a bug')": "a bug", "redis.call('HGET', KEYS[1], 'field')": "WRONGTYPE",
		} {
			call := Call{Program: &Program{Source: "redis.call('SET', KEYS[1], '')\n" + ending}}.Expiring(time.Minute)
			reply, err := client.Eval(t.Context(), call.Source, []string{"key"}).Result()
			if failure == "" {
				require.Equal(t, []any{int64(7)}, reply, err)
			} else {
				require.ErrorContains(t, err, failure)
			}
			require.Positive(t, client.PTTL(t.Context(), "key").Val(), ending)
		}
	})
}
