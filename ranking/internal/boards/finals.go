package boards

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// Outcome is what has become of one period.
type Outcome struct {
	// Table is the whole one.
	Table *Table
	// FinalAt is nil unless the period is final. Tiers are those of that moment, or else the present ones.
	FinalAt *time.Time
	Tiers   []ranking.Tier
	// Row is nil unless a player was named, and has one in the table that decides their reward.
	Row *Row

	version            int64
	isSealed, isBanned bool
}

// Row is a player's in the table that decides their reward.
type Row struct {
	Table *Table
	// Move has the key, the rank and the place.
	Move      records.Move
	Note      records.Note
	ClaimedAt *time.Time
	// IsErased is set for the row that an erased player has left.
	IsErased bool
}

// erasedClaim stands in the place of a claim for a row that cannot make one.
const erasedClaim = "-"

// outcomes reads periods as of one moment, under the current settings.
func (b *Board) outcomes(ctx context.Context, playerID *string, periods ...int64) ([]Outcome, error) {
	for range MaxRounds {
		r := b.Rules()
		reply, err := b.registry.Link.Read(ctx, scripts.For(&scripts.Results{
			State: b.opened.State, Terms: b.Keys.Terms(), Nothing: b.Keys.Nothing(), Bans: r.banHashes(), Base: b.Keys.Base,
			Style: r.Settings.Ranks, HasLeagues: r.Settings.League != nil, Player: playerID, Periods: periods,
		}))
		if err != nil {
			return nil, err
		} else if len(reply) == 0 {
			return nil, b.gone
		}
		head, _ := b.headerOf(reply)
		if !r.HoldAt(head) {
			if _, err := b.refresh(ctx); err != nil {
				return nil, err
			}
			continue
		}
		outcomes := make([]Outcome, len(periods))
		var stored terms
		for i, period := range periods {
			outcomes[i] = Outcome{Table: r.Table(keys.TableID{Period: period}), version: head.Version, isBanned: reply.Bool(3)}
			answer := reply.List(4).List(i)
			if stored, err = termsIn(answer, stored); err != nil {
				return nil, records.Damaged(err)
			}
			outcomes[i].read(answer, stored, head.Now)
		}
		return outcomes, nil
	}
	return nil, ErrContended
}

func (o *Outcome) read(answer scripts.Reply, stored terms, now int64) {
	r, period := o.Table.Rules, o.Table.ID.Period
	if row := answer.List(2); len(row) > 0 {
		o.Row = &Row{
			Table: new(*r.Table(keys.TableID{Period: period, Scope: row.Text(1)})), Note: records.ParseNote(row.Text(6)),
			Move:      records.Move{NewKey: row.Text(0), Rank: row.Int(3), Place: records.Place{Position: row.Int(2), Shared: row.Int(4), Total: row.Int(5)}},
			ClaimedAt: timeIn(row.Text(7)), IsErased: row.Text(7) == erasedClaim,
		}
	}
	t, isPast := stored, period <= r.state.finalThrough
	if answer.Text(1) == "" {
		t = r.terms()
	}
	o.Tiers, o.FinalAt = t.Tiers, timeIn(answer.Text(0))
	o.isSealed = o.FinalAt != nil || isPast
	if at := t.finalAt(r.endOf(period)); o.FinalAt == nil && (isPast || at <= now) {
		o.FinalAt = new(time.UnixMicro(at).UTC())
	}
	if o.Row != nil {
		o.Row.Table.tiers = &tiersMemo{rules: r, tiers: o.Tiers}
	}
}

// termsIn returns a seal's tiers or the past terms in an answer, or the last ones if it has no others.
func termsIn(answer scripts.Reply, last terms) (t terms, err error) {
	switch text := answer.Text(1); {
	case text == "" || text == "=":
		return last, nil
	case answer.Text(0) != "":
		err = json.Unmarshal([]byte(text), &t.Tiers)
	default:
		err = json.Unmarshal([]byte(text), &t)
	}
	return t, err
}

// timeIn reads the time that starts a seal or a claim.
func timeIn(stored string) *time.Time {
	number, _, _ := strings.Cut(stored, " ")
	micros, err := strconv.ParseInt(number, 10, 64)
	if err != nil {
		return nil
	}
	return new(time.UnixMicro(micros).UTC())
}

