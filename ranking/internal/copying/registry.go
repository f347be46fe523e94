package copying

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// The registry's own fields; docs/storage.md says what each holds.
const (
	formatField   = "#format"
	clockField    = "#clock"
	leaseField    = "#copy"
	attachedField = "#attached"
)

// registry is that hash: each board's location, and its own fields.
type registry struct{ boards, own map[string]string }

func (s side) readRegistry(ctx context.Context) (registry, error) {
	r := registry{boards: map[string]string{}, own: map[string]string{}}
	return r, s.read(ctx, []string{string(s.space.Registry())}, func(pages []page) error {
		for _, p := range pages {
			for name, value := range withFields(nil, p) {
				if strings.HasPrefix(name, "#") {
					r.own[name] = value
				} else {
					r.boards[name] = value
				}
			}
		}
		return nil
	})
}

// withFields adds a page of a hash to those before it.
func withFields(hash map[string]string, p page) map[string]string {
	if hash == nil {
		hash = map[string]string{}
	}
	for _, field := range p.values {
		hash[field[0]] = field[len(field)-1]
	}
	return hash
}

func (r registry) isUnfinished() bool { return r.own[formatField] == keys.UnfinishedCopy }

func (r registry) clock() int64 {
	micros, _ := strconv.ParseInt(r.own[clockField], 10, 64) // absent is 0
	return micros
}

// publish gives the target the source's registry, and so takes the mark off.
func (c *Copy) publish(ctx context.Context, formerClock int64) error {
	for boards := range slices.Chunk(fieldsOf(c.before.boards), keysPerStep) {
		if err := c.lease.edit(ctx, boards, nil); err != nil {
			return err
		}
	}
	own := maps.Clone(c.before.own)
	delete(own, leaseField)
	own[formatField] = cmp.Or(own[formatField], strconv.Itoa(keys.Format))
	if formerClock > c.before.clock() {
		// A new board must still start above each version that the target's clients have seen.
		own[clockField] = strconv.FormatInt(formerClock, 10)
	}
	c.written++
	return c.lease.edit(ctx, fieldsOf(own), []string{attachedField})
}

func fieldsOf(hash map[string]string) (fields []scripts.Field) {
	for name, value := range hash {
		fields = append(fields, scripts.Field{Name: name, Value: value})
	}
	return fields
}
