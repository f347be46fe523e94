package faults

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
)

// interloper is a hook that acts once, between the first read of a table's rows and the first read of its finality.
// If the rows wait for the finality, it acts before both.
type interloper struct {
	act     func()
	sawRows chan struct{}
}

func (*interloper) DialHook(next redis.DialHook) redis.DialHook { return next }

func (i *interloper) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		return i.ProcessPipelineHook(func(ctx context.Context, _ []redis.Cmder) error { return next(ctx, cmd) })(ctx, []redis.Cmder{cmd})
	}
}

func (i *interloper) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		if slices.ContainsFunc(declaredBy(cmds), func(key string) bool { return strings.HasSuffix(key, ":terms") }) {
			select {
			case <-i.sawRows:
			case <-time.After(300 * time.Millisecond):
			}
			i.act()
		}
		err := next(ctx, cmds)
		if slices.ContainsFunc(cmds, func(cmd redis.Cmder) bool { return strings.Contains(cmd.String(), "cheat") }) {
			select {
			case i.sawRows <- struct{}{}:
			default:
			}
		}
		return err
	}
}

// A payer asks for both in one query, and pays by the rows if finalAt is set.
func TestRowsThatComeWithAFinalAtAreTheFinalOnes(t *testing.T) {
	t.Parallel()
	store := redistest.Start(t)
	moderate := graphOn(t, store.Client())
	mutate := func(fields string) { assert.Empty(t, moderate("mutation { "+fields+" }").Errors) }
	mutate(`createLeaderboard(input: {name: "cup", ` + scheduled + `, ` + podium + `}) { name }`)
	mutate("a: " + settingPast("cup", "cheat", 99) + " b: " + settingPast("cup", "kim", 10))

	client := store.Client()
	client.AddHook(&interloper{sawRows: make(chan struct{}, 1), act: sync.OnceFunc(func() {
		mutate(`banPlayer(leaderboard: "cup", playerId: "cheat") { changed } ` + finalizing("cup"))
	})})
	answer := graphOn(t, client)(`{ leaderboard(name: "cup", periodsAgo: 1) { finalAt entries { nodes { ` + rowFields + ` } } } }`)
	require.Empty(t, answer.Errors)
	var data struct{ Leaderboard finalTable }
	require.NoError(t, json.Unmarshal(answer.Data, &data))

	if table := data.Leaderboard; table.FinalAt == nil {
		require.NotEmpty(t, table.Entries.Nodes)
	} else {
		require.Equal(t, []row{{"kim", 1, 10}}, table.Entries.Nodes)
	}
}
