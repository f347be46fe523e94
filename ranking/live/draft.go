package live

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// draft is a view's rows at one version.
type draft struct {
	page    *store.Page
	tableID string
	format  ranking.ScoreFormat
	// tiers are the board's, if the view shows them.
	tiers []ranking.Tier
	// profiles has one for each row if the view shows them, nil until it has been read.
	profiles []*store.Player
}

// makeDraft copies the mirror, which stands at that version, and reports whether that had all its rows.
func (v *view) makeDraft(table *store.Table, version int64, now time.Time) bool {
	page := v.mirror.page()
	if page == nil {
		return false
	}
	page.Period, page.Version = table.Period, version
	v.draft = &draft{page: page.First(v.first), tableID: table.ID(), format: table.Settings.Format}
	v.stale, v.expiresAt = false, time.Time{}
	if v.hasTiers {
		v.draft.tiers = table.Settings.Tiers
	}
	if v.hasProfiles {
		if v.profiles == nil || now.Sub(v.profilesReadAt) >= lazyInterval {
			v.profiles, v.profilesReadAt = nil, now
		}
		v.expiresAt = v.profilesReadAt.Add(lazyInterval)
		for _, e := range page.Entries {
			v.draft.profiles = append(v.draft.profiles, v.profiles[e.PlayerID])
		}
	}
	if !slices.Contains(v.draft.profiles, nil) {
		v.publish(now)
	}
	return true
}

// profileReading reads the profiles that the draft lacks.
func (v *view) profileReading(version int64, now time.Time) reading {
	d, lacking := v.draft, &store.Page{}
	var rows []int
	for row, e := range d.page.Entries {
		if d.profiles[row] == nil {
			rows, lacking.Entries = append(rows, row), append(lacking.Entries, e)
		}
	}
	return reading{
		cost: len(rows),
		read: func(ctx context.Context) (_ int64, err error) {
			for i, e := range lacking.First(len(rows)).Entries {
				if d.profiles[rows[i]], err = e.Player(ctx); err != nil {
					return 0, err
				}
			}
			return version, nil
		},
		use: func(int64) { v.publish(now) },
	}
}

func (v *view) publish(now time.Time) {
	d, pause := *v.draft, min(v.throttle, maxIdleDraftInterval)
	d.page.Complete(d.profiles)
	if !d.showsTheSameAs(v.published, v.viewKey) {
		v.edition++
		v.unsent, pause = true, v.throttle
	}
	v.draft, v.published, v.nextDraftAt = nil, d, now.Add(max(pause, minDraftInterval))
	if v.hasProfiles {
		v.profiles = make(map[string]*store.Player, len(d.profiles))
		for row, profile := range d.profiles {
			v.profiles[d.page.Entries[row].PlayerID] = profile
		}
	}
	v.admitNewcomers()
}

func (d draft) showsTheSameAs(other draft, shown viewKey) bool {
	needsTotals := shown.hasTotals || slices.ContainsFunc(d.tiers, func(tier ranking.Tier) bool { return tier.Percent != nil })
	return d.tableID == other.tableID && d.format == other.format && sameRows(d.page, other.page) && (!needsTotals || sameTotals(d.page, other.page)) &&
		(!shown.hasSegments || slices.EqualFunc(d.page.Entries, other.page.Entries, (*store.Entry).SameSegments)) &&
		reflect.DeepEqual(d.profiles, other.profiles) && reflect.DeepEqual(d.tiers, other.tiers)
}

func sameRows(a, b *store.Page) bool {
	return a.HasNext == b.HasNext && a.HasPrevious == b.HasPrevious && slices.EqualFunc(a.Entries, b.Entries, (*store.Entry).Same)
}

// sameTotals looks at each row too, as a DENSE rank can stay while its TopPercent moves.
func sameTotals(a, b *store.Page) bool {
	return a.Total == b.Total && slices.EqualFunc(a.Entries, b.Entries, func(a, b *store.Entry) bool { return a.TopPercent() == b.TopPercent() })
}
