package store

import (
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/peek"
	"github.com/tiebreak/tiebreak/ranking/internal/profiles"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
)

func init() {
	peek.Table = func(table any) *boards.Table { return table.(*Table).table }
	peek.Move = func(change any) *records.Move { return &change.(*Change).move }
	peek.Place = func(entry any) (string, int) { return entry.(*Entry).key, entry.(*Entry).place.Position }
	peek.Parse = func(table any, messages []string) any {
		t := table.(*Table)
		return t.store.changesIn(t.table.Rules.Board.Rules(), messages...)
	}
	peek.Chain = func(changes any, after, until int64) any { return chain(changes.([]*Change), after, until) }
	peek.Complete = func(page, players any) { page.(*Page).complete(players.([]*Player)) }
}

func (p *Page) complete(players []*Player) {
	for _, e := range p.Entries {
		e.place.Total = p.Total
	}
	if len(players) == 0 {
		return
	}
	shared := p.Entries[0].roster
	shared.once.Do(func() {
		shared.players = make(map[string]*profiles.Profile, len(players))
		for _, player := range players {
			shared.players[player.PlayerID] = (*profiles.Profile)(player)
		}
	})
}
