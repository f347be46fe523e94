package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/alecthomas/kong"

	"github.com/tiebreak/tiebreak/internal/apiclient"
	"github.com/tiebreak/tiebreak/internal/sortedset"
	"github.com/tiebreak/tiebreak/internal/transfer/scorefile"
)

// ImportCommand is `tiebreak import`.
type ImportCommand struct {
	Board string `arg:"" help:"An existing board."`
	File  string `arg:"" optional:"" help:"CSV, TSV or JSON Lines with the columns playerId and score; - for standard input."`

	Server apiclient.Flags `embed:""`
	DryRun bool            `help:"Check the input, and write nothing."`

	Options scorefile.Options `embed:""`

	Set    sortedset.Flags `embed:"" group:"From a sorted set"`
	Format string          `enum:",plain,composite" default:"" placeholder:"plain|composite" group:"From a sorted set" help:"What its values are."`
}

// Help is the long help text.
func (*ImportCommand) Help() string {
	return `Examples:

  tiebreak import arcade scores.csv
  tiebreak import arcade --redis-url redis://127.0.0.1:6379 --key scores --format plain`
}

// Run checks the whole input, then sends it.
func (c *ImportCommand) Run(ctx context.Context, k *kong.Context) error {
	switch {
	case (c.File == "") == (c.Set.Key == ""):
		return errors.New("give either a file, or a sorted set with --redis-url, --key and --format")
	case c.File == "" && c.Format == "":
		return errors.New("pass --format plain if the set holds bare scores, or --format composite if they are packed with times")
	}
	client, err := apiclient.New(c.Server)
	if err != nil {
		return err
	}
	defer client.Close()
	rows, err := newSpool()
	if err != nil {
		return err
	}
	defer rows.close()

	target, err := c.check(ctx, client, rows, k.Stderr)
	switch {
	case ctx.Err() != nil:
		return errors.New("interrupted; nothing was written")
	case err != nil:
		return fmt.Errorf("%w; nothing was written", err)
	case c.DryRun:
		_, _ = fmt.Fprintf(k.Stderr, "Checked %s against %s; nothing was written.\n", rowCount(rows.count), c.Board)
		return nil
	}
	return send(ctx, client, target, rows, k.Stderr)
}

func (c *ImportCommand) check(ctx context.Context, client *apiclient.Client, rows *spool, stderr io.Writer) (*board, error) {
	target, err := describe(ctx, client, c.Board, nil)
	if err == nil {
		err = target.checkFamily(ctx, client)
	}
	if err != nil {
		return nil, err
	}
	checker, err := newChecker(ctx, client, target, rows)
	if err != nil {
		return nil, err
	}
	if c.File != "" {
		err = c.readFile(ctx, checker, stderr)
	} else {
		err = c.readSet(ctx, checker, stderr)
	}
	if err != nil {
		return nil, err
	}
	return target, checker.finish(stderr)
}
