package overhttp

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/edge/admit"
	"github.com/tiebreak/tiebreak/internal/edge/metrics"
)

// everyCaller returns, for each role, a bare caller and one for each other attribute that a Caller has.
func everyCaller(t *testing.T) (callers []auth.Caller) {
	for _, role := range auth.Roles() {
		callers = append(callers, auth.Caller{Role: role})
		for attribute := range reflect.TypeFor[auth.Caller]().Fields() {
			caller := auth.Caller{Role: role}
			switch value := reflect.ValueOf(&caller).Elem().FieldByIndex(attribute.Index).Addr().Interface().(type) {
			case *auth.Role:
				continue
			case *string:
				*value = "other"
			case *time.Time:
				*value = time.Unix(1, 0)
			default:
				require.Fail(t, "give a value of this type", attribute.Name)
			}
			callers = append(callers, caller)
		}
	}
	return callers
}

// mirror answers every query with what see finds of its caller, once release is closed.
func mirror(see func(context.Context) auth.Caller, release <-chan struct{}, executions *atomic.Int64) graphql.GraphExecutor {
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: `type Query { caller: String, page(first: Int): [Query] }`})
	server := handler.New(&graphql.ExecutableSchemaMock{
		SchemaFunc: func() *ast.Schema { return schema },
		ExecFunc: func(context.Context) graphql.ResponseHandler {
			return func(ctx context.Context) *graphql.Response {
				executions.Add(1)
				<-release
				data, _ := json.Marshal(see(ctx))
				return &graphql.Response{Data: data}
			}
		},
	})
	document.Install(server)
	var taken executorTaker
	server.AddTransport(&taken)
	server.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil))
	return taken.GraphExecutor
}

// executorTaker gets at a server's executor, which only a transport is given.
type executorTaker struct{ graphql.GraphExecutor }

func (*executorTaker) Supports(*http.Request) bool { return true }

func (e *executorTaker) Do(_ http.ResponseWriter, _ *http.Request, exec graphql.GraphExecutor) {
	e.GraphExecutor = exec
}

// crowd has all the callers send one query at once, wants each to get what it would alone, and counts the executions.
func crowd(t *testing.T, query string, see func(context.Context) auth.Caller, callers []auth.Caller) (count int) {
	synctest.Test(t, func(t *testing.T) {
		var executions atomic.Int64
		release, counts := make(chan struct{}), metrics.New()
		exec := mirror(see, release, &executions)
		transport := &Transport{Gate: admit.New(nil, counts, admit.Config{}), Metrics: counts}
		ask := func(caller auth.Caller) string {
			request := httptest.NewRequestWithContext(
				graphql.StartOperationTrace(t.Context()), http.MethodPost, "/", strings.NewReader(`{"query": "`+query+`"}`))
			request.Header.Set("Content-Type", "application/json")
			response, _, _ := transport.readAndAnswer(request, exec, caller, transport.Gate.Holding(admit.Client{Grant: auth.Grant{Caller: caller}}))
			return string(response.Data)
		}

		crowded := make([]string, len(callers))
		var all sync.WaitGroup
		for i, caller := range callers {
			all.Go(func() { crowded[i] = ask(caller) })
			synctest.Wait()
		}
		close(release)
		all.Wait()
		count = int(executions.Load())

		for i, caller := range callers {
			assert.Equal(t, ask(caller), crowded[i])
		}
		assert.Empty(t, transport.queries.lines)
	})
	return count
}

func TestCallersOfOneKindShareAnAnswer(t *testing.T) {
	callers, kinds := everyCaller(t), map[auth.Caller]bool{}
	for _, caller := range callers {
		kinds[caller.Kind()] = true
	}
	assert.Equal(t, 2*len(kinds), crowd(t, "{ caller }", auth.KindFrom, slices.Repeat(callers, 4)), "each kind's first runs alone, and the rest together")
}

func TestPlayersShareNeitherPersonalNorHeavyQueries(t *testing.T) {
	var players, keys []auth.Caller
	for _, id := range []string{"kim", "zoe", "ant", "bo"} {
		players = append(players, auth.Caller{Role: auth.Player, PlayerID: id})
		keys = append(keys, auth.Caller{Role: auth.Server, KeyName: "game"})
	}
	const heavy = "{ page(first: 500) { caller } }"
	assert.Equal(t, 2, crowd(t, "{ caller }", auth.KindFrom, players))
	assert.Equal(t, 4, crowd(t, "{ caller }", auth.CallerFrom, players))
	assert.Equal(t, 4, crowd(t, heavy, auth.KindFrom, players))
	assert.Equal(t, 2, crowd(t, heavy, auth.CallerFrom, keys), "a key is all of its kind")
}
