package document

import (
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/ranking"
)

const (
	maxPerOperation = 10_000
	// maxEstimate bounds the work of measuring an answer. It leaves room for every field of every entry, as nodes and as edges.
	maxEstimate = 256 << 20
	// maxWrappers is how often ofType can have a value, as in [[T!]!]!.
	maxWrappers = 5

	// The most that a key and a number or a time take; then what text and metadata add.
	bytesPerField = 48
	bytesPerText  = 272
	bytesPerJSON  = 4 << 10
	// bytesPerValue is the most that a segment's value takes in a list.
	bytesPerValue = 200
)

// plan is a selection reduced to its metered fields, so that a request adds up only those.
type plan struct {
	// bytes and values estimate the answer, apart from what is below the metered fields.
	bytes, values int
	metered       []meteredField
	// choices has, for each value of an interface or a union, a plan for each type that it may turn out to be.
	choices [][]plan
}

type meteredField struct {
	meter
	field *ast.Field
	below plan
	least int
}

// planCost plans the fields of one value, among which those of each type are together. The value is inside that many ofType.
func planCost(fields []*Field, wrappers int) plan {
	var choice []plan
	for len(fields) > 0 && wrappers <= maxWrappers {
		end := 1
		for end < len(fields) && fields[end].Parent == fields[0].Parent {
			end++
		}
		choice, fields = append(choice, planObject(fields[:end], wrappers)), fields[end:]
	}
	switch len(choice) {
	case 0:
		return plan{}
	case 1:
		return choice[0]
	default:
		return plan{choices: [][]plan{choice}}
	}
}

func planObject(fields []*Field, wrappers int) (p plan) {
	for _, field := range fields {
		p.bytes, p.values = p.bytes+bytesOf(field), p.values+1
		wrappersBelow := 0
		if field.Name == "ofType" {
			wrappersBelow = wrappers + 1
		}
		below := planCost(field.Children, wrappersBelow)
		if meter, isMetered := meterOf(field.Parent, field.Definition); isMetered {
			if len(field.Children) == 0 && field.Definition.Type.Elem != nil {
				below.bytes = bytesPerValue
			}
			p.metered = append(p.metered, meteredField{meter, field.Field, below, leastCostOf(field)})
		} else {
			p.bytes, p.values = p.bytes+below.bytes, p.values+below.values
			p.metered = append(p.metered, below.metered...)
			p.choices = append(p.choices, below.choices...)
		}
	}
	return p
}

func bytesOf(field *Field) int {
	size := bytesPerField + len(field.Alias)
	switch typ := field.Definition.Type; {
	case field.Name == "__typename":
	case typ.NamedType == "JSON":
		size += bytesPerJSON
	case typ.NamedType == "String" || typ.NamedType == "ID" || typ.Elem != nil && len(field.Children) == 0:
		size += bytesPerText
	}
	return size
}

type tally struct {
	asked         [units]int64
	bytes, values int64
}

// add counts the selection that many times. It stops at the first limit, long before an overflow.
func (p *plan) add(total *tally, times int64, variables map[string]any) error {
	total.bytes, total.values = total.bytes+times*int64(p.bytes), total.values+times*int64(p.values)
	if total.bytes > maxEstimate {
		return ranking.Errorf(ranking.LimitExceeded, "query: the answer's estimate passes the limit of 256 MiB; ask for fewer fields or entries")
	}
	for i := range p.metered {
		m := &p.metered[i]
		size, err := m.size(variables)
		if err != nil {
			return errorAt(m.field.Position, err)
		}
		// An empty page still costs a call to the store.
		count := times * int64(max(size, 1))
		if total.asked[m.unit] += max(count, times*int64(m.least)); m.unit != uncounted && total.asked[m.unit] > maxPerOperation {
			return errorAt(m.field.Position, m.tooMany(total.asked[m.unit], size))
		}
		outsidePages := total.values
		if err := m.below.add(total, count, variables); err != nil {
			return err
		}
		if m.isPage() {
			total.values = outsidePages
		}
	}
	for _, choice := range p.choices {
		if err := addCostliest(total, choice, times, variables); err != nil {
			return err
		}
	}
	return nil
}

// addCostliest counts, of each unit, the most that any one of the plans asks for.
func addCostliest(total *tally, choice []plan, times int64, variables map[string]any) error {
	before := *total
	for i := range choice {
		after := before
		if err := choice[i].add(&after, times, variables); err != nil {
			return err
		}
		total.bytes, total.values = max(total.bytes, after.bytes), max(total.values, after.values)
		for unit, asked := range after.asked {
			total.asked[unit] = max(total.asked[unit], asked)
		}
	}
	return nil
}
