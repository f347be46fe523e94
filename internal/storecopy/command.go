// Package storecopy is the command that copies a whole store, each side a data folder or a Redis.
package storecopy

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/alecthomas/kong"

	"github.com/tiebreak/tiebreak/internal/progress"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// Command is `tiebreak copy`.
type Command struct {
	From      string `required:"" placeholder:"FOLDER|URL" help:"The store to copy: a data folder, or a Redis URL."`
	To        string `required:"" placeholder:"FOLDER|URL" help:"Where to put it. It must hold no leaderboards."`
	KeyPrefix string `default:"tiebreak" help:"The store's prefix, on both sides."`
}

// Help is the long help text.
func (*Command) Help() string {
	return `Stop what writes to the source first: the copy fails if a leaderboard changes meanwhile.
A target whose copy did not finish is not served. Run the command again to complete it.

Examples:

  tiebreak copy --from tiebreak-data --to redis://127.0.0.1:6379
  tiebreak copy --from redis://127.0.0.1:6379 --to backup`
}

// Run copies the store.
func (c *Command) Run(ctx context.Context, k *kong.Context) error {
	boards, keys, err := c.copy(ctx, k.Stderr)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(k.Stdout, "Copied %s and %s.\n", counted(boards, "board"), counted(keys, "key"))
	return err
}

// copy returns once both sides are closed, as a folder's last write can fail then.
func (c *Command) copy(ctx context.Context, stderr io.Writer) (boards, keys int, err error) {
	from, to := place(c.From), place(c.To)
	if err := checkPlaces(from, to); err != nil {
		return 0, 0, err
	}
	source, closeSource, err := from.open(ctx, stderr)
	if err != nil {
		return 0, 0, fmt.Errorf("--from: %w", err)
	}
	defer func() { _ = closeSource() }() // the copy is whole whatever this says
	target, closeTarget, err := to.open(ctx, stderr)
	if err != nil {
		return 0, 0, fmt.Errorf("--to: %w", err)
	}
	defer func() { err = errors.Join(err, closeTarget()) }()
	bar := progress.Start(stderr, "Copying", 0)
	defer bar.Stop()
	return store.Copy(ctx, source, target, c.KeyPrefix, bar.Add)
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
