package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
)

type figure struct {
	name  string
	value float64 // NaN if it could not be measured
}

// sample is what one run measured, with the headline figure first.
type sample []figure

// headedBy makes the figure of that name the headline.
func (s sample) headedBy(name string) sample {
	if i := slices.IndexFunc(s, func(f figure) bool { return f.name == name }); i > 0 {
		return slices.Concat(s[i:i+1], s[:i], s[i+1:])
	}
	return s
}

type side struct {
	name string
	run  func() (sample, error)
}

// compare runs one or two sides in turn and prints their medians. With two it returns the headline
// ratio of the first to the second. Machines drift, so a ratio is only ever taken within a round.
func (b *bench) compare(title string, sides ...side) (float64, error) {
	runs := make([][]sample, len(sides))
	for round := range b.Rounds {
		for turn := range sides {
			i := (round + turn) % len(sides)
			measured, err := sides[i].run()
			if err != nil {
				return 0, fmt.Errorf("%s: %w", sides[i].name, err)
			}
			runs[i] = append(runs[i], measured)
		}
	}

	lines := []string{line("", runs[0][0], func(f figure) string { return f.name })}
	for i, s := range sides {
		lines = append(lines, line(s.name, medians(runs[i]), format))
	}
	headline := math.NaN()
	if len(sides) == 2 {
		ratios := pairwiseRatios(runs[0], runs[1])
		lines = append(lines, line("ratio", medians(ratios), format))
		for round, ratio := range ratios {
			lines = append(lines, line(fmt.Sprint("in round ", round+1), ratio[:1], format))
		}
		headline = medians(ratios)[0].value
		b.outcomes = append(b.outcomes, outcome{title, medians(runs[0])[0], medians(runs[1])[0], ratios})
	}

	table := tabwriter.NewWriter(b.out, 12, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "\n%s\n%s\n", title, strings.Join(lines, "\n"))
	return headline, table.Flush()
}

// runOnce prints one run of each side, in order, for figures that need no rounds or take a fill each.
func (b *bench) runOnce(title string, sides ...side) error {
	once := *b
	once.Rounds = 1
	_, err := once.compare(title, sides...)
	return err
}

func line(label string, s sample, cell func(figure) string) string {
	cells := []string{label}
	for _, f := range s {
		cells = append(cells, cell(f))
	}
	return strings.Join(cells, "\t") + "\t"
}

func format(f figure) string {
	switch {
	case math.IsNaN(f.value) || math.IsInf(f.value, 0):
		return "-"
	case f.value >= 100:
		return fmt.Sprintf("%.0f", f.value)
	default:
		return fmt.Sprintf("%.2f", f.value)
	}
}

func pairwiseRatios(ours, theirs []sample) []sample {
	ratios := make([]sample, len(ours))
	for round := range ours {
		for i, f := range ours[round] {
			ratios[round] = append(ratios[round], figure{f.name, f.value / theirs[round][i].value})
		}
	}
	return ratios
}

func medians(runs []sample) (middle sample) {
	for i, f := range runs[0] {
		var values []float64
		for _, run := range runs {
			values = append(values, run[i].value)
		}
		slices.Sort(values)
		middle = append(middle, figure{f.name, (values[(len(values)-1)/2] + values[len(values)/2]) / 2})
	}
	return middle
}
