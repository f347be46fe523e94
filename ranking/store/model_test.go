package store

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
)

// modelBoard is a leaderboard as plain sorts. Its periods are whole days, from the one on which the test starts.
type modelBoard struct {
	ranking.Settings
	periods  []*model
	expired  int // how many of the periods
	banned   map[string]bool
	receipts map[[2]string]*modelReceipt // by player and idempotency key
	arrivals int

	source  *modelBoard            // nil unless it follows one
	values  map[string]modelValues // by player, and shared with the source
	careers map[string]modelCareer // by player
}

// modelReceipt is the first accepted score under an idempotency key, and its result.
type modelReceipt struct {
	submission Submission
	result     string
	followers  map[*modelBoard]string
	run        *modelAttempt
}

func newModelBoard(settings ranking.Settings) *modelBoard {
	b := &modelBoard{Settings: settings, banned: map[string]bool{}, receipts: map[[2]string]*modelReceipt{}}
	b.values, b.careers = map[string]modelValues{}, map[string]modelCareer{}
	b.startPeriod()
	return b
}

func (b *modelBoard) startPeriod() {
	b.periods = append(b.periods, new(model))
	b.emptyPeriod()
	b.expire()
}

func (b *modelBoard) expire() {
	for ; b.expired < len(b.periods)-b.kept(); b.expired++ {
		b.periods[b.expired].fixResults()
	}
}

func (b *modelBoard) emptyPeriod() {
	*b.ago(0) = model{
		modelBoard: b, shown: map[string]*modelEntry{}, hidden: map[string]*modelEntry{},
		teams: map[ranking.Scope]*modelTeam{}, seats: map[string]ranking.Scope{}, seatsGiven: map[int]int{},
		starts: map[string]modelStart{}, tries: map[string]int{},
	}
}

// startOf returns when the period so many ago began. Without a schedule it is a day in the past.
func (b *modelBoard) startOf(ago int) time.Time {
	if b.Schedule == nil {
		return instant("2020-01-01T00:00:00Z")
	}
	return monday.Add(time.Duration((len(b.periods)-1-ago)*cmp.Or(b.Schedule.Length, 1)) * day)
}

func (b *modelBoard) ago(n int) *model { return b.periods[len(b.periods)-1-n] }

// kept counts the periods that can be read, the current one too.
func (b *modelBoard) kept() int {
	if b.Schedule == nil || b.Schedule.Keep == nil {
		return len(b.periods) - b.expired
	}
	return min(len(b.periods)-b.expired, 1+*b.Schedule.Keep)
}

// setBanned reports whether that changed anything.
func (b *modelBoard) setBanned(player string, isBanned bool) bool {
	changed := b.banned[player] != isBanned
	b.banned[player] = isBanned
	b.applyBans(player)
	return changed
}

func (b *modelBoard) isOut(player string) bool {
	return b.banned[player] || b.source != nil && b.source.banned[player]
}

func (b *modelBoard) applyBans(player string) {
	for _, m := range b.periods {
		from, to := m.hidden, m.shown
		if b.isOut(player) {
			from, to = to, from
		}
		if from[player] != nil && m.final == nil {
			to[player] = from[player]
			if delete(from, player); !b.isOut(player) {
				m.seat(player) // a run that was counted during the ban took none
			}
		}
	}
}

// erase counts the player's entries in the kept periods, and in all.
func (b *modelBoard) erase(player string) (kept, stored int) {
	for ago := range b.periods {
		delete(b.ago(ago).tries, player)
		if delete(b.ago(ago).seats, player); b.ago(ago).remove(player) {
			if stored++; ago < b.kept() {
				kept++
			}
		}
	}
	delete(b.banned, player)
	delete(b.values, player)
	delete(b.careers, player)
	maps.DeleteFunc(b.receipts, func(id [2]string, _ *modelReceipt) bool { return id[0] == player })
	return kept, stored
}

// model is one period's table.
type model struct {
	*modelBoard
	shown, hidden map[string]*modelEntry

	teams      map[ranking.Scope]*modelTeam // the listed ones, by the scope of their members
	seats      map[string]ranking.Scope
	seatsGiven map[int]int // by division

	starts map[string]modelStart // by player
	tries  map[string]int
	final  *modelFinal // nil until the period is
	leader string      // as of the last event
}

// remove reports whether there was an entry.
func (m *model) remove(player string) bool {
	had := m.shown[player] != nil || m.hidden[player] != nil
	delete(m.shown, player)
	delete(m.hidden, player)
	m.startAfresh(player)
	return had
}