func (b *Board) outcome(ctx context.Context, playerID *string, period int64) (Outcome, error) {
	outcomes, err := b.outcomes(ctx, playerID, period)
	if err != nil {
		return Outcome{}, err
	}
	return outcomes[0], nil
}

// FinalAt returns when the table's period became final, or nil.
func (t *Table) FinalAt(ctx context.Context) (*time.Time, error) {
	o, err := t.Rules.Board.outcome(ctx, nil, t.ID.Period)
	return o.FinalAt, err
}

// WasFinalAt is [Table.FinalAt], but nil if the period may have changed since the snapshot was taken.
func (s Snapshot) WasFinalAt(ctx context.Context) (*time.Time, error) {
	o, err := s.Rules.Board.outcome(ctx, nil, s.ID.Period)
	if o.FinalAt != nil && o.FinalAt.UnixMicro() > max(s.Now, s.Version) && o.version != s.Version {
		return nil, nil
	}
	return o.FinalAt, err
}

// tiersMemo lets all the entries of a period's tables share one read. It holds for as long as the rules do:
// a period that becomes final meanwhile does so with these tiers.
type tiersMemo struct {
	mu    sync.Mutex
	rules *Rules
	tiers []ranking.Tier
}

// Tiers returns those of the table's period.
func (t *Table) Tiers(ctx context.Context) ([]ranking.Tier, error) {
	r := t.Rules.Latest()
	if r.IsPlain() || r.calendar != nil && t.ID.Period >= r.Current.ID.Period || r.calendar == nil && r.Settings.ClosesAt == nil {
		return r.Settings.Tiers, nil
	}
	memo := t.tiers
	memo.mu.Lock()
	defer memo.mu.Unlock()
	if memo.rules != r {
		o, err := r.Board.outcome(ctx, nil, t.ID.Period)
		if err != nil {
			return nil, err
		}
		memo.rules, memo.tiers = r, o.Tiers
	}
	return memo.tiers, nil
}

// namedPeriod takes an instant that only a board without a schedule can do without.
func (r *Rules) namedPeriod(periodAt *time.Time) (int64, error) {
	switch {
	case r.Settings.Encoding != ranking.Exact:
		return 0, ranking.Errorf(ranking.InvalidInput, "leaderboard: encoding COMPOSITE cannot have final periods; use EXACT")
	case r.calendar == nil:
		return 0, nil
	case periodAt == nil:
		return 0, ranking.Errorf(ranking.InvalidInput, "periodAt: is needed, as the leaderboard has a schedule")
	}
	return r.PeriodAt(*periodAt), nil
}

// Finalize makes an ended period final, unless it is.
func (b *Board) Finalize(ctx context.Context, periodAt *time.Time) (Snapshot, error) {
	done, err := b.writeOnce(ctx, func(r *Rules) (*Table, scripts.Writer, error) {
		period, err := r.namedPeriod(periodAt)
		if err != nil {
			return nil, nil, err
		}
		table, err := r.Kept("periodAt", keys.TableID{Period: period})
		if err != nil {
			return nil, nil, err
		}
		return table, r.sealOf(period, r.endOf(period)), nil
	})
	done.Now = Endless // whenever it became final, that was by now
	sealed, err := moderated(done, err)
	return sealed.Snapshot, err
}

// finalsLevel is that of a board whose only feature is a period that was made final by hand, or a change of keep.
const finalsLevel = 2

func (r *Rules) sealOf(period, notBefore int64) scripts.Writer {
	if period <= r.state.finalThrough {
		return &scripts.Tick{} // it is final for good, under past terms
	}
	return &scripts.Seal{NotBefore: notBefore, FinalAt: r.terms().finalAt(r.endOf(period)), Tiers: encode(r.Settings.Tiers), Level: finalsLevel}
}

var errNotFinal = errors.New("the clock has not made the period final")

// sealInTime seals a period that the clock has made final, so that it stays so even if the clock is set back.
func (b *Board) sealInTime(ctx context.Context, period int64, isInTurn bool) error {
	done, err := b.writeOnce(ctx, func(r *Rules) (*Table, scripts.Writer, error) {
		script := r.sealOf(period, r.terms().finalAt(r.endOf(period)))
		if seal, ok := script.(*scripts.Seal); ok {
			seal.IsInTurn, seal.IsQuiet = isInTurn, r.expiresBefore(period, seal.FinalAt)
		}
		return r.Table(keys.TableID{Period: period}), script, nil
	})
	if done.refusal() != 0 {
		return errNotFinal
	}
	return err
}
