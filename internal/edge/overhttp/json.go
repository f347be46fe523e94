package overhttp

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/internal/edge/listener"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
)

const graphQLResponseType = "application/graphql-response+json"

// Header values shared by all responses, which saves allocating them.
var (
	plainJSON   = []string{"application/json"}
	graphQLJSON = []string{graphQLResponseType}
	noStore     = []string{"no-store"}
)

func sendJSON(w http.ResponseWriter, r *http.Request, resp *graphql.Response, accept string) {
	before, after := wire.Envelope(resp)
	header := w.Header()
	header["Content-Type"] = plainJSON
	header["Content-Length"] = []string{strconv.Itoa(len(before) + len(resp.Data) + len(after))}
	if r.Method == http.MethodGet {
		header["Cache-Control"] = noStore
	}
	if strings.Contains(accept, graphQLResponseType) {
		header["Content-Type"] = graphQLJSON
		// Under this type alone, an operation that never ran is told by the status.
		if len(resp.Data) == 0 && !asksForQuery(resp) {
			w.WriteHeader(http.StatusBadRequest)
		}
	}
	listener.SendBody(r.Context(), w, before, resp.Data, after)
}

// asksForQuery reports whether resp is a step of persisted queries. Apollo iOS takes the next only after a 200.
func asksForQuery(resp *graphql.Response) bool {
	return len(resp.Errors) == 1 && resp.Errors[0].Extensions["code"] == "PERSISTED_QUERY_NOT_FOUND"
}
