// Package graphtest helps to compare the fast paths with the plain one: random selections, a schema with
// interfaces and unions, and servers that are called without a transport.
package graphtest

import (
	"net/http"
	"net/http/httptest"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/vektah/gqlparser/v2/ast"
)

// Executor returns the executor of a server that has no transport yet.
func Executor(server *handler.Server) graphql.GraphExecutor {
	kept := &keeper{}
	server.AddTransport(kept)
	server.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", nil))
	return kept.executor
}

// keeper is a transport, as gqlgen hands its executor to nothing else.
type keeper struct{ executor graphql.GraphExecutor }

func (*keeper) Supports(*http.Request) bool { return true }

func (k *keeper) Do(_ http.ResponseWriter, _ *http.Request, executor graphql.GraphExecutor) {
	k.executor = executor
}

// ServerOf returns a server that admits operations on any schema, and cannot run them.
func ServerOf(schema *ast.Schema) *handler.Server {
	return handler.New(&graphql.ExecutableSchemaMock{SchemaFunc: func() *ast.Schema { return schema }})
}
