package document

import (
	"maps"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator/core"
	"github.com/vektah/gqlparser/v2/validator/rules"
)

// libraryRules are gqlparser's rules, in a fixed order, less those that this package replaces.
var libraryRules = func() (list []core.RuleFunc) {
	all := rules.NewDefaultRules()
	// Compares every pair of fields: 2,000 fields can make two million errors. See checkConflicts.
	all.RemoveRule(rules.OverlappingFieldsCanBeMergedRule.Name)
	// Reads numbers as int64 and float64, and does not look into our scalars. See readLiterals.
	all.RemoveRule(rules.ValuesOfCorrectTypeRule.Name)
	byName := all.GetInner()
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		list = append(list, byName[name])
	}
	return list
}()

// validate links the document to the schema and returns the first fault. gqlparser's own driver
// builds them all, which takes a hundred times the memory of a document that is all faults.
func validate(schema *ast.Schema, syntax *ast.QueryDocument) error {
	var first *gqlerror.Error
	var events core.Events
	report := func(options ...core.ErrorOption) {
		if first == nil {
			first = &gqlerror.Error{}
			for _, option := range options {
				option(first)
			}
			events = core.Events{} // the walk cannot be stopped, but the rules can
		}
	}
	for _, rule := range libraryRules {
		rule(&events, report)
	}
	core.Walk(schema, syntax, &events)
	return first.AsError()
}
