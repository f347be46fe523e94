package overhttp

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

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

// mirror answers every query with its caller, once release is closed.
func mirror(release <-chan struct{}, executions *atomic.Int64) graphql.GraphExecutor {
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: `type Query { caller: String }`})
	return executor.New(&graphql.ExecutableSchemaMock{
		SchemaFunc: func() *ast.Schema { return schema },
		ExecFunc: func(context.Context) graphql.ResponseHandler {
			return func(ctx context.Context) *graphql.Response {
				executions.Add(1)
				<-release
				data, _ := json.Marshal(auth.CallerFrom(ctx))
				return &graphql.Response{Data: data}
			}
		},
	})
}

func TestOnlyEqualCallersShareAnAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var executions atomic.Int64
		release, counts := make(chan struct{}), metrics.New()
		exec := mirror(release, &executions)
		transport := &Transport{Gate: admit.New(nil, counts, admit.Config{}), Metrics: counts}
		ask := func(caller auth.Caller) string {
			request := httptest.NewRequestWithContext(
				graphql.StartOperationTrace(t.Context()), http.MethodPost, "/", strings.NewReader(`{"query": "{ caller }"}`))
			request.Header.Set("Content-Type", "application/json")
			response, _, _ := transport.readAndAnswer(request, exec, caller, transport.Gate.Holding(admit.Client{Grant: auth.Grant{Caller: caller}}))
			return string(response.Data)
		}

		callers := everyCaller(t)
		crowded := make([][4]string, len(callers))
		var all sync.WaitGroup
		for i, caller := range callers {
			for n := range crowded[i] {
				all.Go(func() { crowded[i][n] = ask(caller) })
				synctest.Wait()
			}
		}
		close(release)
		all.Wait()
		assert.EqualValues(t, 2*len(callers), executions.Load(), "each caller's first runs alone, and the rest together")

		for i, caller := range callers {
			alone := ask(caller)
			assert.Equal(t, [4]string{alone, alone, alone, alone}, crowded[i])
		}
	})
}
