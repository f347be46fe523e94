package document

import (
	"slices"

	"github.com/99designs/gqlgen/graphql"
)

// Cost is the most that a request can take, as far as that shows before it runs.
type Cost struct {
	// AnswerBytes takes every list, text and metadata to be full.
	AnswerBytes int64
	// IsRough is set for introspection, whose lists and texts can be several times what AnswerBytes takes them to be.
	IsRough bool
	// Things counts the entries, scores, boards, profiles, ranks, counts and tables, each of which is work for the store.
	Things int64
	// Scores is the writes among them.
	Scores int64
	// Values counts the answer's values outside pages of entries, each of which is work for gqlgen.
	Values int64
	// DocumentBytes estimates the parsed document, which the request keeps alive.
	DocumentBytes int64
}

// CostOf returns a request's cost, which is nothing on a server without [Install].
func CostOf(request *graphql.OperationContext) Cost {
	if bound := bindingOf(request); bound != nil {
		return bound.cost
	}
	return Cost{}
}

// ItemsSent counts the items of the lists that a request gives its root fields, such as the players that a subscription follows.
func ItemsSent(request *graphql.OperationContext) (items int64) {
	bound := bindingOf(request)
	if bound == nil {
		return 0
	}
	for _, field := range bound.operation.Fields {
		for _, argument := range field.Arguments {
			if argument.Value.ExpectedType.Elem != nil {
				size, _ := sizeOf(argument.Value, bound.variables)
				items += int64(size)
			}
		}
	}
	return items
}

// costOf refuses a request that asks for too much.
func (d *document) costOf(operation *Operation, variables map[string]any) (Cost, error) {
	var total tally
	err := operation.plan.add(&total, 1, variables)
	cost := Cost{AnswerBytes: total.bytes, Scores: total.asked[scores], Values: total.values, DocumentBytes: int64(d.bytes)}
	cost.IsRough = slices.ContainsFunc(operation.Fields, func(f *Field) bool { return f.Name == "__schema" || f.Name == "__type" })
	for _, asked := range total.asked[uncounted+1:] {
		cost.Things += asked
	}
	return cost, err
}
