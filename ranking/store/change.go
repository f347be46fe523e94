package store

import (
	"context"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
)

// ChangeKind says what a [Change] did. More kinds may come.
type ChangeKind string

// The kinds, spelled as in the GraphQL API.
const (
	// Sync takes the place of changes that cannot be delivered. Read the board again if you keep a copy.
	Sync ChangeKind = "SYNC"
	// Moved adds or changes an entry. The entries between its two ranks shift by one.
	Moved   ChangeKind = "MOVED"
	Removed ChangeKind = "REMOVED"
	// Reset leaves the current table empty: a reset, or a new period.
	Reset ChangeKind = "RESET"
	// Checkpoint is a newer version to resume from, and nothing else.
	Checkpoint ChangeKind = "CHECKPOINT"
	// Relisted is a move that changes only [Entry.Segment]. It comes only from [Store.FollowTables].
	Relisted ChangeKind = "RELISTED"
)

// Change is one step of a board's history. It may be shared between callers.
type Change struct {
	Kind    ChangeKind
	Version int64
	// Period is the one that changed; nil without a schedule.
	Period *ranking.Period

	// PlayerID and Total, the size of the table afterwards, are set for Moved and Removed.
	PlayerID string
	Total    int
	// Entry is set for Moved, as it stood straight after the change.
	Entry *Entry
	// PreviousRank and PreviousScore are set if the player had an entry.
	PreviousRank  *int
	PreviousScore *ranking.Score

	move       records.Move
	previous   int64 // the version before this one
	oldColumns []int64
	store      *Store
	table      *boards.Table
	roster     *roster
}

var changeKinds = map[records.Kind]ChangeKind{
	records.Moved: Moved, records.Removed: Removed, records.Emptied: Reset, records.Forgotten: Sync,
	records.Updated: Checkpoint, records.Deleted: Checkpoint, records.Relisted: Relisted, records.Renamed: Sync,
}

// changesIn returns none for a message that does not parse, which so leaves a gap like one that was lost.
func (f *Feed) changesIn(rules *boards.Rules, messages ...string) []*Change {
	var parsed []records.Record
	for _, message := range messages {
		more, _ := records.ParseMessage(rules.Codec, message)
		parsed = append(parsed, more...)
	}
	changes, table, players := make([]*Change, len(parsed)), rules.Current, &roster{}
	for i := range parsed {
		r := &parsed[i]
		// Whoever keeps one entry must not keep the whole message.
		r.PlayerID, r.OldKey, r.NewKey = strings.Clone(r.PlayerID), strings.Clone(r.OldKey), strings.Clone(r.NewKey)
		r.Note.Listing = records.Listing(strings.Clone(string(r.Note.Listing)))
		if r.Table != table.ID {
			table = rules.Table(r.Table)
		}
		c := &Change{
			Kind: changeKinds[r.Kind], Version: r.Version, Period: table.Period,
			move: r.Move, previous: r.Previous, store: f.store, table: table, roster: players,
		}
		switch changes[i] = c; {
		case r.PlayerID == "":
		case !f.hasAllTables && (r.Table.Scope != "" || c.Kind == Relisted):
			c.Kind = Checkpoint
		default:
			c.describeMove(r)
			players.ids = append(players.ids, table.ProfileID(r.PlayerID))
		}
	}
	return changes
}

func (c *Change) isMove() bool { return c.move.OldKey != "" || c.move.NewKey != "" }

func (c *Change) describeMove(r *records.Record) {
	rules := c.table.Rules
	c.PlayerID, c.Total = r.PlayerID, r.Total
	if r.NewKey != "" {
		c.Entry = c.store.entryAfter(&r.Move, c.table, r.PlayerID, r.Note)
		c.Entry.roster = c.roster
	}
	if r.OldKey != "" {
		c.oldColumns, _ = rules.Codec.Decode(r.OldKey)
		c.PreviousRank = &c.move.OldRank
		c.PreviousScore = new(ranking.ScoreFromUnits(c.oldColumns[0], rules.Settings.Decimals))
	}
}

// TableID returns the [Table.ID] of the table in which an entry moved or was removed, or nothing for the other kinds.
func (c *Change) TableID() string {
	if c.PlayerID == "" {
		return ""
	}
	return c.table.PublicID
}

// Scope returns that table's [Table.Scope], or the zero one for the other kinds.
func (c *Change) Scope() ranking.Scope {
	if c.PlayerID == "" {
		return ranking.Scope{}
	}
	return c.table.Scope
}

// Positions returns the [Entry.Position] that the player had before a move or removal, and after it; 0 is none.
func (c *Change) Positions() (before, after int) { return c.move.OldPosition, c.move.Position }

// IsGap reports whether the change is a [Sync] in place of lost changes. That of an erasure leaves a copy of the board right,
// unless it was from a final period.
func (c *Change) IsGap() bool { return c.Kind == Sync && c.move.Kind != records.Forgotten }

// Player returns the profile of the player who moved or was removed, or nil for the other kinds.
func (c *Change) Player(ctx context.Context) (*Player, error) {
	if c.PlayerID == "" {
		return nil, nil
	}
	return c.roster.player(ctx, c.store, c.table.ProfileID(c.PlayerID))
}

// Shift moves e, a clone of another player's entry in the same table as it stood just
// before the change, to where it stands after it. It needs no call to Redis, in any rank style.
func (c *Change) Shift(e *Entry) {
	e.place.Total = c.move.Total
	if c.move.OldPosition > 0 && c.move.OldPosition < e.place.Position {
		e.place.Position--
	}
	if c.move.Position > 0 && c.move.Position <= e.place.Position {
		e.place.Position++
	}
	style := c.table.Rules.Settings.Ranks
	if style == ranking.Unique {
		e.Rank, e.place.Shared = e.place.Position, e.place.Position
		return
	}
	if c.oldColumns != nil && c.table.Rules.Compare(c.oldColumns, e.columns) < 0 {
		e.place.Shared--
		if style == ranking.Shared || c.move.Groups&records.GroupEmptied != 0 {
			e.Rank--
		}
	}
	if c.Entry != nil && c.table.Rules.Compare(c.Entry.columns, e.columns) < 0 {
		e.place.Shared++
		if style == ranking.Shared || c.move.Groups&records.GroupAppeared != 0 {
			e.Rank++
		}
	}
}

// Reaches reports whether a move or removal starts or ends above, within or just below the page.
// If not, it leaves the page's rows and their ranks alone.
func (c *Change) Reaches(page *Page) bool {
	reach := 1
	if n := len(page.Entries); n > 0 {
		reach += page.Entries[n-1].place.Position
	}
	return c.move.OldPosition > 0 && c.move.OldPosition <= reach || c.move.Position > 0 && c.move.Position <= reach
}
