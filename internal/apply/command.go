// Package apply holds the command that makes boards match a YAML file. It is an ordinary client of the API.
//
// The schema says which settings there are, with their defaults, and which can be updated. The ranking package says
// which values are valid. Only rules.go repeats the server: what it refuses because of a board's state or its family.
package apply

import (
	"context"
	"errors"
	"fmt"

	"github.com/alecthomas/kong"

	"github.com/tiebreak/tiebreak/internal/apiclient"
)

// Command is `tiebreak apply`.
type Command struct {
	File string `arg:"" help:"YAML or JSON with a list of leaderboards; - for standard input."`

	Server apiclient.AdminFlags `embed:""`
	DryRun bool                 `help:"Print what differs, and write nothing."`
}

// Help is the long help text.
func (*Command) Help() string {
	return `Boards are created and updated, never deleted. A setting that is left out means its default.

Example:

  # boards.yaml
  leaderboards:
    - name: arcade
      title: Arcade
    - name: arcade-weekly
      source: arcade
      schedule: {unit: WEEK, keep: 8}

  tiebreak apply boards.yaml --dry-run`
}

// Run checks the whole file against the server and prints what differs, then writes that.
func (c *Command) Run(ctx context.Context, k *kong.Context) error {
	client, err := apiclient.New(apiclient.Flags(c.Server))
	if err != nil {
		return err
	}
	defer client.Close()
	api := server{client}

	steps, err := c.plan(ctx, api)
	for _, step := range steps {
		step.print(k.Stdout)
	}
	switch {
	case ctx.Err() != nil:
		return errors.New("interrupted; nothing was written")
	case err != nil:
		return fmt.Errorf("%w; nothing was written", err)
	case c.DryRun:
		_, _ = fmt.Fprintf(k.Stderr, "Would be: %s; nothing was written.\n", tally(steps))
		return nil
	}
	for i, step := range steps {
		if err := api.write(ctx, step); err != nil {
			if ctx.Err() != nil {
				err = errors.New("interrupted, perhaps after it was written")
			}
			return fmt.Errorf("%w; %s; it is safe to run this again", step.board.blame(err), written(steps[:i]))
		}
	}
	_, _ = fmt.Fprintf(k.Stderr, "Done: %s.\n", tally(steps))
	return nil
}

func (c *Command) plan(ctx context.Context, api server) ([]*step, error) {
	boards, err := readFile(c.File)
	if err != nil {
		return nil, err
	}
	viewer, err := api.checkAdmin(ctx)
	if err != nil {
		return nil, err
	}
	existing, err := api.read(ctx, boards)
	if err != nil {
		return nil, err
	}
	if err := checkPrefix(viewer, boards, existing); err != nil {
		return nil, err
	}
	return plan(boards, existing)
}
