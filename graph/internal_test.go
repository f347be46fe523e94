package graph

import (
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
)

// askWithoutStore runs a query as an admin on a server whose resolvers can only panic.
func askWithoutStore(query string) (answer, log string) {
	var logged strings.Builder
	server := NewServer(Config{Logger: slog.New(slog.NewTextHandler(&logged, nil))})
	server.AddTransport(transport.GRAPHQL{})
	request := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(query))
	request.Header.Set("Content-Type", "application/graphql")
	recorder := httptest.NewRecorder()
	server.ServeHTTP(recorder, request.WithContext(auth.WithCaller(request.Context(), auth.Caller{Role: auth.Admin})))
	return recorder.Body.String(), logged.String()
}

func TestAPanicIsLoggedAndNotShown(t *testing.T) {
	answer, log := askWithoutStore(`{ leaderboard(name: "b") { name } }`)
	assert.JSONEq(t, `{"data": {"leaderboard": null}, "errors": [
		{"message": "internal error; the server's log has the cause", "path": ["leaderboard"], "extensions": {"code": "INTERNAL"}}
	]}`, answer)
	assert.Contains(t, log, "nil pointer")
}

func TestInternalTextGoesOnlyToTheLog(t *testing.T) {
	cause := errors.New("dial tcp 10.1.2.3")
	for _, err := range []error{cause, &ranking.Error{Code: ranking.Internal, Message: "script failed", Cause: cause}} {
		var log strings.Builder
		shown := presenter{slog.New(slog.NewTextHandler(&log, nil))}.present(t.Context(), graphql.ErrorOnPath(t.Context(), err))
		assert.Equal(t, "internal error; the server's log has the cause", shown.Message)
		assert.Equal(t, "INTERNAL", shown.Extensions["code"])
		assert.Contains(t, log.String(), "10.1.2.3")
	}
}

func TestUnavailableIsNeverSaidOfAnAppliedMutation(t *testing.T) {
	for _, c := range []struct {
		operation ast.Operation
		path      []string
		want      string
	}{
		{ast.Mutation, []string{"submitScore"}, "UNAVAILABLE"},
		{ast.Mutation, []string{"submitScore", "entry", "player"}, "OUTCOME_UNKNOWN"},
		{ast.Query, []string{"leaderboard", "entries"}, "UNAVAILABLE"},
	} {
		ctx := graphql.WithOperationContext(t.Context(), &graphql.OperationContext{Operation: &ast.OperationDefinition{Operation: c.operation}})
		for _, name := range c.path {
			ctx = graphql.WithFieldContext(ctx, &graphql.FieldContext{Field: graphql.CollectedField{Field: &ast.Field{Alias: name}}})
		}
		shown := presenter{}.present(ctx, graphql.ErrorOnPath(ctx, ranking.Errorf(ranking.Unavailable, "no answer")))
		assert.Equal(t, c.want, shown.Extensions["code"], c.path)
	}
}

func TestARootFieldWithoutARuleIsRefusedToAdmins(t *testing.T) {
	kept := rules["Query"]["__typename"]
	delete(rules["Query"], "__typename") // safe, as parallel tests start only after this one
	defer func() { rules["Query"]["__typename"] = kept }()

	answer, _ := askWithoutStore(`{ __typename }`)
	assert.Contains(t, answer, `"__typename: has no access rule"`)
	assert.NotContains(t, answer, `"Query"`)
}

// A text is either refused, or is exactly the cursor of the board that it gives.
func FuzzBoardCursor(f *testing.F) {
	for _, seed := range []string{cursorOfBoard("a:b"), cursorOfBoard(""), cursorOfBoard("a b"), cursorOfBoard("a") + "\n", idOfSettings("a"), "", "arcade"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if name, err := boardOfCursor(&text); err != nil {
			require.Equal(t, ranking.InvalidInput, ranking.CodeOf(err))
		} else {
			require.Equal(t, text, cursorOfBoard(name))
		}
		if ranking.ValidateBoardName("name", text) == nil {
			name, err := boardOfCursor(new(cursorOfBoard(text)))
			require.NoError(t, err)
			require.Equal(t, text, name)
		}
	})
}
