package graph_test

import (
	"fmt"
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
	"github.com/vektah/gqlparser/v2/parser"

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

// signaturesOf lists a type's fields and values, with their arguments, types and defaults.
func signaturesOf(definition *ast.Definition) (signatures []string) {
	for _, field := range definition.Fields {
		signature := field.Name + "("
		for _, argument := range field.Arguments {
			signature += fmt.Sprintf("%s: %s = %s, ", argument.Name, argument.Type, argument.DefaultValue)
		}
		signatures = append(signatures, fmt.Sprintf("%s): %s = %s", signature, field.Type, field.DefaultValue))
	}
	for _, value := range definition.EnumValues {
		signatures = append(signatures, value.Name)
	}
	return signatures
}

func TestRunsRewardsAndEventsHaveTheirNamesTypesAndDefaults(t *testing.T) {
	text, err := os.ReadFile("testdata/results.graphqls")
	require.NoError(t, err)
	want, err := parser.ParseSchema(&ast.Source{Input: string(text)})
	require.NoError(t, err)
	require.NotEmpty(t, want.Definitions)
	served := servedSchema().Types
	for _, definition := range want.Definitions {
		require.NotNil(t, served[definition.Name], definition.Name)
		assert.Equal(t, definition.Kind, served[definition.Name].Kind, definition.Name)
		assert.Equal(t, signaturesOf(definition), signaturesOf(served[definition.Name]), definition.Name)
	}
	for _, extension := range want.Extensions {
		assert.Subset(t, signaturesOf(served[extension.Name]), signaturesOf(extension), extension.Name)
	}
}

func TestAnyoneCanIntrospect(t *testing.T) {
	t.Parallel()
	var data struct {
		Schema struct{ Types []struct{ Name string } } `json:"__schema"`
	}
	servertest.Start(t, servertest.Secured()...).Post(introspection.Query, nil).Decode(&data)
	assert.Len(t, data.Schema.Types, len(servedSchema().Types))
}
