// Package document turns a request's query and variables into an operation that is safe to run.
//
// Whatever depends on the text alone is done once and cached: parsing, the limits on size,
// validation and the plan for counting entries. Each request then only has its variables checked
// and its entries counted. Every refusal has a code, and comes before anything is read or written.
package document

import (
	"errors"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/tiebreak/tiebreak/ranking"
)

// document is a valid query document. Requests share it, so it never changes.
type document struct {
	syntax     *ast.QueryDocument
	operations map[*ast.OperationDefinition]*Operation
	// constants are the literals that became variables; see makeExact.
	constants map[string]any
	// bytes estimates the memory that the document keeps alive.
	bytes int
}

// Operation is one operation of a valid document.
type Operation struct {
	// Root is the type that Fields are selected on.
	Root   *ast.Definition
	Fields []*Field

	rootConditions []string
	variables      []*variable
	// templates are the JSON literals that contain variables, so that their size is not known yet.
	templates []*ast.Value
	plan      plan
	derived   atomic.Pointer[derived]
}

func prepare(schema *ast.Schema, query string) (*document, error) {
	if !utf8.ValidString(query) {
		return nil, ranking.Errorf(ranking.InvalidInput, "query: is not valid UTF-8")
	}
	if err := checkEscapes(query); err != nil {
		return nil, ranking.Errorf(ranking.InvalidInput, "query: %s", err)
	}
	syntax, err := parser.ParseQuery(&ast.Source{Input: query})
	if err != nil {
		if strings.Contains(err.Error(), "exceeded maximum nesting depth") {
			return nil, tooDeep()
		}
		return nil, err
	}
	if len(syntax.Operations) == 0 {
		return nil, ranking.Errorf(ranking.InvalidInput, "query: has no operation")
	}
	size, err := measure(syntax)
	if err != nil {
		return nil, err
	}
	if err := validate(schema, syntax); err != nil {
		return nil, err
	}
	if err := checkConflicts(schema, syntax); err != nil {
		return nil, err
	}
	doc := &document{syntax: syntax, operations: make(map[*ast.OperationDefinition]*Operation)}
	merging := walk{schema: schema}
	for _, definition := range syntax.Operations {
		root := rootType(schema, definition.Operation)
		fields, err := merging.merge(root.Name, []ast.SelectionSet{definition.SelectionSet})
		if err != nil {
			return nil, err
		}
		doc.operations[definition] = &Operation{Root: root, Fields: fields, rootConditions: Conditions(schema, root), plan: planCost(fields, 0)}
	}
	const bytesPerNode = 512
	doc.bytes = 2*len(query) + bytesPerNode*(max(size.nodes, merging.steps)+strings.Count(query, "#"))
	if err := doc.readLiterals(schema); err != nil {
		return nil, err
	}
	adaptToGqlgen(schema, syntax)
	return doc, nil
}

func rootType(schema *ast.Schema, operation ast.Operation) *ast.Definition {
	return map[ast.Operation]*ast.Definition{ast.Query: schema.Query, ast.Mutation: schema.Mutation, ast.Subscription: schema.Subscription}[operation]
}

// binding is an operation with the variables to run it with.
type binding struct {
	operation *Operation
	variables map[string]any
	cost      Cost
}

// bind picks the operation to run, and checks its variables and its cost.
func (d *document) bind(schema *ast.Schema, name string, given map[string]any) (*binding, error) {
	operation := d.operations[d.syntax.Operations.ForName(name)]
	switch {
	case operation == nil && name == "":
		return nil, ranking.Errorf(ranking.InvalidInput, "operationName: is needed, as the query has several operations")
	case operation == nil:
		return nil, ranking.Errorf(ranking.InvalidInput, "operationName: the query has no operation %.40q", name)
	}
	variables, err := operation.bindVariables(schema, given, d.constants)
	if err != nil {
		return nil, err
	}
	cost, err := d.costOf(operation, variables)
	return &binding{operation, variables, cost}, err
}

// errorAt points err at a place in the query.
func errorAt(position *ast.Position, err error) error {
	located := gqlerror.Wrap(err)
	located.Locations = []gqlerror.Location{{Line: position.Line, Column: position.Column}}
	return located
}

// refusal gives err its code. Errors from gqlparser and gqlgen have none, and are all about the input.
func refusal(err error) *gqlerror.Error {
	refused := gqlerror.WrapIfUnwrapped(err)
	if refused.Extensions["code"] == nil {
		code := ranking.InvalidInput
		if known, ok := errors.AsType[*ranking.Error](err); ok {
			code = known.Code
		}
		refused.Extensions = map[string]any{"code": string(code)}
	}
	return refused
}
