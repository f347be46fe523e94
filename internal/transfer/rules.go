package transfer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tiebreak/tiebreak/internal/apiclient"
	"github.com/tiebreak/tiebreak/internal/transfer/scorefile"
	"github.com/tiebreak/tiebreak/ranking"
)

// How far ahead of its clock the store accepts a time.
const furthestAhead = time.Minute

var errReplaceNeedsAdmin = errors.New("--replace needs an admin key: pass one as --api-key")

// rules are what the server will hold each row to, so that a bad one is found before any is sent.
type rules struct {
	viewer apiclient.Viewer
	board  *board
	banned map[string]bool
	now    time.Time // by the server's clock
	// replaces is set if the rows are corrections, which know no bounds and no open window.
	replaces bool
}

// rulesOf refuses a board that would take no row at all.
func rulesOf(ctx context.Context, client *apiclient.Client, name string, replaces bool) (r rules, err error) {
	if r.viewer, err = client.Viewer(ctx); err != nil {
		return r, err
	}
	if err := checkKey(r.viewer, name, replaces); err != nil {
		return r, err
	}
	if r.board, err = describe(ctx, client, name, nil); err != nil {
		return r, err
	}
	isConfined := r.viewer.Prefix != ""
	r.board.mayHideFollowers = isConfined
	if isConfined && r.board.Settings.Source == nil {
		if err := refuseHiddenSource(ctx, client, name); err != nil {
			return r, err
		}
	}
	r.banned, err = bannedPlayers(ctx, client, name)
	r.now, r.replaces = client.ServerTime(), replaces
	switch code := ranking.CodeOf(err); {
	case replaces && (code == ranking.Forbidden || code == ranking.Unauthenticated):
		return r, errReplaceNeedsAdmin
	case code == ranking.Unauthenticated:
		return r, apiclient.Refusal(code, "the server takes no scores without a key")
	case err != nil && code != ranking.Forbidden:
		return r, err
	case replaces:
		return r, r.prepareCorrections(ctx, client)
	}
	return r, r.checkIntake()
}

// checkKey refuses the keys that could read the bans, or the board, and would fail only on writing.
func checkKey(viewer apiclient.Viewer, board string, replaces bool) error {
	switch {
	case viewer.Role != apiclient.Moderator:
		return viewer.CheckBoard(board)
	case replaces:
		return errReplaceNeedsAdmin
	}
	return apiclient.Refusal(ranking.Forbidden, "a moderator's key cannot submit scores")
}

// refuseHiddenSource tells a follower by a write of nothing, as a source that the key may not read is null.
func refuseHiddenSource(ctx context.Context, client *apiclient.Client, name string) error {
	const setNothing = `mutation($name: String!) { setSegments(leaderboard: $name, playerId: "import", segments: []) { name } }`
	err := client.Query(ctx, setNothing, map[string]any{"name": name}, new(any))
	if ranking.CodeOf(err) == ranking.InvalidInput {
		return fmt.Errorf("%s follows a leaderboard outside this key's prefix: use a key that reaches both", name)
	}
	return err
}

func (r *rules) checkIntake() error {
	switch name, s := r.board.name, &r.board.Settings; {
	case s.Source != nil:
		return fmt.Errorf("%s is a follower: import into its source, %s", name, *s.Source)
	case s.OpensAt != nil && r.now.Before(s.OpensAt.Truncate(time.Second)):
		return fmt.Errorf("%s takes no scores before %s: wait, or clear opensAt with updateLeaderboard", name, timeText(*s.OpensAt))
	case s.ClosesAt != nil && !r.now.Before(*s.ClosesAt):
		return fmt.Errorf("%s closed at %s: clear closesAt with updateLeaderboard", name, timeText(*s.ClosesAt))
	}
	return nil
}

func (r *rules) prepareCorrections(ctx context.Context, client *apiclient.Client) error {
	s := &r.board.Settings
	s.MinScore, s.MaxScore = nil, nil
	switch {
	case r.board.FinalAt != nil:
		return fmt.Errorf("%s has been final since %s, and cannot change", r.board.name, timeText(*r.board.FinalAt))
	case s.Source == nil:
		return nil
	}
	if err := r.viewer.CheckBoard(*s.Source); err != nil {
		return fmt.Errorf("the bans of %s's source cannot be read, as %w", r.board.name, err)
	}
	s.Segments = nil // only its source can set them
	banned, err := bannedPlayers(ctx, client, *s.Source)
	maps.Copy(r.banned, banned)
	return err
}

func (r *rules) rounded(score ranking.Score) ranking.Score {
	return r.board.Settings.Rounding.Round(score, r.board.Settings.Decimals)
}

func (r *rules) validate(row *scorefile.Row) (field scorefile.Field, err error) {
	settings := &r.board.Settings
	if err := ranking.ValidatePlayerID("playerId", row.PlayerID); err != nil {
		return scorefile.PlayerID, withoutField(err)
	}
	if r.banned[row.PlayerID] {
		return scorefile.PlayerID, fmt.Errorf("%q is banned: remove the row, or unban the player", row.PlayerID)
	}
	if err := r.validateScore(r.rounded(row.Score)); err != nil {
		return scorefile.Score, err
	}
	for i, column := range settings.Tiebreakers {
		if _, err := column.Units(settings.Rounding.Round(row.Tiebreakers[i], column.Decimals)); err != nil {
			return scorefile.FirstTiebreaker + scorefile.Field(i), err
		}
	}
	if row.AchievedAt != nil {
		if err := r.validateTime(*row.AchievedAt); err != nil {
			return scorefile.AchievedAt, fmt.Errorf("%w: correct it, or pass --ignore-times", err)
		}
	}
	if err := ranking.ValidatePlayerName(row.Name); err != nil {
		return scorefile.Name, withoutField(err)
	}
	for i, value := range row.Segments {
		if err := settings.CheckValues(row.Segments[i : i+1]); err != nil {
			index := slices.IndexFunc(settings.Segments, func(s ranking.Segment) bool { return s.Name == value.Name })
			return scorefile.SegmentField(settings, index), withoutField(err)
		}
	}
	if row.Metadata, err = ranking.CompactMetadata(row.Metadata); err != nil {
		return scorefile.Metadata, withoutField(err)
	}
	return 0, nil
}

func (r *rules) validateScore(score ranking.Score) error {
	settings := &r.board.Settings
	if _, err := settings.Units(score); ranking.CodeOf(err) == ranking.InvalidInput {
		return fmt.Errorf("%w: give the board a rounding, or use one with more decimals", err)
	} else if err != nil {
		return err
	}
	err := settings.CheckBounds(score)
	if err != nil && settings.Aggregation == ranking.Sum {
		return fmt.Errorf("%w: if the rows are totals, clear that bound with updateLeaderboard until they are in", err)
	}
	return err
}

func (r *rules) validateTime(at time.Time) error {
	if err := ranking.ValidateAchievedAt(at); err != nil {
		return withoutField(err)
	}
	if at.After(r.now.Add(furthestAhead)) {
		return fmt.Errorf("%s is in the future", timeText(at))
	}
	if period := r.board.Period; period != nil && !period.Contains(at) {
		return fmt.Errorf("%s is outside the current period, %s to %s", timeText(at), timeText(period.Start), timeText(period.End))
	}
	return nil
}

// withoutField drops the name of the API's field, as the place of a problem names the column.
func withoutField(err error) error {
	_, cause, _ := strings.Cut(err.Error(), ": ")
	return errors.New(cause)
}
