package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tiebreak/tiebreak/internal/apiclient"
	"github.com/tiebreak/tiebreak/internal/transfer/scorefile"
	"github.com/tiebreak/tiebreak/ranking"
)

// checker holds each row to the board's rules, spools the good ones, and gathers what the user should know.
type checker struct {
	rules
	rows    *checkedRows
	players *roster
	names   nameSample
	client  *apiclient.Client

	problems        problems
	notes, warnings []string

	previous     scorefile.Row
	tiesReversed int64
}

func newChecker(ctx context.Context, client *apiclient.Client, name string, replaces bool, rows *checkedRows) (*checker, error) {
	rules, err := rulesOf(ctx, client, name, replaces)
	return &checker{rules: rules, rows: rows, players: newRoster(), names: nameSample{}, client: client}, err
}

// add checks one row. The error is the spool's: a bad row is only noted.
func (c *checker) add(row scorefile.Row, place func(scorefile.Field) string) error {
	if field, err := c.validate(&row); err != nil {
		c.problems.add(&scorefile.Problem{Place: place(field), Cause: err})
		return nil
	}
	isListed := row.IsResult || c.replaces
	if isListed {
		c.players.add(row.PlayerID)
	}
	if c.board.Settings.Encoding == ranking.Composite && c.reversesTie(c.previous, row) {
		c.tiesReversed++
	}
	c.previous = row
	c.names.add(row)
	return c.rows.addRow(row, isListed)
}

// reversesTie reports whether COMPOSITE, which keeps only the second, would put b ahead of a.
func (c *checker) reversesTie(a, b scorefile.Row) bool {
	return a.AchievedAt != nil && b.AchievedAt != nil && c.rounded(a.Score) == c.rounded(b.Score) &&
		a.AchievedAt.Unix() == b.AchievedAt.Unix() && a.PlayerID < b.PlayerID
}

// addWarnings adds those that only the whole input can give.
func (c *checker) addWarnings(ctx context.Context) error {
	if c.rows.count+c.problems.count == 0 {
		c.warn("the file has no rows.")
	}
	if repeats := c.players.seal(); repeats > 0 {
		first, err := c.players.firstRepeats(c.rows)
		if err != nil {
			return err
		}
		c.warn("an id is repeated on %s, first %s. Each id has one entry, and two people may share a name: "+
			"if so, choose a column that tells them apart with --column playerId=HEADING.", scorefile.Rows(repeats), first)
	}
	if c.tiesReversed > 0 {
		c.warn("COMPOSITE orders ties within one second by player id, which moves %s. An EXACT board keeps their order.", scorefile.Rows(c.tiesReversed))
	}
	renames, err := c.names.doubt(ctx, c.client, c.board.name)
	if renames != "" {
		c.warnings = append(c.warnings, renames)
	}
	return err
}

// finish prints the notes, the warnings and the problems. It fails if there are problems, or if isStrict and there are warnings.
func (c *checker) finish(ctx context.Context, stderr io.Writer, isStrict bool) error {
	if len(c.names) > 0 && c.viewer.Prefix != "" {
		return errors.New("a key with a prefix cannot set players' names, which all boards share: import without names, or pass another --api-key")
	}
	if err := cmp.Or(c.rows.flush(), c.addWarnings(ctx)); err != nil {
		return err
	}
	for _, note := range c.notes {
		_, _ = fmt.Fprintln(stderr, note)
	}
	for _, warning := range c.warnings {
		_, _ = fmt.Fprintln(stderr, "Warning:", warning)
	}
	switch err := c.problems.report(stderr); {
	case err != nil:
		return err
	case c.replaces && c.rows.count == 0:
		return errors.New("--replace with no rows would empty the board: for that, use resetLeaderboard")
	case isStrict && len(c.warnings) > 0:
		return fmt.Errorf("--strict refuses an input with warnings, and the first is that %s", strings.TrimSuffix(c.warnings[0], "."))
	}
	return nil
}

func (c *checker) warn(format string, args ...any) {
	c.warnings = append(c.warnings, fmt.Sprintf(format, args...))
}
