package graph_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"

	"github.com/tiebreak/tiebreak/graph/generated"
	"github.com/tiebreak/tiebreak/graph/schema"
	"github.com/tiebreak/tiebreak/internal/released"
	"github.com/tiebreak/tiebreak/internal/servertest"
)

func servedSchema() *ast.Schema { return generated.NewExecutableSchema(generated.Config{}).Schema() }

// loadReleased returns the last release's schema. .ci/check-schema.js holds this one to it.
func loadReleased(t *testing.T) *ast.Schema {
	files, err := filepath.Glob(filepath.Join(released.SourceFor(t), "graph", "schema", "*.graphqls"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	var sources []*ast.Source
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(t, err)
		sources = append(sources, &ast.Source{Name: file, Input: string(text)})
	}
	return gqlparser.MustLoadSchema(sources...)
}

func formatted(s *ast.Schema) string {
	var text strings.Builder
	formatter.NewFormatter(&text).FormatSchema(s)
	return text.String()
}

func TestPrintedSchemaIsTheServedOne(t *testing.T) {
	assert.Equal(t, formatted(servedSchema()), formatted(gqlparser.MustLoadSchema(&ast.Source{Input: schema.SDL()})))
}

func TestAnyoneCanIntrospect(t *testing.T) {
	t.Parallel()
	var data struct {
		Schema struct{ Types []struct{ Name string } } `json:"__schema"`
	}
	servertest.Start(t, servertest.Secured()...).Post(introspection.Query, nil).Decode(&data)
	assert.Len(t, data.Schema.Types, len(servedSchema().Types))
}
