package store

import (
	"fmt"
	"slices"

	"github.com/tiebreak/tiebreak/ranking"
)

// modelCareer is a player's last seat, and the division of their next if that no longer depends on it.
type modelCareer struct {
	period   *model
	division int
	next     *int
}

func (b *modelBoard) setDivision(player string, division int) {
	career := b.careers[player]
	career.next = &division
	b.careers[player] = career
}

func (b *modelBoard) nextDivision(player string) int {
	switch career := b.careers[player]; {
	case career.next != nil:
		return *career.next
	case career.period == nil:
		return len(b.League.Divisions) - 1
	default:
		return career.period.result(player, career.division)
	}
}

// result returns where the player's row leads from that division.
func (m *model) result(player string, division int) int {
	seat, isSeated := m.seats[player]
	row := 1 + slices.IndexFunc(m.in(seat).sorted(), func(e *modelEntry) bool { return e.player == player })
	switch rules := m.League.Divisions[division]; {
	case !isSeated || row == 0:
	case row <= rules.Promote:
		return max(division-1, 0)
	case row > m.League.Size-rules.Demote:
		return min(division+1, len(m.League.Divisions)-1)
	}
	return division
}

// fixResults is for a period that has expired, whose results nothing changes any more.
func (m *model) fixResults() {
	for player, career := range m.careers {
		if career.period == m {
			m.setDivision(player, m.nextDivision(player))
		}
	}
}

// seat follows any entry of the player's.
func (m *model) seat(player string) {
	if _, isSeated := m.seats[player]; isSeated || m.League == nil || m != m.ago(0) {
		return
	}
	division := m.nextDivision(player)
	m.seats[player] = ranking.Scope{Division: m.League.Divisions[division].Name, Number: m.seatsGiven[division]/m.League.Size + 1}
	m.seatsGiven[division]++
	m.careers[player] = modelCareer{period: m, division: division}
}

// league prints what [world.seatOf] does.
func (m *model) league(player string) string {
	seat, isSeated := m.seats[player]
	if m.League == nil || !isSeated && m != m.ago(0) {
		return "none"
	}
	next := m.nextDivision(player)
	if !isSeated {
		seat.Division = m.League.Divisions[next].Name
	} else if m.careers[player].next == nil {
		next = m.result(player, must(m.DivisionIndex(seat.Division)))
	}
	return fmt.Sprint(seat.Division, " ", seat.Number, " ", m.League.Divisions[next].Name)
}
