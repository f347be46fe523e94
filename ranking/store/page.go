package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

const defaultPageSize = 10

// Page is entries of one table, best first, read in one atomic step. It may be shared between callers.
type Page struct {
	Entries              []*Entry
	HasNext, HasPrevious bool
	// Total counts all the rows of the table.
	Total   int
	Period  *ranking.Period
	Version int64
}

// First returns the page with clones of its first n entries, whose profiles are read afresh and together.
func (p *Page) First(n int) *Page {
	cut := *p
	cut.Entries = nil
	players := &roster{}
	for _, e := range p.Entries[:min(n, len(p.Entries))] {
		e = e.Clone()
		e.roster = players
		cut.Entries, players.ids = append(cut.Entries, e), append(players.ids, e.profileID())
	}
	return &cut
}

// Complete finishes a page from [Page.First] whose rows were gathered at different times. Each entry's
// TopPercent then goes by the page's Total and, if players has a profile for each, [Entry.Player] reads none.
func (p *Page) Complete(players []*Player) {
	for _, e := range p.Entries {
		e.place.Total = p.Total
	}
	if len(players) > 0 && len(players) == len(p.Entries) {
		p.Entries[0].roster.fill(players)
	}
}

// Range picks a page. The zero value is the first 10 entries.
type Range struct {
	// First or Last is the size of the page, from 0 to 1,000, taken from that end of the range.
	First, Last *int
	// Offset skips that many entries. It excludes the cursors and Last.
	Offset *int
	// After and Before are from [Entry.Cursor]. An entry that did not move is never skipped or repeated.
	After, Before *string
}

// Entries returns a page of the table.
func (t *Table) Entries(ctx context.Context, r Range) (*Page, error) {
	field, q := "first", scripts.Page{Size: defaultPageSize}
	switch {
	case r.First != nil && r.Last != nil:
		return nil, ranking.Errorf(ranking.InvalidInput, "last: cannot be given with first")
	case r.Offset != nil && (r.After != nil || r.Before != nil || r.Last != nil):
		return nil, ranking.Errorf(ranking.InvalidInput, "offset: cannot be given with after, before or last")
	case r.Offset != nil && *r.Offset < 0:
		return nil, ranking.Errorf(ranking.InvalidInput, "offset: must not be negative")
	case r.First != nil:
		q.Size = *r.First
	case r.Last != nil:
		field, q.Size, q.FromEnd = "last", *r.Last, true
	case r.Before != nil && r.After == nil:
		q.FromEnd = true
	}
	if r.Offset != nil {
		q.Offset = *r.Offset
	}
	var afterErr, beforeErr error
	q.AfterKey, q.AfterPlayer, afterErr = t.parseCursor("after", r.After)
	q.BeforeKey, q.BeforePlayer, beforeErr = t.parseCursor("before", r.Before)
	if err := cmp.Or(checkCount(field, q.Size, 0), afterErr, beforeErr); err != nil {
		return nil, err
	}
	return t.slice(ctx, q, q.Size)
}

// Around returns size consecutive entries with size/2 of them above the player, shifted to stay
// full at either end of the table. It is empty if the player has no entry.
func (t *Table) Around(ctx context.Context, playerID string, size int) (*Page, error) {
	if err := cmp.Or(ranking.ValidatePlayerID("playerId", playerID), checkCount("size", size, 1)); err != nil {
		return nil, err
	}
	return t.slice(ctx, scripts.Around{Player: playerID, Size: size}, size)
}

func (t *Table) slice(ctx context.Context, q scripts.Question, size int) (*Page, error) {
	a, err := t.ask(ctx, &boards.Read{Question: q}, size)
	if err != nil {
		return nil, err
	}
	return boards.Decoded(a, func() *Page { return t.decodeSlice(a) }), nil
}

