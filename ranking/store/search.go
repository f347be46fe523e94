package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/nameindex"
)

const (
	maxSearchBytes   = 256
	maxSearchResults = 100
)

// searchLimits bound the work of a search. Only tests have others than [defaultSearchLimits].
type searchLimits struct {
	// page is how many rows or profiles are read at once.
	page int
	// candidates is the most that are taken from the index, or the most rows that are read in its place.
	candidates int
}

var defaultSearchLimits = searchLimits{page: maxRows, candidates: 10_000}

// SearchResult is what [Table.Search] found.
type SearchResult struct {
	// Entries are the best of those found, best first.
	Entries []*Entry
	// Complete is false if there may be more.
	Complete bool
}

// Search returns up to first (1 to 100) entries whose player's id is text, or whose name has, for each word of text,
// a word that starts with it. Case and accents do not matter in names, and text is 1 to 256 bytes.
//
// It looks at 10,000 candidates at most. In a table with more rows than that, a result is complete only
// once some process has built the index of names; see [Store.ResumeJobs].
func (t *Table) Search(ctx context.Context, text string, first int) (*SearchResult, error) {
	if err := checkSearch(text, first); err != nil {
		return nil, err
	}
	s := &search{table: t, searchLimits: t.store.searchLimits, words: nameindex.WordsOf(text), first: first, found: map[string]bool{}}
	total, err := s.byID(ctx, text)
	if err != nil {
		return nil, err
	}
	sawAll := true
	if len(s.words) > 0 && total > 0 {
		if sawAll, err = s.byName(ctx, total); err != nil {
			return nil, err
		}
	}
	entries, err := s.entries(ctx)
	if err != nil {
		return nil, err
	}
	return &SearchResult{Entries: entries, Complete: sawAll && len(s.found) <= first}, nil
}

func checkSearch(text string, first int) error {
	switch {
	case text == "":
		return ranking.Errorf(ranking.InvalidInput, "text: must not be empty")
	case first < 1:
		return ranking.Errorf(ranking.InvalidInput, "first: must be at least 1")
	case first > maxSearchResults:
		return ranking.Errorf(ranking.LimitExceeded, "first: is %d, and the limit is %d", first, maxSearchResults)
	}
	return ranking.ValidateText("text", text, maxSearchBytes)
}

type search struct {
	searchLimits
	table *Table
	words nameindex.Words
	first int
	// found holds the ids of rows, and matches counts the names that have matched, best first.
	found   map[string]bool
	matches int
}

// byID returns the table's present size. A team goes by its value, and by its profile's id.
func (s *search) byID(ctx context.Context, text string) (total int, _ error) {
	rowID, _ := s.rowOf(text)
	a, entries, err := s.table.among(ctx, slices.Compact([]string{text, rowID}))
	if err != nil {
		return 0, err
	}
	for _, e := range entries {
		s.found[e.PlayerID] = true
	}
	return a.Total, nil
}

// rowOf returns the id of the row that would show a profile.
func (s *search) rowOf(profileID string) (rowID string, ok bool) {
	return strings.CutPrefix(profileID, s.table.table.ProfileID(""))
}

// byName goes through the table's rows or the index's candidates, and reports whether it saw all that can match.
func (s *search) byName(ctx context.Context, total int) (sawAll bool, _ error) {
	if total <= s.page {
		return s.byRows(ctx, s.candidates)
	}
	index := s.table.store.names
	isWhole, err := index.IsWhole(ctx)
	if err != nil {
		return false, err
	}
	lead, err := index.Rarest(ctx, s.words)
	if err != nil {
		return false, err
	}
	if total <= s.candidates && (!isWhole || lead.Count > s.candidates) {
		return s.byRows(ctx, s.candidates)
	}
	// The top rows may have enough of a common word, and have the best matches, which some of the candidates may lack.
	if !isWhole || lead.Count > s.page {
		if _, err := s.byRows(ctx, s.page); err != nil || s.hasEnough() {
			return false, err
		}
		s.matches = 0 // The same come again.
	}
	candidates, areAll, err := index.Candidates(ctx, lead, s.candidates)
	if err != nil {
		return false, err
	}
	return isWhole && areAll, s.byCandidates(ctx, candidates)
}

// byRows checks up to that many rows from the top. It cannot be sure of all if the board changes between two pages.
func (s *search) byRows(ctx context.Context, most int) (sawAll bool, _ error) {
	next, versions := Range{First: &s.page}, map[int64]bool{}
	for read := 0; read < most; read += s.page {
		page, err := s.table.Entries(ctx, next)
		if err != nil {
			return false, err
		}
		rowIDs := make([]string, len(page.Entries))
		for i, e := range page.Entries {
			rowIDs[i] = e.PlayerID
		}
		if err := s.check(ctx, rowIDs); err != nil || s.hasEnough() {
			return false, err
		}
		if versions[page.Version] = true; !page.HasNext {
			return len(versions) == 1, nil
		}
		next.After = new(page.Entries[len(rowIDs)-1].Cursor())
	}
	return false, nil
}

// byCandidates checks those that the table lists, best first.
func (s *search) byCandidates(ctx context.Context, profileIDs []string) error {
	var rowIDs []string
	for _, profileID := range profileIDs {
		if rowID, ok := s.rowOf(profileID); ok {
			rowIDs = append(rowIDs, rowID)
		}
	}
	sortKeys := map[string]string{}
	for some := range slices.Chunk(rowIDs, s.page) {
		located, _, err := s.table.table.Locate(ctx, some)
		if err != nil {
			return err
		}
		for i, sortKey := range located {
			if sortKey != "" {
				sortKeys[some[i]] = sortKey
			}
		}
	}
	return s.check(ctx, slices.SortedFunc(maps.Keys(sortKeys), func(a, b string) int {
		return cmp.Or(cmp.Compare(sortKeys[a], sortKeys[b]), cmp.Compare(b, a))
	}))
}

// hasEnough holds with one match more than is shown, which tells that there are more.
func (s *search) hasEnough() bool { return s.matches > s.first }

// check takes rows best first, and notes those whose names match until it has enough.
func (s *search) check(ctx context.Context, rowIDs []string) error {
	// Where most match, a short read is all that it takes.
	for size := s.first + 1; len(rowIDs) > 0 && !s.hasEnough(); size = s.page {
		some := rowIDs[:min(size, len(rowIDs))]
		profileIDs := make([]string, len(some))
		for i, rowID := range some {
			profileIDs[i] = s.table.table.ProfileID(rowID)
		}
		names, err := s.table.store.profiles.Names(ctx, profileIDs)
		if err != nil {
			return err
		}
		for i, name := range names {
			if !s.hasEnough() && s.words.Match(name) {
				s.found[some[i]] = true
				s.matches++
			}
		}
		rowIDs = rowIDs[len(some):]
	}
	return nil
}

// entries reads the best of those found, in one step.
func (s *search) entries(ctx context.Context) ([]*Entry, error) {
	if len(s.found) == 0 {
		return nil, nil
	}
	a, entries, err := s.table.among(ctx, slices.Collect(maps.Keys(s.found)))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(entries, func(a, b Entry) int { return a.place.Position - b.place.Position })
	return s.table.page(a, entries[:min(len(entries), s.first)]).Entries, nil
}
