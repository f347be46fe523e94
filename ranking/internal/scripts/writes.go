package scripts

import (
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/spans"
)

// Board is what lua/lib/boards.lua opens.
type Board struct {
	State                keys.State
	History, Index, Bans keys.Key
	Channel, Base        string
}

// Table is what lua/lib/tables.lua opens.
type Table struct {
	keys.Table
	ID     string
	Period int64
	Style  ranking.RankStyle
	// Zero is the columns of a score of nothing.
	Zero string
}

// Target is one board of a write.
type Target struct {
	Board Board
	Table Table
	// Revision and Current are what the caller assumed.
	Revision string
	Current  Period
	// Layout is nil on a plain board.
	Layout *Layout
}

// Write is what lua/lib/writes.lua needs to apply a script once, and only under current settings.
// The scripts that embed it reply with a status, and for "ok" the version, the total and their own text.
type Write struct {
	Target
	// Followers are all of the board's, each with its current table.
	Followers []Target

	LastReply keys.Key
	// Sequence has 16 digits.
	Sequence string
	// Deadline is in store time.
	Deadline int64
	// Sharded keeps the messages within the board's shard of a cluster.
	Sharded bool
}

// Period is a period's index, and its bounds in Unix microseconds.
type Period struct {
	Index, Start, Finish int64
}

// Writer is a script that embeds [Write].
type Writer interface {
	Set(Write)
	SetSpan(spans.Stored)
}

// Set fills in the part of a script's arguments that all writes share.
func (w *Write) Set(write Write) { *w = write }

// Set keeps the followers' tables that the caller chose.
func (j *Judge) Set(write Write) {
	write.Followers = j.Followers
	j.Write = write
}

// Set keeps any bounds that the caller put in Current, outside which the update is stale.
func (u *Update) Set(write Write) {
	if bounds := u.Current; bounds != (Period{}) {
		write.Current.Start, write.Current.Finish = max(write.Current.Start, bounds.Start), min(write.Current.Finish, bounds.Finish)
	}
	u.Write = write
}

// Submit applies scores to a plain board's current period, in order. Its text is a verdict for each,
// and after that it replies with the players' earlier metadata.
type Submit struct {
	Write
	Intake
	Scores
}

// Intake is when and how a board takes scores.
type Intake struct {
	Aggregation       ranking.Aggregation
	OpensAt, ClosesAt *int64
}

// Scores has lists with an item for each score, since a Lua table for each would slow them all.
type Scores struct {
	// Empty columns mean that the caller has refused the score, and only asks whether it has a receipt.
	Players, Columns []string
	Details          []*Details
	ProfileKey       ProfileKey
}

// Details is what only some [Scores] have.
type Details struct {
	AchievedAt *int64
	Metadata   string
	Receipt    *Receipt
}

// Receipt is where a score's first verdict is kept, and what a repeat must match.
type Receipt struct {
	Key         keys.Key
	Fingerprint string
	// Owner stands for the player in the index of receipts.
	Owner string
}

// Correct replaces a player's entry. Its text is a verdict, and after that it replies with the entry's note.
type Correct struct {
	Write
	Player, Columns  string
	KeepsTiebreakers bool
	// AchievedAt and Metadata keep the entry's own if nil.
	AchievedAt   *int64
	Metadata     *string
	IfAchievedAt *int64
}

// Remove takes out a player's entry, also one that a ban hides. Its text is the entry's key, or empty if there was none.
type Remove struct {
	Write
	Player       string
	IfAchievedAt *int64
}

// Erase is [Remove] with all else that the period holds of the player; a final period keeps the row under another id.
// In the current period it also takes their runs, values and divisions, and does the same on each follower.
// Its text has a byte for each entry that there was, or is "+" if it dropped only some runs and must be called again.
type Erase struct {
	Write
	Player string
	// Salt makes that id random.
	Salt string
}

// Ban acts on a ban, then hides or restores the player's entry to match: in the table, and in each follower's.
// Its text is empty if nothing changed.
type Ban struct {
	Write
	Banned keys.Key
	Player string
	Action BanAction
	// Reason is JSON.
	Reason string
}

// BanAction says what [Ban] does to the ban itself.
type BanAction string

// The actions.
const (
	SetBan   BanAction = "set"
	LiftBan  BanAction = "lift"
	LeaveBan BanAction = "leave"
	// EraseBan lifts it and leaves the followers alone, whose entries the erasure may not have reached yet.
	EraseBan BanAction = "erase"
)

// Update stores new settings, and the level that they need.
type Update struct {
	Write
	Settings string
	// FollowersSettings is empty unless theirs change too.
	FollowersSettings []string
	Level             int
	// Grows lets a full Redis refuse it.
	Grows bool
	// MovesEnd lets a final board refuse it. PassedEnd is an end that, if it has passed, must not be announced.
	MovesEnd, ChangesTerms bool
	PassedEnd              *int64
	PastTerms              *PastTerms
	// KeptFrom is the oldest period that has not expired, if keep changes.
	KeptFrom *int64
}

// Reset empties the table, and leaves the period's other tables to [Sweep]. Without followers it forgets every receipt.
type Reset struct {
	Write
	Scopes, Discarded keys.Key
	Unlink            []keys.Key
	Seen              *Seen
}

// Seen is the version at which a caller decided on a reset or a deletion, and the one at which the board began.
type Seen struct{ Version, CreatedAt int64 }

// Disown drops some of one player's receipts. Its text is empty once there are none.
type Disown struct {
	Write
	Owner string
}

// Forget drops the history.
type Forget struct{ Write }

// Tick announces a new period, as any write would.
type Tick struct{ Write }
