package graph

import (
	"context"
	"encoding/json"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/graph/internal/graphtest"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

var (
	asKim   = auth.Caller{Role: auth.Player, PlayerID: "kim"}
	asAdmin = auth.Caller{Role: auth.Admin}
	// callers has every role, and a key whose prefix takes in some of each test's boards.
	callers = func() (all []auth.Caller) {
		for _, role := range auth.Roles() {
			all = append(all, auth.Caller{Role: role})
		}
		all[auth.Player] = asKim
		return append(all, auth.Caller{Role: auth.Admin, Prefix: "s"})
	}()
)

// paths is one store with awkward content, served both with the fast paths and without.
type paths struct {
	t           *testing.T
	fast, plain *path
	boards      *store.Store
	// elsewhere is another server's view of the same Redis.
	elsewhere *store.Store
	fault     profileFault
	random    *graphtest.Selector
}

func newPaths(t *testing.T) *paths {
	connect, quiet := redistest.EmbeddedClients(t), slog.New(slog.DiscardHandler)
	p, shortcut := &paths{t: t}, newShortcut()
	open := func() *store.Store {
		client := connect()
		client.AddHook(&p.fault)
		boards, err := store.New(client, store.Config{Logger: quiet})
		require.NoError(t, err)
		t.Cleanup(func() { boards.Close() })
		return boards
	}
	p.boards, p.elsewhere = open(), open()
	hub := live.New(p.boards)
	t.Cleanup(func() { hub.Close() })
	cfg := Config{Store: p.boards, Hub: hub, Logger: quiet}
	p.fast, p.plain = newPath(t, cfg, shortcut), newPath(t, cfg, nil)
	p.random = &graphtest.Selector{
		Rand: rand.New(rand.NewPCG(1, 1)), Schema: shortcut.schema.Schema, Depth: 4,
		Arguments: map[string][]string{
			"playerId": {`"kim"`, `"kim"`, `"none"`}, "playerIds": {`[]`, `["tied", "kim"]`},
			"after": nil, "before": nil, "last": nil, "tiebreakers": nil,
		},
	}
	p.fill()
	require.NoError(t, connect().ZAdd(t.Context(), "shared", redis.Z{Member: "raw\xff\x01\n", Score: 9_008_201_195_199}).Err())
	return p
}

func (p *paths) fill() {
	for _, settings := range []ranking.Settings{
		{Name: "exact", Decimals: 2, Ranks: ranking.Dense, Aggregation: ranking.Sum, Format: ranking.Duration,
			Tiebreakers: []ranking.Tiebreaker{{Name: "a", Decimals: 1}, {Name: "b"}}, Schedule: &ranking.Schedule{Unit: ranking.Month, Length: 1200}},
		{Name: "shared", Aggregation: ranking.Sum, Encoding: ranking.Composite, RedisKey: new("shared"), PlayersCanSubmit: true},
	} {
		_, err := p.boards.Create(p.t.Context(), settings)
		require.NoError(p.t, err)
	}
	for i, player := range []string{"kim", `"quoted\`, "Zoë 😀", "<b>&", "\u2028", "tied"} {
		p.submit(player, int64(i%5-1))
		profile := store.PlayerUpdate{SetName: i%2 == 0, Name: &player, SetMetadata: i%3 == 0, Metadata: []byte(`{"a":[1.50]}`)}
		_, err := p.boards.UpdatePlayer(p.t.Context(), player, profile)
		require.NoError(p.t, err)
	}
}

func (p *paths) submit(player string, score int64) {
	for _, outcome := range p.boards.SubmitAll(p.t.Context(), []store.Submission{
		{Board: "exact", PlayerID: player, Score: ranking.ScoreFromUnits(score*1_000_000_007, 2),
			Tiebreakers: []ranking.Score{ranking.ScoreFromUnits(-35, 1), {}}, Metadata: []byte(`{"tag":"<é>","n":9007199254740993}`)},
		{Board: "shared", PlayerID: player, Score: ranking.Whole(score)},
	}) {
		require.NoError(p.t, outcome.Err)
	}
}

// draw returns a random operation that is within every role's limits. Any new field changes what a seed gives,
// and some draws ask for too much, such as rewards below followers of followers.
func (p *paths) draw(kind, template string) string {
	for range 100 {
		operation := p.random.Operation(kind, template)
		request, errs := p.plain.executor.CreateOperationContext(
			graphql.StartOperationTrace(p.t.Context()), &graphql.RawParams{Query: operation, Variables: map[string]any{"flag": true}})
		if len(errs) > 0 {
			require.EqualValues(p.t, ranking.LimitExceeded, errs[0].Extensions["code"], "%s: %v", operation, errs)
		} else if cost := document.CostOf(request); cost.Values <= maxValuesWithoutKey && (kind == "query" || cost.AnswerBytes <= maxAnswerWithoutKey) {
			return operation
		}
	}
	require.FailNow(p.t, "no draw is within the limits", template)
	return ""
}

// compare requires one answer of both paths, and returns it. The fast one goes first, before the other refreshes what it remembers.
func (p *paths) compare(caller auth.Caller, operation string, flag bool) string {
	got, isShared := p.fast.watch(caller, operation, flag)
	require.Equal(p.t, p.plain.start(p.t.Context(), caller, operation, flag)(), got, "%v: %s", caller, operation)
	if isShared && caller == asKim {
		other := auth.Caller{Role: auth.Player, PlayerID: "tied"}
		require.Equal(p.t, p.plain.start(p.t.Context(), other, operation, flag)(), got, "shared with another player: %s", operation)
	}
	return got
}

// compareEvents requires the same messages of both paths, at once and after write.
// All callers watch together, so that they are handed the same pages.
func (p *paths) compareEvents(subscription string, flag bool, write func()) {
	subscribed, leave := context.WithCancel(p.t.Context())
	defer leave()
	var compareNext []func()
	for _, caller := range callers {
		want, got := p.plain.start(subscribed, caller, subscription, flag), p.fast.start(subscribed, caller, subscription, flag)
		compare := func() { require.Equal(p.t, want(), got(), "%v: %s", caller, subscription) }
		compare()
		compareNext = append(compareNext, compare)
	}
	write()
	for _, compare := range compareNext {
		compare()
	}
}

// path is a server that counts the fields which gqlgen resolves, and the tables which are assumed.
type path struct {
	t               *testing.T
	executor        graphql.GraphExecutor
	fields, assumed atomic.Int64
}

func newPath(t *testing.T, cfg Config, fast *shortcut) *path {
	p, server := &path{t: t}, newServer(cfg, fast)
	server.AroundFields(func(ctx context.Context, next graphql.Resolver) (any, error) {
		p.fields.Add(1)
		value, err := next(ctx)
		if table, _ := value.(*store.Table); table != nil && !table.Confirmed() {
			p.assumed.Add(1)
		}
		return value, err
	})
	p.executor = graphtest.Executor(server)
	return p
}

// watch returns the response, and whether the HTTP transport would give it to other players too.
func (p *path) watch(caller auth.Caller, query string, flag bool) (response string, isShared bool) {
	watch := &auth.Watch{Context: auth.WithCaller(p.t.Context(), caller)}
	response = p.dispatch(watch, query, flag)()
	return response, !watch.AskedWho()
}

// start returns a function that gives each response as text.
func (p *path) start(ctx context.Context, caller auth.Caller, query string, flag bool) func() string {
	return p.dispatch(auth.WithCaller(ctx, caller), query, flag)
}

func (p *path) dispatch(ctx context.Context, query string, flag bool) func() string {
	ctx = graphql.StartOperationTrace(ctx)
	op, errs := p.executor.CreateOperationContext(ctx, &graphql.RawParams{Query: query, Variables: map[string]any{"flag": flag}})
	require.Empty(p.t, errs, query)
	responses, ctx := p.executor.DispatchOperation(ctx, op)
	return func() string {
		response := responses(ctx)
		// gqlgen resolves rows concurrently, so the order of errors is not its to keep.
		lines := make([]string, len(response.Errors))
		for i, err := range response.Errors {
			text, _ := json.Marshal(err)
			lines[i] = string(text)
		}
		slices.Sort(lines)
		return string(response.Data) + strings.Join(lines, "\n")
	}
}

// profileFault makes reading profiles fail, the one error that can arise inside a row.
type profileFault struct{ atomic.Bool }

func (*profileFault) DialHook(next redis.DialHook) redis.DialHook { return next }

func (f *profileFault) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, command redis.Cmder) error {
		f.carryNone(command)
		return next(ctx, command)
	}
}

// carryNone has a script reply without profiles, as when Redis refuses it their keys.
func (f *profileFault) carryNone(command redis.Cmder) {
	for i, argument := range command.Args() {
		if text, isText := argument.(*string); isText && f.Load() && strings.HasSuffix(*text, "\n}:profile") {
			command.Args()[i] = ""
		}
	}
}

func (f *profileFault) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, commands []redis.Cmder) error {
		if f.Load() && commands[0].Name() == "mget" {
			return redis.ErrClosed
		}
		for _, command := range commands {
			f.carryNone(command)
		}
		return next(ctx, commands)
	}
}
