package document

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator/core"
)

// ignoreDefer makes deferred fragments part of the one response, as their specification allows.
// gqlgen would send them later, and no transport here waits for that.
func ignoreDefer(events *core.Events) {
	isDefer := func(directive *ast.Directive) bool { return directive.Name == "defer" }
	events.OnInlineFragment(func(_ *core.Walker, fragment *ast.InlineFragment) {
		fragment.Directives = slices.DeleteFunc(fragment.Directives, isDefer)
	})
	events.OnFragmentSpread(func(_ *core.Walker, spread *ast.FragmentSpread) {
		spread.Directives = slices.DeleteFunc(spread.Directives, isDefer)
	})
}

// mergeByKeyAlone hides which type each field was selected on. gqlgen would run and write a key twice
// if it were selected on two interfaces, or on a union and its member.
func mergeByKeyAlone(events *core.Events) {
	events.OnField(func(_ *core.Walker, field *ast.Field) { field.ObjectDefinition = nil })
}

// adaptToGqlgen rewrites what gqlgen would execute wrongly. It comes last, as any walk undoes some of it.
func adaptToGqlgen(schema *ast.Schema, syntax *ast.QueryDocument) {
	var events core.Events
	ignoreDefer(&events)
	mergeByKeyAlone(&events)
	core.Walk(schema, syntax, &events)
}