// decodeSlice ranks each row from the one above it, as the script ranks only the first.
func (t *Table) decodeSlice(a *boards.Answer) *Page {
	first, rank, shared := a.Values.Int(0), a.Values.Int(1), a.Values.Int(2)
	rows, notes := t.table.Rules.Codec.Rows(a.Values.List(3)), a.Values.List(4)
	entries, profiles := make([]Entry, len(rows)), t.wanted(a.Values.Carried(len(rows)))
	for i, row := range rows {
		e := &entries[i]
		*e = t.store.entry(t.table, row.Key, row.PlayerID, records.ParseNote(notes.Text(i)))
		if style := t.Settings.Ranks; i > 0 && (style == ranking.Unique || !slices.Equal(e.columns, entries[i-1].columns)) {
			rank, shared = rank+1, first+i
			if style != ranking.Dense {
				rank = shared
			}
		}
		e.Rank, e.place, e.profile = rank, records.Place{Position: first + i, Shared: shared, Total: a.Total}, profiles.Of(i)
	}
	page := t.page(a, entries)
	page.HasPrevious, page.HasNext = first > 1, first > 0 && first+len(entries) <= a.Total
	return page
}

// Entry returns the player's entry, or nil.
func (t *Table) Entry(ctx context.Context, playerID string) (*Entry, error) {
	if err := ranking.ValidatePlayerID("playerId", playerID); err != nil {
		return nil, err
	}
	_, entries, err := t.among(ctx, []string{playerID})
	if len(entries) == 0 {
		return nil, err
	}
	return &entries[0], nil
}

// Among returns the entries of up to 1,000 players, with their ranks in this table.
func (t *Table) Among(ctx context.Context, playerIDs []string) (*Page, error) {
	if err := ranking.ValidatePlayerIDs("playerIds", playerIDs); err != nil {
		return nil, err
	}
	a, entries, err := t.among(ctx, slices.Compact(slices.Sorted(slices.Values(playerIDs))))
	if err != nil {
		return nil, err
	}
	page := t.page(a, entries)
	slices.SortFunc(page.Entries, func(a, b *Entry) int { return a.place.Position - b.place.Position })
	return page, nil
}

// SortKeys returns each player's [Entry.SortKey], empty without an entry, and the board's version.
// It takes up to 1,000 players, and costs Redis a fraction of what their entries would.
func (t *Table) SortKeys(ctx context.Context, playerIDs []string) (sortKeys []string, version int64, _ error) {
	if err := ranking.ValidatePlayerIDs("playerIds", playerIDs); err != nil || len(playerIDs) == 0 {
		return nil, t.Version, err
	}
	return t.table.Locate(ctx, playerIDs)
}

func (t *Table) among(ctx context.Context, playerIDs []string) (*boards.Answer, []Entry, error) {
	r := &boards.Read{Players: playerIDs}
	a, err := t.ask(ctx, r, len(playerIDs))
	if err != nil {
		return nil, nil, err
	}
	const stride = 5
	entries := make([]Entry, 0, len(playerIDs))
	for i, playerID := range playerIDs {
		if row := a.Values[(r.Offset+i)*stride:]; row.Text(0) != "" {
			e := t.store.entry(t.table, row.Text(0), playerID, records.ParseNote(row.Text(4)))
			e.Rank, e.place = row.Int(2), records.Place{Position: row.Int(1), Shared: row.Int(3), Total: a.Total}
			e.profile = t.wanted(a.Profiles).Of(r.Offset + i)
			entries = append(entries, e)
		}
	}
	return a, entries, nil
}

// wanted drops the profiles that came for another read of the batch.
func (t *Table) wanted(profiles scripts.Carried) scripts.Carried {
	if t.hints.wantsProfiles {
		return profiles
	}
	return nil
}

func (t *Table) page(a *boards.Answer, entries []Entry) *Page {
	page := &Page{Entries: make([]*Entry, len(entries)), Total: a.Total, Period: t.Period, Version: a.Version}
	players := &roster{ids: make([]string, len(entries))}
	for i := range entries {
		page.Entries[i], entries[i].roster, players.ids[i] = &entries[i], players, entries[i].profileID()
	}
	return page
}
