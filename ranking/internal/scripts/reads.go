package scripts

import "github.com/tiebreak/tiebreak/ranking/internal/keys"

// Read answers questions about one table, as of one moment. It replies with nothing if the board is gone.
// Otherwise with the revision, version, time, total and announced period, an array for the players, and one for each question.
type Read struct {
	State keys.State
	Table Table
	Scope *Scope
	// Listings is set if the notes are to have them.
	Listings   *keys.Key
	ProfileKey ProfileKey
	// Players get five values each: the key or nothing, the position, the two ranks and the note. Their profiles follow.
	Players []string
	Pages   []Page
	Arounds []Around
	RanksOf []RankOf
	Counts  []Count
}

// PlayersAt is the place of the players' array in the reply.
const PlayersAt = 5

// Question is one part of a [Read]. Questions are comparable.
type Question interface{ AddTo(*Read) Place }

// Place is where a question stands in a [Read]: in which list, and where in that.
type Place struct{ list, index int }

// The lists, in the order in which read.lua answers them.
const (
	inPages = iota
	inArounds
	inRanksOf
	inCounts
)

// AnswerAt returns the place of a question's answer in the reply.
func (r *Read) AnswerAt(p Place) int {
	at := PlayersAt + 1 + p.index
	for _, earlier := range []int{inPages: len(r.Pages), inArounds: len(r.Arounds), inRanksOf: len(r.RanksOf)}[:p.list] {
		at += earlier
	}
	return at
}

// Page is answered with the first row's position and two ranks, the rows, their notes and their profiles.
type Page struct {
	// An empty key is no bound.
	AfterKey, AfterPlayer, BeforeKey, BeforePlayer string
	Offset, Size                                   int
	FromEnd                                        bool
}

// Around is answered like [Page], or with nothing if the player has no entry.
type Around struct {
	Player string
	Size   int
}

// RankOf is answered with the rank that a new entry would get.
type RankOf struct{ Columns string }

// Count is answered with the number of entries between two columns. An empty one is no bound.
type Count struct{ Best, Worst string }

func add[Q any](list *[]Q, question Q) (index int) {
	*list = append(*list, question)
	return len(*list) - 1
}

// AddTo implements [Question].
func (q Page) AddTo(r *Read) Place { return Place{inPages, add(&r.Pages, q)} }

// AddTo implements [Question].
func (q Around) AddTo(r *Read) Place { return Place{inArounds, add(&r.Arounds, q)} }

// AddTo implements [Question].
func (q RankOf) AddTo(r *Read) Place { return Place{inRanksOf, add(&r.RanksOf, q)} }

// AddTo implements [Question].
func (q Count) AddTo(r *Read) Place { return Place{inCounts, add(&r.Counts, q)} }

// Describe replies with a board's revision (0 unless it is live), version, the time, the count
// of resets, the settings, the level, whether it is buried, its source's location, its followers' names and locations,
// when its terms were set, and three periods: the oldest that can be kept, the last under past terms, and the last sealed in turn.
type Describe struct {
	State     keys.State
	Followers keys.Key
}

// Recall replies with the first few messages that end after one version and up to another.
type Recall struct {
	History     keys.Key
	After, UpTo int64
}

// Search looks through some of the history for a message that may name the player.
// It replies with the version at which it stopped, or 0 at the end, and that message if it found one.
type Search struct {
	History     keys.Key
	Player      string
	After, UpTo int64
}

// Probe replies with whether erasing the player must visit the board, and if not, with the
// ids of its tables. It leaves their hashes to the caller, as it cannot declare those keys.
// Its one write is the time, which turns away the board's delayed writes from before it.
type Probe struct {
	Window
	State                          keys.State
	History, Index, CompositeOrder keys.Key
	Discarded, Outbox, Nothing     keys.Key
	ByPlayer                       []keys.Key
	Base, Player, Owner            string
	// A board above Level, or with more than MaxTables, is to be visited.
	Level, MaxTables int
}
