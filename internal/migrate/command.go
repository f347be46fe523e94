// Package migrate converts a plain sorted set to the COMPOSITE encoding, in place.
package migrate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/tiebreak/tiebreak/internal/sortedset"
)

// Command is `tiebreak migrate`.
type Command struct {
	Set    sortedset.Flags `embed:""`
	DryRun bool            `help:"Check the set, and write nothing."`
}

// Help is the long help text.
func (*Command) Help() string {
	return `Stop the programs that write plain scores first. The order stays, and the original is kept under another name.

Example:

  tiebreak migrate --redis-url redis://127.0.0.1:6379 --key arcade:scores --dry-run`
}

// The store's keys, under any prefix. Its indexes hold zeros, so they would pass for plain sets.
var storeKey = regexp.MustCompile(`:\{#boards\}:names:|:\{[^}]+\}:\d{16}:`)

// Run migrates the set.
func (c *Command) Run(ctx context.Context, k *kong.Context) error {
	if storeKey.MatchString(c.Set.Key) {
		return fmt.Errorf("%q is one of Tiebreak's own keys: copy a board with `tiebreak export` and `tiebreak import`", c.Set.Key)
	}
	err := sortedset.Watch(ctx, c.Set, func(set *sortedset.Watched) error {
		return c.migrate(ctx, set, k.Stdout, k.Stderr)
	})
	switch {
	case err == nil, errors.Is(err, errSwapUnsure):
		return err
	case ctx.Err() != nil:
		return errors.New("interrupted; nothing was changed")
	}
	return fmt.Errorf("%w; nothing was changed", err)
}

func (c *Command) migrate(ctx context.Context, set *sortedset.Watched, stdout, stderr io.Writer) error {
	found, err := takeSurvey(ctx, set.Set, stderr)
	if err != nil {
		return err
	}
	if err := found.obstacle(set.Key); err != nil {
		return err
	}
	switch {
	case found.plain.count == 0:
		_, _ = fmt.Fprintf(stdout, "%q is already COMPOSITE; nothing was changed.\n", set.Key)
		if found.future.count > 0 {
			_, _ = fmt.Fprintf(stderr, "Warning: newcomers will pass the members with future times: %s. "+
				"`tiebreak import --format composite` copies the set with those times moved into the past.\n", &found.future)
		}
	case c.DryRun:
		_, _ = fmt.Fprintf(stdout, "All %d members of %q can be converted; nothing was changed.\n", set.Size, set.Key)
	default:
		if err := checkServable(ctx, set.Client); err != nil {
			return err
		}
		backup, err := convert(ctx, set, stderr)
		if err != nil {
			return err
		}
		_, _ = fmt.Fprintf(stdout, converted, set.Size, quote(set.Key), quote(backup), quote(undone(backup)))
	}
	return nil
}

// Going back deletes nothing, and leaves the set in place if the original has gone.
const converted = `Converted %[1]d members of %[2]s to COMPOSITE. The original is now %[3]s.
To go back, type this in redis-cli:

  EVAL "if redis.call('EXISTS', KEYS[2]) == 0 then return {err = 'ERR the original is gone'} end ` +
	`redis.pcall('RENAME', KEYS[1], KEYS[3]) return redis.call('RENAME', KEYS[2], KEYS[1])" 3 %[2]s %[3]s %[4]s
`

// quote writes a key as redis-cli reads it.
func quote(key string) string {
	var quoted strings.Builder
	for _, b := range []byte(key) {
		switch {
		case b == '"', b == '\\':
			quoted.Write([]byte{'\\', b})
		case b < ' ', b == 0x7f:
			fmt.Fprintf(&quoted, `\x%02x`, b)
		default:
			quoted.WriteByte(b)
		}
	}
	return `"` + quoted.String() + `"`
}
