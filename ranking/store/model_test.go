package store

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
)

// modelBoard is a leaderboard as plain sorts. Its periods are days, from the one on which the test starts.
type modelBoard struct {
	ranking.Settings
	periods  []*model
	banned   map[string]bool
	receipts map[[2]string]*modelReceipt // by player and idempotency key
	arrivals int
}

// modelReceipt is the first accepted score under an idempotency key, and its result.
type modelReceipt struct {
	submission Submission
	result     string
}

func newModelBoard(settings ranking.Settings) *modelBoard {
	b := &modelBoard{Settings: settings, banned: map[string]bool{}, receipts: map[[2]string]*modelReceipt{}}
	b.startPeriod()
	return b
}

func (b *modelBoard) startPeriod() {
	b.periods = append(b.periods, &model{modelBoard: b, shown: map[string]*modelEntry{}, hidden: map[string]*modelEntry{}})
}

func (b *modelBoard) ago(n int) *model { return b.periods[len(b.periods)-1-n] }

// kept counts the periods that can be read, the current one too.
func (b *modelBoard) kept() int {
	if b.Schedule == nil || b.Schedule.Keep == nil {
		return len(b.periods)
	}
	return min(len(b.periods), 1+*b.Schedule.Keep)
}

// setBanned reports whether that changed anything.
func (b *modelBoard) setBanned(player string, isBanned bool) bool {
	changed := b.banned[player] != isBanned
	b.banned[player] = isBanned
	for _, m := range b.periods {
		from, to := m.hidden, m.shown
		if isBanned {
			from, to = to, from
		}
		if from[player] != nil {
			to[player] = from[player]
			delete(from, player)
		}
	}
	return changed
}

// model is one period's table.
type model struct {
	*modelBoard
	shown, hidden map[string]*modelEntry
}

// remove reports whether there was an entry.
func (m *model) remove(player string) bool {
	had := m.shown[player] != nil || m.hidden[player] != nil
	delete(m.shown, player)
	delete(m.hidden, player)
	return had
}

type modelEntry struct {
	player   string
	columns  []int64
	at       time.Time
	arrival  int
	metadata string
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
		lines = append(lines, fmt.Sprintln(e.player, m.rankOf(e.columns, i+1, m.Ranks), e.columns[0], e.columns[1:], e.at.UnixMicro(), percent, e.metadata))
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
	m.arrivals++
	e.arrival, m.shown[e.player] = m.arrivals, &e
}

// submit returns whether the entry changed, or the code of a refusal.
func (m *model) submit(e modelEntry, timeIsGiven bool) (bool, ranking.Code) {
	old := m.shown[e.player]
	switch {
	case m.banned[e.player]:
		return false, ranking.PlayerBanned
	case old == nil:
	case m.Aggregation == ranking.Best && cmp.Or(m.compareColumns(e.columns, old.columns), e.at.Compare(old.at)) >= 0,
		m.Aggregation == ranking.Latest && (slices.Equal(e.columns, old.columns) || timeIsGiven && e.at.Before(old.at)),
		m.Aggregation == ranking.Sum && !slices.ContainsFunc(e.columns, func(n int64) bool { return n != 0 }):
		return false, ""
	case m.Aggregation == ranking.Sum:
		e.columns = slices.Clone(e.columns)
		for i := range e.columns {
			sum := new(big.Int).Add(big.NewInt(e.columns[i]), big.NewInt(old.columns[i]))
			if !sum.IsInt64() || m.Encoding == ranking.Composite && sum.CmpAbs(big.NewInt(900_719)) > 0 {
				return false, ranking.ScoreOutOfRange
			}
			e.columns[i] = sum.Int64()
		}
		if old.at.After(e.at) {
			e.at = old.at
		}
	}
	m.put(e)
	return true, ""
}
