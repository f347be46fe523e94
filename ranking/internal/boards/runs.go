package boards

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// How runs are stored is in lua/lib/runs.lua, and their limits in attempts.lua.

const (
	runIDDigits, periodDigits = 26, 10
	periodOffset              = 5_000_000_000
	// runIDPrefix tells a run's public id from every other kind.
	runIDPrefix = "Run:"
)

// RunID is a run's period and arrival, in digits that sort.
type RunID string

// firstRunID returns a bound below every run of a period, and above every earlier one.
func firstRunID(period int64) RunID {
	return RunID(fmt.Sprintf("%0*d", periodDigits, min(max(period+periodOffset, 0), 2*periodOffset-1)))
}

func (id RunID) period() int64 {
	n, _ := strconv.ParseInt(string(id[:periodDigits]), 10, 64) // a RunID is digits
	return n - periodOffset
}

// On returns the id as clients see it.
func (id RunID) On(board string) string {
	return base64.RawURLEncoding.EncodeToString([]byte(runIDPrefix + string(id) + ":" + board))
}

// ParseRunID inverts [RunID.On].
func ParseRunID(public, board string) (_ RunID, ok bool) {
	text, _ := base64.RawURLEncoding.DecodeString(public)
	digits, _, _ := strings.Cut(strings.TrimPrefix(string(text), runIDPrefix), ":")
	return RunID(digits), len(digits) == runIDDigits && strings.Trim(digits, "0123456789") == "" && RunID(digits).On(board) == public
}

// Run is one score as it was sent.
type Run struct {
	ID       RunID
	PlayerID string
	Status   ranking.RunStatus
	// Key is what an entry with this score alone would have.
	Key, Metadata string
	Reason        *string

	// takers has " incarnation:period" for each follower that took it, and the same without an incarnation for the source.
	takers string
}

// A status is stored as its first letter.
var statuses = map[string]ranking.RunStatus{"C": ranking.Counted, "P": ranking.Pending, "V": ranking.Void}

var allStatuses = []string{"C", "P", "V"}

// RunQuery picks runs of one period.
type RunQuery struct {
	// PlayerID and Status are nil for all.
	PlayerID *string
	Status   *ranking.RunStatus
	// After is the public id of the last run seen.
	After *string
	Count int
	// IsPublic keeps only what others may see of a player's runs.
	IsPublic bool
}

func (r *Rules) needRuns(field string) error {
	if !r.Settings.KeepRuns {
		return ranking.Errorf(ranking.InvalidInput, "%s: the leaderboard %q keeps no runs, as keepRuns is off", field, r.Settings.Name)
	}
	return nil
}

// Runs returns runs of the table's period, the last to arrive first.
func (t *Table) Runs(ctx context.Context, q RunQuery) ([]Run, error) {
	if err := t.Rules.needRuns("runs"); err != nil {
		return nil, err
	}
	b, period := t.Rules.Board, t.ID.Period
	script := &scripts.Runs{Player: q.PlayerID, Statuses: allStatuses, From: string(firstRunID(period)), Before: string(firstRunID(period + 1)), Count: q.Count}
	if q.After != nil {
		id, ok := ParseRunID(*q.After, b.Name)
		if !ok || id.period() != period {
			return nil, ranking.Errorf(ranking.InvalidInput, "after: is not a cursor of this leaderboard's runs in this period")
		}
		script.Before = string(id)
	}
	if q.IsPublic {
		if q.Status != nil && *q.Status != ranking.Counted {
			return nil, nil
		}
		q.Status, script.PublicPeriod = new(ranking.Counted), new(t.whole().String())
	}
	if q.Status != nil {
		script.Statuses = []string{string(*q.Status)[:1]}
	}
	return b.readRuns(ctx, script)
}

// Run returns nil if the board has none with that id.
func (b *Board) Run(ctx context.Context, id RunID) (*Run, error) {
	found, err := b.readRuns(ctx, &scripts.Runs{Statuses: allStatuses, From: string(id), Before: string(id) + "~", Count: 1})
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], nil
}

func (b *Board) readRuns(ctx context.Context, script *scripts.Runs) ([]Run, error) {
	script.State, script.Bans, script.Nothing, script.Base = b.opened.State, b.opened.Bans, b.Keys.Nothing(), b.Keys.Base
	reply, err := b.registry.Link.Read(ctx, scripts.For(script))
	if err == nil && len(reply) == 0 {
		err = b.gone
	}
	runs := make([]Run, len(reply.List(0)))
	for i := range runs {
		row := reply.List(0).List(i)
		runs[i] = Run{
			ID: RunID(row.Text(0)), PlayerID: row.Text(1), Status: statuses[row.Text(2)], Key: row.Text(3), takers: row.Text(4), Metadata: row.Text(6),
		}
		if reason := row.Text(5); reason != "" {
			if err := json.Unmarshal([]byte(reason), &runs[i].Reason); err != nil {
				return nil, records.Damaged(err)
			}
		}
	}
	return runs, err
}

// Tries returns how many runs the player has made in the table's period, or since its reset.
func (t *Table) Tries(ctx context.Context, playerID string) (int, error) {
	b := t.Rules.Board
	stored, err := link.Ask(ctx, b.registry.Link, func(ctx context.Context, client redis.UniversalClient) (scripts.Reply, error) {
		return client.HMGet(ctx, string(b.Keys.Tries(t.whole())), playerID).Result()
	})
	tries, _ := strconv.Atoi(stored.Text(0)) // none is 0
	return tries, err
}

// family returns the rules and then the followers'.
func (r *Rules) family() []*Rules { return append([]*Rules{r}, r.followers...) }

// keeping returns nil unless the board keeps runs.
func (r *Rules) keeping() *scripts.Keeping {
	if !r.Settings.KeepRuns {
		return nil
	}
	keeping := &scripts.Keeping{MaxRuns: r.Settings.MaxRuns}
	for _, board := range r.family() {
		oldest, _ := board.oldestKept()
		keeping.FirstOpen = append(keeping.FirstOpen, max(oldest, board.lastFinal(max(r.state.Version, r.storeTime()))+1))
	}
	return keeping
}

// oldestWithRuns returns the source's first period whose runs could count in a table that is kept.
func (r *Rules) oldestWithRuns() int64 {
	oldest, _ := r.oldestKept()
	for _, follower := range r.followers {
		kept, limited := follower.oldestKept()
		if !limited {
			return -Endless
		}
		// No run is older than the Unix epoch, and the calendar need not reach as far back as keep does.
		kept = max(kept, follower.PeriodAt(time.Unix(0, 0)))
		oldest = min(oldest, r.PeriodAt(follower.calendar.Period(kept).Start))
	}
	return oldest
}

// pruneRuns drops some of the runs that can count nowhere any more, and reports whether there may be more.
func (b *Board) pruneRuns(ctx context.Context) (more bool, _ error) {
	done, err := b.writeOnce(ctx, func(r *Rules) (*Table, scripts.Writer, error) {
		return r.Current, &scripts.Prune{Before: string(firstRunID(r.oldestWithRuns()))}, nil
	})
	return done.text != "", err
}
