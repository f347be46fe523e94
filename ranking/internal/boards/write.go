package boards

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/tiebreak/tiebreak/ranking/internal/clock"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
	"github.com/tiebreak/tiebreak/ranking/internal/spans"
)

// deadlineLead is how long a call stays valid in store time. Its reply is remembered for much
// longer, so a copy that lingered in the network is either recognised or late. writes.lua has the same number.
const deadlineLead = 10 * time.Second

var (
	errIncomplete = errors.New("the followers' rules have not been read")
	errExpired    = errors.New("the period is no longer kept")
)

// writer numbers the calls of one goroutine, so that Redis applies each once. The zero value is ready to use.
type writer struct {
	lastReply keys.Key
	sequence  int64
}

// plan makes a write from the board's rules: the table, and the script with its own arguments.
type plan func(*Rules) (*Table, scripts.Writer, error)

// written is that script's reply.
type written struct {
	Snapshot
	text string
	// rest is what the script adds after its text.
	rest scripts.Reply
}

// refusal returns the script's, if its whole text is one.
func (w written) refusal() records.Refusal { return refusalIn(w.text) }

func refusalIn(text string) records.Refusal {
	if len(text) == 2 && text[0] == '!' {
		return records.Refusal(text[1])
	}
	return 0
}

// write runs what plan makes, and plans again if the rules were stale.
func (b *Board) write(ctx context.Context, w *writer, plan plan) (written, error) {
	r, fresh := b.writingRules(), false
	for range MaxRounds {
		sharded := r.isSharded()
		table, call, err := w.prepare(ctx, r, plan, sharded)
		if err != nil && fresh || link.IsOutage(err) && !errors.Is(err, clock.ErrDisagree) {
			return written{}, err
		}
		if err == nil {
			reply, unsure, err := b.registry.Link.WriteTracked(ctx, call)
			r.tellAudience(sharded)
			switch status := reply.Text(0); {
			case err != nil:
				return written{}, b.goneOr(ctx, err)
			case status == "ok":
				return written{Snapshot{Table: table, Version: reply.Int64(1), Total: reply.Int(2)}, reply.Text(3), reply[4:]}, nil
			case status == "gone":
				return written{}, b.gone
			case status == "late" && unsure:
				// The store's clock jumped, perhaps past the memory of an earlier attempt; or a player was erased since.
				return written{}, link.OutcomeUnknown(nil)
			}
		}
		if r, err = b.refreshToWrite(ctx); err != nil {
			return written{}, err
		}
		fresh = true
	}
	return written{}, ErrContended
}

// writeOnce is write for a script that does not go through the queue of scores.
func (b *Board) writeOnce(ctx context.Context, plan plan) (written, error) {
	return b.write(ctx, &writer{}, plan)
}

// inCurrent plans a script for the current period, whichever that turns out to be.
func inCurrent(script scripts.Writer) plan {
	return func(r *Rules) (*Table, scripts.Writer, error) { return r.Current, script, nil }
}

// writeEach runs a script on each table. It returns how many it changed, and the last version.
// On a board with scopes it passes over expired ones, whose leagues' results must not depend on how far a sweep has come.
func (b *Board) writeEach(ctx context.Context, tables []keys.TableID, script scripts.Writer) (changed int, version int64, _ error) {
	var w writer
	for _, id := range tables {
		done, err := b.write(ctx, &w, func(r *Rules) (*Table, scripts.Writer, error) {
			if r.HasScopes() && r.hasExpired(id) {
				return nil, nil, errExpired
			}
			return r.Table(id), script, nil
		})
		if errors.Is(err, errExpired) {
			continue
		} else if err != nil {
			return changed, version, err
		}
		changed, version = changed+len(done.text), done.Version
	}
	return changed, version, nil
}

// prepare returns the writer's next call. A script runs only near its deadline, so it meets the clock that was checked here.
func (w *writer) prepare(ctx context.Context, r *Rules, plan plan, sharded bool) (*Table, scripts.Call, error) {
	if !r.isComplete() {
		return nil, scripts.Call{}, errIncomplete
	}
	if err := r.Board.registry.Clock.Check(r.storeTime()); err != nil {
		return nil, scripts.Call{}, err
	}
	table, script, err := plan(r)
	if err != nil {
		return nil, scripts.Call{}, err
	}
	script.Set(w.next(table, sharded))
	if span := spans.Of(ctx); span != "" {
		script.SetSpan(span)
	}
	return table, r.variant.Call(script), nil
}

func (w *writer) next(t *Table, sharded bool) scripts.Write {
	r := t.Rules
	if w.sequence++; w.lastReply == "" {
		w.lastReply = r.Board.Keys.LastReply(rand.Text())
	}
	write := scripts.Write{
		Target: t.target(), LastReply: w.lastReply, Sequence: fmt.Sprintf("%016d", w.sequence),
		Deadline: r.storeTime() + deadlineLead.Microseconds(), Sharded: sharded,
	}
	for _, follower := range r.followers {
		write.Followers = append(write.Followers, follower.Current.target())
	}
	return write
}

func (t *Table) target() scripts.Target {
	r := t.Rules
	target := scripts.Target{
		Board: r.Board.opened, Table: t.opened, Revision: strconv.FormatInt(r.state.Revision, 10),
		Current: scripts.Period{Index: r.Current.ID.Period, Start: r.Current.Start, Finish: r.Current.End},
	}
	if r.layout != nil {
		target.Layout = new(*r.layout)
		target.Layout.FinalAt = t.finalFrom()
		if events := r.layout.Events; events != nil && r.hasExpired(t.ID) {
			target.Layout.Events = new(*events)
			target.Layout.Events.LeaderChanged = false // a ban may still reach it, until it is swept
		}
	}
	return target
}

func targetsOf(tables []*Table) (targets []scripts.Target) {
	for _, t := range tables {
		targets = append(targets, t.target())
	}
	return targets
}

func optionalMicros(t *time.Time, micros func(time.Time) int64) *int64 {
	if t == nil {
		return nil
	}
	return new(micros(*t))
}
