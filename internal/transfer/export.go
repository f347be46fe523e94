package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/tiebreak/tiebreak/internal/apiclient"
	"github.com/tiebreak/tiebreak/internal/progress"
	"github.com/tiebreak/tiebreak/internal/transfer/scorefile"
	"github.com/tiebreak/tiebreak/ranking"
)

// ExportCommand is `tiebreak export`.
type ExportCommand struct {
	Board   string          `arg:"" help:"The board."`
	Style   scorefile.Style `embed:""`
	Segment string          `xor:"table" placeholder:"NAME=VALUE" help:"Write the table of one value of a segment, such as country=NZ."`
	Teams   string          `xor:"table" placeholder:"NAME" help:"Write the table of a segment's teams."`
	At      string          `placeholder:"TIME" help:"Any instant of an earlier period, such as 2026-03-14T09:30:00Z."`
	Server  apiclient.Flags `embed:""`
}

// Help is the long help text.
func (*ExportCommand) Help() string {
	return `Examples:

  tiebreak export arcade > arcade.csv
  tiebreak export race --names --segment age=F40 --excel > f40.csv
  tiebreak export weekly --format jsonl --at 2026-03-14T00:00:00Z`
}

// Run writes the board to standard output, best first.
func (c *ExportCommand) Run(ctx context.Context, k *kong.Context) error {
	var at *time.Time
	if c.At != "" {
		if at = new(time.Time); at.UnmarshalText([]byte(c.At)) != nil {
			return fmt.Errorf("--at: %.40q is not a time with an offset, such as 2026-03-14T09:30:00Z", c.At)
		}
	}
	if c.Style.Excel && c.Style.Format != "csv" {
		return errors.New("--excel is for CSV: leave out it or --format")
	}
	client, err := apiclient.New(c.Server)
	if err != nil {
		return err
	}
	defer client.Close()
	source, err := describe(ctx, client, c.Board, at)
	if err != nil {
		return err
	}
	pager := pager{client: client, board: source, stderr: k.Stderr}
	if pager.selection, err = c.selectionIn(&source.Settings); err != nil {
		return err
	}
	source.Settings.Segments = pager.segments
	if progress.IsTerminal(k.Stdout) { // a bar would be drawn among the rows
		pager.stderr = io.Discard
	}

	writer := scorefile.NewWriter(k.Stdout, c.Style, &source.Settings)
	written, err := pager.walk(ctx, "Exporting", func(entries []entry) error {
		for _, e := range entries {
			writer.Write(e.Rank, e.Row)
		}
		return writer.Flush()
	})
	if err != nil {
		return fmt.Errorf("%w; the export is incomplete", err)
	}
	// Other programs' writes to a shared key leave the version as it is. Only a second reading shows them.
	if !written.changed && written.pages > 1 && source.Settings.Encoding == ranking.Composite {
		again, err := pager.walk(ctx, "Verifying", func([]entry) error { return nil })
		if err != nil {
			return fmt.Errorf("%w; the export is complete, but the board may have changed while it ran", err)
		}
		written.changed = again.digest != written.digest
	}
	if written.changed {
		_, _ = fmt.Fprintf(k.Stderr, "Warning: %s changed during the export, so a player who moved may be missing or listed twice. "+
			"For an exact copy, stop its writers or set closesAt, and export again.\n", c.Board)
	}
	return nil
}

func (c *ExportCommand) selectionIn(settings *ranking.Settings) (selection, error) {
	s := selection{hasNames: c.Style.Names, segments: settings.Segments}
	switch {
	case c.Teams != "":
		s.segment, s.segments = c.Teams, nil
		segment, err := settings.Segment(s.segment)
		if err == nil && segment.Teams == nil {
			err = ranking.Errorf(ranking.InvalidInput, "the segment %q has no teams", s.segment)
		}
		return s, ranking.InField("--teams", err)
	case c.Segment != "":
		if s.segment, s.value, _ = strings.Cut(c.Segment, "="); s.value == "" {
			return s, fmt.Errorf("--segment: %.40q is not NAME=VALUE, such as country=NZ", c.Segment)
		}
		_, err := settings.Segment(s.segment)
		return s, ranking.InField("--segment", err)
	}
	return s, nil
}
