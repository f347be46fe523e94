package store

import (
	"fmt"
	"slices"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
)

// step lets time pass, changes the family or makes one write, and checks what that should have changed.
func (r *familyRun) step() {
	r.renotateSource()
	switch n := r.random.IntN(100); {
	case n < 7:
		r.pass(pick(r.random, time.Hour, day, day, day, day, 7*day))
	case n < 9:
		r.addFollower()
	case n < 10 && len(r.family) > 1:
		i := 1 + r.random.IntN(len(r.family)-1)
		must(r.Delete(r.Context(), r.family[i].Name))
		r.family = slices.Delete(r.family, i, i+1)
	default:
		before := r.tables()
		written, mayMove := r.writeAny()
		r.recountTeams()
		r.checkChanges(before, written, mayMove)
	}
	r.compareAny()
}

// writeAny returns the board that it wrote to, and those whose versions may move even if their tables do not change.
func (r *familyRun) writeAny() (written *member, mayMove []*member) {
	b, ctx, player := r.turnTo(pick(r.random, r.family...)), r.Context(), r.player()
	n := r.random.IntN(100)
	switch r.where += fmt.Sprintf(", write %d on %s", n, b.Name); {
	case n < 46:
		r.submitToAll()
		return r.family[0], nil
	case n < 58:
		r.setSegments(player)
		return r.family[0], nil
	case n < 68:
		r.correct()
	case n < 75:
		r.remove(player)
	case n < 79:
		player = pick(r.random, player, "Z") // so that a source and its follower often ban the same one
		r.equal(b.setBanned(player, true), must(r.Ban(ctx, r.name, player, nil)).Changed)
		b.named[player] = true
		r.spreadBans(player)
		return b, nil
	case n < 86:
		r.spreadBans(r.unban(player))
		return b, nil
	case n < 88:
		return r.family[0], append(r.eraseFromAll(player), r.owingAReset()...)
	case n < 90:
		must(r.Reset(ctx, r.name))
		if b.emptyPeriod(); len(r.family) == 1 {
			clear(b.receipts)
		}
		return b, []*member{b}
	case n < 94:
		r.closeOrReopen(b)
		return b, []*member{b}
	case n < 95 && len(b.Segments) < len(modelSegmentNames):
		r.addSegment()
		return r.family[0], r.family
	case b.League != nil:
		division := r.random.IntN(len(b.League.Divisions))
		must(r.SetDivision(ctx, r.name, player, b.League.Divisions[division].Name))
		b.setDivision(player, division)
		b.named[player] = true
	default:
		return nil, nil
	}
	return b, nil
}

func (r *familyRun) recountTeams() {
	for _, b := range r.family {
		for ago := range b.kept() {
			b.ago(ago).recountTeams()
		}
	}
}

// owingAReset are the boards that an erasure's visit makes announce their period, also if they have closed.
func (r *familyRun) owingAReset() []*member {
	return slices.DeleteFunc(slices.Clone(r.family), func(b *member) bool { return !b.owesReset })
}

func (r *familyRun) spreadBans(player string) {
	for _, b := range r.family {
		b.applyBans(player)
	}
}

// eraseFromAll returns the boards whose history may seem to name the player: so does a team's row, or an id's last word.
func (r *familyRun) eraseFromAll(player string) (knew []*member) {
	var boards []*modelBoard
	for _, b := range r.family {
		boards = append(boards, b.modelBoard)
		if b.source == nil || b.named[player] || b.named["a "+player] || slices.Contains(modelValueChoices, player) {
			knew = append(knew, b)
		}
		delete(b.named, player)
	}
	r.erase(player, boards...)
	return knew
}

// closeOrReopen never closes the source at once, which would leave too few scores.
func (r *familyRun) closeOrReopen(b *member) {
	switch soon := r.now.Add(day + time.Hour); {
	case b.ClosesAt != nil:
		r.setClosesAt(nil)
	case b.source == nil || b.OpensAt != nil && !b.OpensAt.Before(r.now):
		r.setClosesAt(new(soon.Add(4 * day)))
	default:
		r.setClosesAt(new(pick(r.random, r.now, r.now, soon)))
	}
}

func (r *familyRun) setClosesAt(at *time.Time) {
	must(r.Update(r.Context(), r.name, func(s *ranking.Settings) { s.ClosesAt = at }))
	r.model.ClosesAt = at
}

func (r *familyRun) addSegment() {
	segments := append(slices.Clone(r.model.Segments), r.segment(len(r.model.Segments)))
	must(r.Update(r.Context(), r.family[0].Name, func(s *ranking.Settings) { s.Segments = segments }))
	for _, b := range r.family {
		b.Segments = segments
	}
}

// someValues favours two of the values, so that teams have more members than count.
func (r *familyRun) someValues() (values []ranking.SegmentValue) {
	for _, segment := range r.model.Segments {
		if r.random.IntN(2) == 0 {
			values = append(values, valueIn(segment.Name, pick(r.random, "", "a", "a", "Z", "Z", pick(r.random, modelValueChoices...)))...)
		}
	}
	return values
}

func (r *familyRun) setSegments(player string) {
	source, values := r.family[0], r.someValues()
	must(r.SetSegments(r.Context(), SegmentChange{Board: source.Name, PlayerID: player, Segments: values}))
	if source.assign(player, values); len(values) > 0 {
		r.relist(player)
	}
}

func (r *familyRun) relist(player string) {
	for _, b := range r.family {
		if !r.isClosed(b) {
			b.ago(0).relist(player)
		} else if b.ago(0).shown[player] != nil {
			r.seen["change of values that a closed board misses"]++
		}
	}
}
