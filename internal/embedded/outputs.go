package embedded

import (
	"slices"
	"time"

	"github.com/tidwall/redcon"
)

// output is a reply or a message.
type output struct {
	to      *conn
	bytes   []byte
	isReply bool
	// writes is how many commands had written when it was made.
	writes uint64
	heldAt time.Time
}

// hungAfter is how long a sync may take before commands are turned away. Their callers have given up by then.
const hungAfter = 5 * time.Second

// outputs holds each back, in order, until the writes before it are saved.
type outputs struct {
	writes, saved uint64
	held          []output
}

func (o *outputs) send(out output) {
	if out.writes = o.writes; out.writes == o.saved {
		out.to.receive(out.bytes)
	} else {
		out.heldAt = time.Now()
		o.held = append(o.held, out)
	}
}

// turnAway answers a client if the disk hangs, as what its command changed and replied would only pile up.
func (o *outputs) turnAway(c *conn) bool {
	if len(o.held) == 0 || time.Since(o.held[0].heldAt) < hungAfter {
		return false
	}
	if slices.ContainsFunc(o.held, func(out output) bool { return out.to == c }) {
		c.cutOff() // an answer would overtake an earlier one
	} else {
		c.receive(redcon.AppendError(nil, "TRYAGAIN the embedded store's disk does not answer"))
	}
	return true
}

// release sends what waited for no more than that many writes.
func (o *outputs) release(saved uint64) {
	sent := 0
	for ; sent < len(o.held) && o.held[sent].writes <= saved; sent++ {
		o.held[sent].to.receive(o.held[sent].bytes)
	}
	o.saved, o.held = saved, slices.Delete(o.held, 0, sent)
}

var tryAgain = redcon.AppendError(nil, "TRYAGAIN the embedded store has undone what it could not save")

// cancel drops all that waits, as the unsaved writes have been undone. If they may be on disk
// all the same, a refusal could be untrue, so their callers lose the connection instead.
func (o *outputs) cancel(mayBeSaved bool) {
	for _, out := range o.held {
		switch {
		case out.isReply && mayBeSaved:
			out.to.cutOff()
		case out.isReply:
			out.to.receive(tryAgain)
		}
	}
	o.saved, o.held = o.writes, nil
}
