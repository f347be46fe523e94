package boards

import (
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// Applied is what a score or a correction did.
type Applied struct {
	// Snapshot is the table that was written, as of the end of the script.
	Snapshot Snapshot
	Move     records.Move
	// Note is the entry's afterwards.
	Note     records.Note
	Replayed bool
	// Profile is the player's as stored, if it was wanted and came.
	Profile string
	// Run is nil unless the board keeps runs. That of a replay may have been judged since.
	Run *Run
	// Followers are what a score did on those that took it and still exist, by name.
	Followers []Applied
}

// ledger reads one board's verdicts on a batch of scores.
type ledger struct {
	current Snapshot
	// earlier has the metadata of each score's player before the batch, and moved the scores so far that replaced some.
	earlier scripts.Reply
	moved   []*Score
}

func (l *ledger) applied(i int, sc *Score, table keys.TableID, move records.Move, replayed bool) Applied {
	a := Applied{Snapshot: l.current, Move: move, Note: records.Note{Metadata: sc.Metadata}, Replayed: replayed}
	switch {
	case replayed && table != l.current.ID:
		a.Snapshot = Snapshot{Table: l.current.Rules.Table(table), Version: l.current.Version, Total: move.Total}
	case replayed:
	case move.Kind == records.Moved:
		l.moved = append(l.moved, sc)
	default:
		a.Note.Metadata = l.earlier.Text(i)
		for _, other := range l.moved {
			if other.PlayerID == sc.PlayerID {
				a.Note.Metadata = other.Metadata
			}
		}
	}
	return a
}

// readVerdicts takes the reply of [scripts.Submit] or [scripts.Spread].
func readVerdicts(done written, scores []*Score) error {
	r, verdicts := done.Rules, records.Scan(done.Rules.Codec, done.text)
	own, listings := ledger{current: done.Snapshot, earlier: done.rest.List(0)}, done.rest.List(1)
	profiles := done.rest.Carried(len(scores))
	followers := make([]ledger, len(r.followers))
	for n, follower := range r.followers {
		part := done.rest.List(2).List(n)
		followers[n] = ledger{current: Snapshot{Table: follower.Current, Version: part.Int64(0), Total: part.Int(1)}, earlier: part.List(2)}
	}
	for i, sc := range scores {
		v, err := verdicts.Verdict()
		switch {
		case err != nil:
			return err
		case v.Refusal == records.RefusedByCaller:
			continue
		case v.Refusal != 0:
			sc.refusal = r.explain(v.Refusal)
			continue
		}
		sc.refusal, sc.applied = nil, own.applied(i, sc, v.Table, v.Move, v.Replayed)
		sc.applied.Note.Listing = records.Listing(listings.Text(i))
		if sc.WantsProfile {
			sc.applied.Profile = profiles.Of(i)
		}
		if v.RunID != "" {
			sc.applied.Run = &Run{ID: RunID(v.RunID), PlayerID: sc.PlayerID, Status: ranking.Counted, Key: v.RunKey, Metadata: sc.Metadata}
			if v.IsProposal {
				sc.applied.Run.Status = ranking.Pending
			}
		}
		for _, fv := range v.Followers {
			if n := r.follower(fv.Incarnation); n >= 0 {
				applied := followers[n].applied(i, sc, fv.Table, fv.Move, v.Replayed)
				applied.Note.Listing, applied.Profile = sc.applied.Note.Listing, sc.applied.Profile
				sc.applied.Followers = append(sc.applied.Followers, applied)
			}
		}
	}
	return nil
}
