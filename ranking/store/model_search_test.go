package store

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// modelNames is the players' names. Its choices are apart, so that they change no other.
type modelNames struct {
	random *rand.Rand
	// plain holds each name as it is found.
	plain map[string]string
}

var plainOf = map[string]string{"Ann": "ann", "ANNA Lee": "anna lee", "Léa-Ånn": "lea ann", "Лев": "лев", "": ""}

// compareSearch now and then renames a row's profile, and searches the table by its rows or by the index.
func (r *modelRun) compareSearch(table *Table, all []*Entry) {
	if r.names.random == nil {
		r.names = modelNames{random: rand.New(rand.NewPCG(uint64(len(r.name)), 2)), plain: map[string]string{}}
		r.client.Set(r.Context(), string(r.boards.Keys.IndexChecked()), "whole 0", 0)
	}
	random := r.names.random
	if len(all) == 0 || random.IntN(6) > 0 {
		return
	}
	renamed, name := pick(random, all...).profileID(), pick(random, "Ann", "ANNA Lee", "Léa-Ånn", "Лев", "")
	r.equal(nil, r.rename(renamed, name))
	r.names.plain[renamed] = plainOf[name]

	text, first := pick(random, "a", "ann", "le", "le ann", "anna", "ле", "ab", "007"), 1+random.IntN(3)
	want := slices.DeleteFunc(slices.Clone(all), func(e *Entry) bool {
		return e.PlayerID != text && slices.ContainsFunc(strings.Fields(text), func(word string) bool {
			return !strings.Contains(" "+r.names.plain[e.profileID()], " "+word)
		})
	})
	r.searchLimits = pick(random, defaultSearchLimits, byIndex, byIndex)
	result := must(table.Search(r.Context(), text, first))
	r.equal(linesOf(want[:min(first, len(want))]...), linesOf(result.Entries...))
	r.equal(len(want) <= first, result.Complete)
}