type modelEntry struct {
	player   string
	columns  []int64
	at       time.Time
	arrival  int
	metadata string
	values   modelValues
}

func (m *model) compareColumns(a, b []int64) int {
	for i, order := range m.Orders() {
		if a[i] != b[i] {
			if (a[i] > b[i]) == (order == ranking.Desc) {
				return -1
			}
			return 1
		}
	}
	return 0
}

func (m *model) sorted() (entries []*modelEntry) {
	for _, e := range m.shown {
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b *modelEntry) int {
		last := a.arrival - b.arrival
		if m.Encoding == ranking.Composite {
			last = cmp.Compare(b.player, a.player)
		}
		return cmp.Or(m.compareColumns(a.columns, b.columns), a.at.Compare(b.at), last)
	})
	return entries
}

// rankOf counts what stands before columns; position is used under UNIQUE.
func (m *model) rankOf(columns []int64, position int, style ranking.RankStyle) int {
	better, groups := 0, map[string]bool{}
	for _, e := range m.shown {
		if m.compareColumns(e.columns, columns) < 0 {
			better, groups[fmt.Sprint(e.columns)] = better+1, true
		}
	}
	return map[ranking.RankStyle]int{ranking.Unique: position, ranking.Shared: better + 1, ranking.Dense: len(groups) + 1}[style]
}

func (m *model) rank(player string) *int {
	for i, e := range m.sorted() {
		if e.player == player {
			return new(m.rankOf(e.columns, i+1, m.Ranks))
		}
	}
	return nil
}

func (m *model) lines() (lines []string) {
	for i, e := range m.sorted() {
		percentStyle := m.Ranks
		if m.Ranks == ranking.Dense {
			percentStyle = ranking.Shared
		}
		percent := 100 * float64(m.rankOf(e.columns, i+1, percentStyle)) / float64(len(m.shown))
		lines = append(lines, fmt.Sprintln(e.player, m.rankOf(e.columns, i+1, m.Ranks), m.printed(e.columns), e.at.UnixMicro(), percent, e.metadata))
	}
	return lines
}

func linesOf(entries ...*Entry) (lines []string) {
	for _, e := range entries {
		lines = append(lines, fmt.Sprintln(e.PlayerID, e.Rank, e.Score, e.Tiebreakers, e.AchievedAt.UnixMicro(), e.TopPercent(), string(e.Metadata)))
	}
	return lines
}

func (m *model) put(e modelEntry) {
	if e.values = m.values[e.player]; m.shown[e.player] != nil {
		e.values = m.shown[e.player].values
	}
	m.seat(e.player)
	m.arrivals++
	e.arrival, m.shown[e.player] = m.arrivals, &e
}

// submit returns whether the entry changed, or the code of a refusal.
func (m *model) submit(e modelEntry, timeIsGiven bool) (bool, ranking.Code) {
	combined, code := m.combine(e, timeIsGiven)
	if combined != nil {
		m.put(*combined)
	}
	return combined != nil, code
}

// combine returns the entry that a score would make, or nil if it would change nothing.
func (m *model) combine(e modelEntry, timeIsGiven bool) (*modelEntry, ranking.Code) {
	old := m.shown[e.player]
	switch {
	case m.isOut(e.player):
		return nil, ranking.PlayerBanned
	case old == nil:
	case m.Aggregation == ranking.Best && cmp.Or(m.compareColumns(e.columns, old.columns), e.at.Compare(old.at)) >= 0,
		m.Aggregation == ranking.Latest && (slices.Equal(e.columns, old.columns) || timeIsGiven && e.at.Before(old.at)),
		m.Aggregation == ranking.Sum && !slices.ContainsFunc(e.columns, func(n int64) bool { return n != 0 }):
		return nil, ""
	case m.Aggregation == ranking.Sum:
		e.columns = slices.Clone(e.columns)
		for i := range e.columns {
			sum := new(big.Int).Add(big.NewInt(e.columns[i]), big.NewInt(old.columns[i]))
			if !sum.IsInt64() || m.Encoding == ranking.Composite && sum.CmpAbs(big.NewInt(900_719)) > 0 {
				return nil, ranking.ScoreOutOfRange
			}
			e.columns[i] = sum.Int64()
		}
		if old.at.After(e.at) {
			e.at = old.at
		}
	}
	return &e, ""
}
