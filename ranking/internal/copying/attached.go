package copying

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// An attached set is outside the prefix, so the target's registry lists those that a copy has written. No other is ever touched.

// claimed returns that list.
func (r registry) claimed() (names []string) {
	_ = json.Unmarshal([]byte(r.own[attachedField]), &names) // absent is none
	return names
}

// checkAttached refuses a target that has a key of an attached set's name, unless an unfinished copy wrote it.
func (c *Copy) checkAttached(ctx context.Context, claimed []string) error {
	names := slices.DeleteFunc(c.before.attachedKeys(), func(name string) bool { return slices.Contains(claimed, name) })
	taken, err := c.target.existing(ctx, names)
	if len(taken) > 0 {
		return refusal("the target already has the key %q, which is the redisKey of the leaderboard %q; rename or remove it there",
			taken[0], c.before.attached[taken[0]])
	}
	return err
}

// claimAttached lists the sets that are about to be written, and returns them.
func (c *Copy) claimAttached(ctx context.Context) ([]string, error) {
	if err := c.checkAttached(ctx, nil); err != nil { // another program has had time to make one
		return nil, err
	}
	names, err := c.source.existing(ctx, c.before.attachedKeys())
	if len(names) == 0 {
		return nil, err
	}
	list, _ := json.Marshal(names) // strings always encode
	return names, c.lease.edit(ctx, []scripts.Field{{Name: attachedField, Value: string(list)}}, nil)
}
