package document

import (
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tiebreak/tiebreak/ranking"
)

const (
	maxPerOperation = 10_000
	// maxAnswerBytes stops aliases from turning 10,000 entries into gigabytes. The estimate takes
	// all metadata to be full, and leaves room for every field of every entry, as nodes and as edges.
	maxAnswerBytes = 256 << 20
	bytesPerField  = 128
	bytesPerJSON   = 4 << 10
)

// cost is a selection reduced to its metered fields, so that a request adds up only those.
type cost struct {
	// bytes estimates the answer, apart from what is below the metered fields.
	bytes   int
	metered []meteredField
	// choices has, for each value of an interface or a union, a cost for each type that it may turn out to be.
	choices [][]cost
}

type meteredField struct {
	meter
	field *ast.Field
	below cost
}

// planCost plans the fields of one value, among which those of each type are together.
func planCost(fields []*Field) cost {
	var choice []cost
	for len(fields) > 0 {
		end := 1
		for end < len(fields) && fields[end].Parent == fields[0].Parent {
			end++
		}
		choice, fields = append(choice, planObject(fields[:end])), fields[end:]
	}
	switch len(choice) {
	case 0:
		return cost{}
	case 1:
		return choice[0]
	default:
		return cost{choices: [][]cost{choice}}
	}
}

func planObject(fields []*Field) (plan cost) {
	for _, field := range fields {
		plan.bytes += bytesPerField + len(field.Alias)
		if field.Definition.Type.NamedType == "JSON" {
			plan.bytes += bytesPerJSON
		}
		below := planCost(field.Children)
		if meter, isMetered := meterOf(field.Parent, field.Definition); isMetered {
			plan.metered = append(plan.metered, meteredField{meter, field.Field, below})
		} else {
			plan.bytes += below.bytes
			plan.metered = append(plan.metered, below.metered...)
			plan.choices = append(plan.choices, below.choices...)
		}
	}
	return plan
}

type tally struct {
	asked [units]int64
	bytes int64
}

func (c *cost) check(variables map[string]any) error {
	return c.add(&tally{}, 1, variables)
}

// add counts the selection that many times. It stops at the first limit, long before an overflow.
func (c *cost) add(total *tally, times int64, variables map[string]any) error {
	if total.bytes += times * int64(c.bytes); total.bytes > maxAnswerBytes {
		return ranking.Errorf(ranking.LimitExceeded, "query: the answer could pass the limit of 256 MiB; ask for fewer fields or entries")
	}
	for i := range c.metered {
		m := &c.metered[i]
		size, err := m.size(variables)
		if err != nil {
			return errorAt(m.field.Position, err)
		}
		// An empty page still costs a call to the store.
		count := times * int64(max(size, 1))
		if total.asked[m.unit] += count; m.unit != uncounted && total.asked[m.unit] > maxPerOperation {
			return errorAt(m.field.Position, ranking.Errorf(ranking.LimitExceeded,
				"%s: brings the operation to %d %s, and the limit is 10,000", m.field.Name, total.asked[m.unit], unitNames[m.unit]))
		}
		if err := m.below.add(total, count, variables); err != nil {
			return err
		}
	}
	for _, choice := range c.choices {
		if err := addCostliest(total, choice, times, variables); err != nil {
			return err
		}
	}
	return nil
}

// addCostliest counts, of each unit, the most that any one of the costs asks for.
func addCostliest(total *tally, choice []cost, times int64, variables map[string]any) error {
	before := *total
	for i := range choice {
		after := before
		if err := choice[i].add(&after, times, variables); err != nil {
			return err
		}
		total.bytes = max(total.bytes, after.bytes)
		for unit, asked := range after.asked {
			total.asked[unit] = max(total.asked[unit], asked)
		}
	}
	return nil
}
