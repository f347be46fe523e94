package document

import (
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/ranking"
)

const (
	maxBytes  = 64 << 10
	maxDepth  = 20
	maxFields = 2_000
	// maxWrapperDepth is the largest typeDepth of graphql-js's introspection query, which nests that many ofType.
	maxWrapperDepth = 100
	// maxNodes stops a fragment full of arguments or directives from being repeated to keep
	// validation busy. A document of maxBytes cannot reach it without repeats.
	maxNodes = 100_000
)

// size describes a selection with its fragments expanded.
type size struct {
	fields int
	// nodes counts fields, fragments, directives and values.
	nodes         int
	depth         int
	fragmentDepth int
	// wrapperDepth counts ofType, which depth does not.
	wrapperDepth int
}

func (s *size) add(other size) {
	s.fields += other.fields
	s.nodes += other.nodes
	s.depth = max(s.depth, other.depth)
	s.fragmentDepth = max(s.fragmentDepth, other.fragmentDepth)
	s.wrapperDepth = max(s.wrapperDepth, other.wrapperDepth)
}

func (s *size) check() error {
	switch {
	case s.depth > maxDepth || s.fragmentDepth > maxDepth:
		return tooDeep()
	case s.wrapperDepth > maxWrapperDepth:
		return ranking.Errorf(ranking.LimitExceeded, "query: nests ofType deeper than its depth limit of %d", maxWrapperDepth)
	case s.fields > maxFields:
		return ranking.Errorf(ranking.LimitExceeded, "query: has more than the limit of 2,000 fields once fragments are expanded")
	case s.nodes > maxNodes:
		return ranking.Errorf(ranking.LimitExceeded, "query: has more than the limit of 100,000 values and directives once fragments are expanded")
	}
	return nil
}

func tooDeep() error {
	return ranking.Errorf(ranking.LimitExceeded, "query: nests deeper than the depth limit of %d", maxDepth)
}

// measure checks the limits on a document that has not been validated. It visits each fragment
// once, so its time is linear in the text, and it bounds the work of everything that follows.
func measure(syntax *ast.QueryDocument) (size, error) {
	m := measurer{fragments: make(map[string]*fragment, len(syntax.Fragments))}
	for _, definition := range syntax.Fragments {
		if m.fragments[definition.Name] != nil {
			return size{}, badFragment(definition.Position, definition.Name, "is defined twice")
		}
		m.fragments[definition.Name] = &fragment{definition: definition}
	}
	var total size
	for _, operation := range syntax.Operations {
		own, err := m.selections(operation.SelectionSet)
		if err != nil {
			return size{}, err
		}
		own.nodes += countDirectives(operation.Directives)
		for _, variable := range operation.VariableDefinitions {
			own.nodes += 1 + countValue(variable.DefaultValue) + countDirectives(variable.Directives)
			for list := variable.Type; list.Elem != nil; list = list.Elem {
				own.nodes++
			}
		}
		total.add(own)
		if err := total.check(); err != nil {
			return size{}, err
		}
	}
	for _, definition := range syntax.Fragments {
		if !m.fragments[definition.Name].entered {
			return size{}, badFragment(definition.Position, definition.Name, "is never used")
		}
	}
	return total, nil
}

type measurer struct {
	fragments map[string]*fragment
}

type fragment struct {
	definition    *ast.FragmentDefinition
	entered, done bool
	size          size
}

func (m measurer) selections(set ast.SelectionSet) (size, error) {
	var total size
	for _, selection := range set {
		own, err := m.selection(selection)
		if err != nil {
			return size{}, err
		}
		total.add(own)
		// Checking at every step also keeps the counts from overflowing.
		if err := total.check(); err != nil {
			return size{}, err
		}
	}
	return total, nil
}

func (m measurer) selection(selection ast.Selection) (own size, err error) {
	switch selection := selection.(type) {
	case *ast.Field:
		own, err = m.selections(selection.SelectionSet)
		own.fields++
		if selection.Name == "ofType" {
			own.wrapperDepth++
		} else {
			own.depth++
		}
		own.nodes += countArguments(selection.Arguments) + countDirectives(selection.Directives)
	case *ast.InlineFragment:
		own, err = m.selections(selection.SelectionSet)
		own.fragmentDepth++
		own.nodes += countDirectives(selection.Directives)
	case *ast.FragmentSpread:
		own, err = m.spread(selection)
		own.fragmentDepth++
		own.nodes += countDirectives(selection.Directives)
	}
	own.nodes++
	return own, err
}

func (m measurer) spread(spread *ast.FragmentSpread) (_ size, err error) {
	target := m.fragments[spread.Name]
	switch {
	case target == nil:
		return size{}, badFragment(spread.Position, spread.Name, "is not defined")
	case target.done:
		return target.size, nil
	case target.entered:
		return size{}, badFragment(spread.Position, spread.Name, "contains itself")
	}
	target.entered = true
	target.size, err = m.selections(target.definition.SelectionSet)
	target.size.nodes += countDirectives(target.definition.Directives)
	target.done = true
	return target.size, err
}

func badFragment(position *ast.Position, name, fault string) error {
	return errorAt(position, ranking.Errorf(ranking.InvalidInput, "Fragment %.40q %s.", name, fault))
}

func countDirectives(directives ast.DirectiveList) (n int) {
	for _, directive := range directives {
		n += 1 + countArguments(directive.Arguments)
	}
	return n
}

func countArguments(arguments ast.ArgumentList) (n int) {
	for _, argument := range arguments {
		n += countValue(argument.Value)
	}
	return n
}

func countValue(value *ast.Value) int {
	if value == nil {
		return 0
	}
	n := 1
	for _, child := range value.Children {
		n += countValue(child.Value)
	}
	return n
}
