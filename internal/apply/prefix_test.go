package apply

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

func TestAKeyWithAPrefixAppliesAWholeFileOrNothing(t *testing.T) {
	r := start(t, servertest.WithNamedKeys(t)...)
	r.Client = r.As(servertest.AdminKey)
	r.Must(`mutation { createLeaderboard(input: {name: "arcade", visibility: PRIVATE}) { name } }`, nil)
	before := r.versions()
	for board, want := range map[string]string{
		`name: arcade`:                                           `line 3, board "arcade": name: "arcade" is outside this key's prefix, "level:"`,
		`name: all, source: "level:1"`:                           `name: "all" is outside this key's prefix`,
		`name: "level:2", source: arcade`:                        `source: "arcade" is outside this key's prefix`,
		`name: "level:2", encoding: COMPOSITE, redisKey: scores`: "redisKey: a key with a prefix cannot attach one",
	} {
		_, err := r.apply(list(`name: "level:1"`, board), "--api-key", servertest.LevelsAdminKey)
		assert.ErrorContains(t, err, want)
	}
	assert.Equal(t, before, r.versions())

	out, err := r.apply(list(`name: "level:1"`, `name: "level:2", source: "level:1"`), "--api-key", servertest.LevelsAdminKey)
	require.NoError(t, err)
	assert.Contains(t, out, "Done: 2 created")
}
