package copying

import (
	"context"
	"fmt"
	"hash/maphash"
	"slices"
)

// digests maps keys to a hash of their content, which depends neither on its order nor on the size of its pages.
type digests map[string]uint64

var digestSeed = maphash.MakeSeed()

func (d digests) add(pages ...page) {
	for _, p := range pages {
		sum := d[p.key]
		for _, value := range p.values {
			sum += maphash.Comparable(digestSeed, [2]string{value[0], value[len(value)-1]})
		}
		d[p.key] = sum
	}
}

// verify fails if the source's boards are not what was copied. Their versions alone would miss a run,
// a claim, a delivered event, a sweep and another program's write to an attached set.
func (c *Copy) verify(ctx context.Context, copied digests) error {
	if err := c.compareSurveys(ctx); err != nil { // spares a busy source the second reading
		return err
	}
	now := digests{}
	digest := func(names []string) error {
		names = slices.DeleteFunc(names, func(name string) bool {
			_, isRepeated := now[name]
			return isRepeated || c.before.roleOf(name) != compared
		})
		return c.source.read(ctx, names, func(pages []page) error {
			c.report(pages)
			now.add(pages...)
			return nil
		})
	}
	if err := c.source.scan(ctx, digest); err != nil {
		return err
	}
	if err := digest(c.before.attachedKeys()); err != nil {
		return err
	}
	if err := c.compareSurveys(ctx); err != nil {
		return err
	}
	return c.compare(copied, now)
}

func (c *Copy) compareSurveys(ctx context.Context) error {
	after, err := c.source.survey(ctx)
	if err != nil {
		return err
	}
	if name, differs := difference(c.before.boards, after.boards); differs {
		return changed("the set of leaderboards changed during the copy, as %q was created or deleted", name)
	}
	then, now := digests{}, digests{}
	then.add(c.before.states...)
	now.add(after.states...)
	return c.compare(then, now)
}

func (c *Copy) compare(then, now digests) error {
	key, differs := difference(then, now)
	if !differs {
		return nil
	}
	if board := c.before.boardOf(key); board != "" {
		return changed("the leaderboard %q changed during the copy", board)
	}
	return changed("the key %q changed during the copy", key)
}

func changed(format, name string) error {
	return fmt.Errorf("%s; stop what writes to the source", fmt.Sprintf(format, name))
}

// difference returns a key that the maps do not agree on. No value is zero.
func difference[V comparable](a, b map[string]V) (key string, differs bool) {
	for _, either := range []map[string]V{a, b} {
		for key := range either {
			if a[key] != b[key] {
				return key, true
			}
		}
	}
	return "", false
}
