package overhttp

import (
	"bytes"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/edge/admit"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/ranking"
)

func badRequest(format string, args ...any) *wire.Refusal {
	return wire.Refuse(http.StatusBadRequest, ranking.InvalidInput, format, args...)
}

// readText adds to buf what holds a request's parameters: its body, or its URL's query.
func readText(r *http.Request, role auth.Role, held *admit.Holding, buf *bytes.Buffer) *wire.Refusal {
	if r.Method == http.MethodGet {
		buf.WriteString(r.URL.RawQuery)
		return nil
	}
	if r.Method != http.MethodPost {
		return wire.Refuse(http.StatusMethodNotAllowed, ranking.InvalidInput, "the method must be GET or POST")
	}
	// A browser sends other types across sites without asking first.
	mediaType, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	if !strings.EqualFold(strings.TrimSpace(mediaType), "application/json") {
		return wire.Refuse(http.StatusUnsupportedMediaType, ranking.InvalidInput, "the Content-Type must be application/json")
	}
	return readBody(r, role, held, buf)
}

func parseParams(r *http.Request, text []byte) (*graphql.RawParams, *wire.Refusal) {
	if r.Method == http.MethodGet {
		return paramsFromURL(r.URL)
	}
	params := &graphql.RawParams{}
	switch err := wire.Decode(text, params); {
	case errors.Is(err, wire.ErrList):
		return nil, badRequest("the request body %s: batched requests are not taken; "+
			"send each operation by itself, or several fields in one, or scores with submitScores", err)
	case err != nil:
		return nil, badRequest("the request body %s", err)
	}
	return params, nil
}

func paramsFromURL(location *url.URL) (*graphql.RawParams, *wire.Refusal) {
	values, err := url.ParseQuery(location.RawQuery)
	if err != nil {
		return nil, badRequest("the URL's query is malformed: %s", err)
	}
	params := &graphql.RawParams{Query: values.Get("query"), OperationName: values.Get("operationName")}
	for name, target := range map[string]*map[string]any{"variables": &params.Variables, "extensions": &params.Extensions} {
		if text := values.Get(name); text != "" {
			if err := wire.Decode([]byte(text), target); err != nil {
				return nil, badRequest("the parameter %s %s", name, err)
			}
		}
	}
	return params, nil
}
