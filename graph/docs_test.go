package graph_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/internal/demo"
	"github.com/tiebreak/tiebreak/internal/servertest"
)

// example is a "graphql" block of a page, with the "json variables" and "json answer" blocks that
// follow it, if any. In an answer "<name>" matches any value, and in later variables it is that value.
type example struct {
	place, query, variables, answer string
}

var (
	repository  = os.DirFS("..")
	fencedBlock = regexp.MustCompile("(?ms)^ *```([^\n]*)\n(.*?)^ *```$")
	placeholder = regexp.MustCompile(`"<\w+>"`)
)

func examplesOf(t *testing.T, page string) (examples []*example) {
	content, err := fs.ReadFile(repository, page)
	require.NoError(t, err)
	text := strings.ReplaceAll(string(content), "\r\n", "\n")
	for _, at := range fencedBlock.FindAllStringSubmatchIndex(text, -1) {
		switch kind, body := text[at[2]:at[3]], text[at[4]:at[5]]; kind {
		case "graphql":
			place := fmt.Sprintf("%s:%d", page, 1+strings.Count(text[:at[0]], "\n"))
			examples = append(examples, &example{place: place, query: body, variables: "{}"})
		case "json variables":
			examples[len(examples)-1].variables = body
		case "json answer":
			examples[len(examples)-1].answer = body
		}
	}
	return examples
}

func TestExamplesInTheDocs(t *testing.T) {
	t.Parallel()
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		pages, err := fs.Glob(repository, pattern)
		require.NoError(t, err)
		for _, page := range pages {
			t.Run(page, func(t *testing.T) { checkExamples(t, page) })
		}
	}
}

// checkExamples runs the examples of the pages that are meant to be followed, and validates the others'.
func checkExamples(t *testing.T, page string) {
	switch page {
	case "docs/api.md", "docs/boards.md", "docs/players.md", "docs/moderation.md", "docs/errors.md",
		"docs/tables.md", "docs/runs.md", "docs/rewards.md", "docs/webhooks.md":
		onEachStore(t, func(t *testing.T, a api) { a.runExamples(page) })
	case "README.md", "docs/live.md":
		s := servertest.Start(t)
		require.NoError(t, demo.Seed(t.Context(), s.Store))
		newAPI(t, s.Client).runExamples(page)
	default:
		for _, example := range examplesOf(t, page) {
			example.operations(t)
		}
	}
}

func (e *example) operations(t *testing.T) ast.OperationList {
	doc, faults := gqlparser.LoadQueryWithRules(servedSchema(), e.query, nil)
	require.Empty(t, faults, e.place)
	return doc.Operations
}

// runExamples runs a page's operations in order. Of a subscription it checks the first message.
func (a api) runExamples(page string) {
	examples := examplesOf(a.t, page)
	require.NotEmpty(a.t, examples, page)
	seen := map[string]string{}
	for _, example := range examples {
		variables := placeholder.ReplaceAllStringFunc(example.variables, func(name string) string { return seen[name] })
		for _, operation := range example.operations(a.t) {
			body, err := json.Marshal(vars{"query": example.query, "operationName": operation.Name, "variables": json.RawMessage(variables)})
			require.NoError(a.t, err, example.place)
			request := a.NewRequest(http.MethodPost, "/graphql", bytes.NewReader(body))
			request.Header.Set("Accept", "application/json, text/event-stream")
			stream := a.Events(request)
			example.check(a.t, stream.Next(), seen)
			stream.Close()
		}
	}
}

var locations = regexp.MustCompile(`"locations":\[[^\]]*\],`)

// check compares a response with the example's answer, and notes in seen what its placeholders stood for.
func (e *example) check(t *testing.T, response servertest.Response, seen map[string]string) {
	if e.answer == "" {
		assert.Empty(t, response.Errors, e.place)
		assert.NotRegexp(t, `^$|^\{"\w+":null\}$`, string(response.Data), "%s finds nothing", e.place)
		return
	}
	got := string(response.Data)
	if len(response.Errors) > 0 {
		got = locations.ReplaceAllString(response.Body, "")
	}
	var want bytes.Buffer
	require.NoError(t, json.Compact(&want, []byte(e.answer)), e.place)
	pattern := placeholder.ReplaceAllLiteralString(regexp.QuoteMeta(want.String()), `("(?:[^"\\]|\\.)*"|[-\d.]+)`)
	values := regexp.MustCompile("^" + pattern + "$").FindStringSubmatch(got)
	require.NotNil(t, values, "%s\nwant %s\ngot  %s", e.place, want.String(), got)
	for i, name := range placeholder.FindAllString(want.String(), -1) {
		seen[name] = values[i+1]
	}
}
