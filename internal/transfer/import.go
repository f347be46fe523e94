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
	File  string `arg:"" optional:"" help:"CSV, TSV or JSON with playerId and score; - for standard input."`

	Server  apiclient.Flags `embed:""`
	DryRun  bool            `help:"Check the input, and write nothing."`
	Strict  bool            `help:"Refuse the input if there is any warning about it."`
	Replace bool            `help:"Write the rows as corrections; remove other entries."`

	Options scorefile.Options `embed:"" group:"From a file"`

	Set    sortedset.Flags `embed:"" group:"From a sorted set"`
	Format string          `enum:",plain,composite" default:"" placeholder:"plain|composite" group:"From a sorted set" help:"What its values are."`
}

// Help is the long help text.
func (*ImportCommand) Help() string {
	return `Examples:

  tiebreak import arcade scores.csv
  tiebreak import race results.csv --column playerId=Bib --column score=Time --skip-unscored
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
	rows, err := newCheckedRows()
	if err != nil {
		return err
	}
	defer rows.close()
	checker, err := newChecker(ctx, client, c.Board, c.Replace, rows)
	if err != nil {
		return nothingWritten(ctx, err)
	}
	if c.Replace {
		return c.replace(ctx, client, checker, k.Stderr)
	}
	if err := c.check(ctx, checker, k.Stderr); err != nil || c.DryRun {
		return err
	}
	return send(ctx, client, checker.board, rows, k.Stderr)
}

func (c *ImportCommand) replace(ctx context.Context, client *apiclient.Client, checker *checker, stderr io.Writer) error {
	before, err := newSpool[standing]()
	if err != nil {
		return err
	}
	defer before.close()
	r := replacer{client: client, board: checker.board, before: before, listed: checker.players, stderr: stderr}
	if err := r.remember(ctx); err != nil {
		return nothingWritten(ctx, err)
	}
	if err := c.check(ctx, checker, stderr); err != nil {
		return err
	}
	if c.DryRun {
		return r.preview()
	}
	return r.run(ctx, checker.rows)
}

func (c *ImportCommand) check(ctx context.Context, checker *checker, stderr io.Writer) (err error) {
	if c.File != "" {
		err = c.readFile(ctx, checker, stderr)
	} else {
		err = c.readSet(ctx, checker, stderr)
	}
	if err == nil {
		err = checker.finish(ctx, stderr, c.Strict)
	}
	if err != nil || ctx.Err() != nil {
		return nothingWritten(ctx, err)
	}
	if c.DryRun {
		_, _ = fmt.Fprintf(stderr, "Checked %s against %s; nothing was written.\n", scorefile.Rows(checker.rows.count), c.Board)
	}
	return nil
}

func nothingWritten(ctx context.Context, cause error) error {
	return fmt.Errorf("%w; nothing was written", interruptedOr(ctx, cause))
}

func interruptedOr(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return err
}
