package store

import (
	"context"
	"encoding/json"
	"strconv"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/profiles"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
)

// Entry is a player's place in a table. Entries may be shared between callers: clone one before changing it.
type Entry struct {
	// PlayerID is a team's value in the table of teams.
	PlayerID string
	// Rank counts from 1, in the board's style.
	Rank        int
	Score       ranking.Score
	Tiebreakers []ranking.Score
	AchievedAt  time.Time
	Metadata    json.RawMessage

	place   records.Place
	key     string
	listing records.Listing
	columns []int64
	store   *Store
	table   *boards.Table
	roster  *roster // nil if the entry stands alone
	// profile is as stored, if it came with the entry.
	profile string
}

func (s *Store) entry(t *boards.Table, key, playerID string, note records.Note) Entry {
	e := Entry{PlayerID: playerID, key: key, listing: note.Listing, store: s, table: t}
	e.columns, e.AchievedAt = t.Rules.Codec.Decode(key)
	e.Score = ranking.ScoreFromUnits(e.columns[0], t.Rules.Settings.Decimals)
	for i, value := range e.columns[1:] {
		e.Tiebreakers = append(e.Tiebreakers, ranking.ScoreFromUnits(value, t.Rules.Settings.Tiebreakers[i].Decimals))
	}
	if note.Metadata != "" {
		e.Metadata = json.RawMessage(note.Metadata)
	}
	return e
}

func (s *Store) entryAfter(move *records.Move, t *boards.Table, playerID string, note records.Note) *Entry {
	e := s.entry(t, move.NewKey, playerID, note)
	e.Rank, e.place = move.Rank, move.Place
	return &e
}

// ScoreText returns the score with exactly the board's decimals.
func (e *Entry) ScoreText() string { return e.Score.Text(e.table.Rules.Settings.Decimals) }

// Display returns the score as people read it, by the board's present format.
func (e *Entry) Display() string { return e.table.Rules.Latest().Settings.Display(e.Score) }

// StoredScore returns the number that a COMPOSITE board's sorted set holds, or nil on an EXACT board.
func (e *Entry) StoredScore() *string {
	if e.table.Rules.Settings.Encoding != ranking.Composite {
		return nil
	}
	return new(strconv.FormatInt(records.StoredScore(e.key), 10))
}

// TopPercent returns 100 x rank / total. Under DENSE it uses the SHARED rank.
func (e *Entry) TopPercent() float64 {
	return 100 * float64(e.place.Shared) / float64(max(e.place.Total, 1))
}

// Position returns the entry's row in the table, from 1, whatever the rank style.
func (e *Entry) Position() int { return e.place.Position }

// SortKey returns bytes that sort the entries of one table best first.
// Only on a COMPOSITE board can two be equal, and then the greater player id is the better.
func (e *Entry) SortKey() string { return e.table.SortKey(e.key) }

// Player returns the entry's profile, which for a team is that of "segment:value".
// The first call on a page reads all of the page's profiles at once, unless they came with it: see [Table.WithProfiles].
func (e *Entry) Player(ctx context.Context) (*Player, error) {
	if e.profile != "" {
		profile, err := profiles.Parse(e.profileID(), e.profile)
		return (*Player)(profile), err
	}
	return e.roster.player(ctx, e.store, e.profileID())
}

func (e *Entry) profileID() string { return e.table.ProfileID(e.PlayerID) }

// Clone returns a copy to change or keep, which reads its profile afresh. The copy of nil is nil.
func (e *Entry) Clone() *Entry {
	if e == nil {
		return nil
	}
	clone := *e
	clone.roster, clone.profile = nil, ""
	return &clone
}

// Same reports whether two entries, either of which may be nil, have one player, rank, score, time and metadata.
func (e *Entry) Same(other *Entry) bool {
	if e == nil || other == nil {
		return e == other
	}
	return e.PlayerID == other.PlayerID && e.Rank == other.Rank && e.key == other.key &&
		string(e.Metadata) == string(other.Metadata)
}
