package embedded

import (
	"maps"
	"slices"

	"github.com/tidwall/redcon"
)

// channels has each channel's subscribers.
type channels map[string]map[*conn]bool

func (cs channels) subscribe(c *conn, names []string) (replies []byte) {
	if len(names) == 0 {
		return redcon.AppendAny(nil, errArguments)
	}
	for _, name := range names {
		if cs[name] == nil {
			cs[name] = make(map[*conn]bool)
		}
		cs[name][c], c.subscribed[name] = true, true
		replies = redcon.AppendAny(replies, []any{"subscribe", name, redcon.SimpleInt(len(c.subscribed))})
	}
	return replies
}

// unsubscribe takes no names for all.
func (cs channels) unsubscribe(c *conn, names []string) (replies []byte) {
	if len(names) == 0 {
		names = slices.Collect(maps.Keys(c.subscribed))
	}
	if len(names) == 0 {
		return redcon.AppendAny(nil, []any{"unsubscribe", nil, redcon.SimpleInt(0)})
	}
	for _, name := range names {
		delete(c.subscribed, name)
		if delete(cs[name], c); len(cs[name]) == 0 {
			delete(cs, name)
		}
		replies = redcon.AppendAny(replies, []any{"unsubscribe", name, redcon.SimpleInt(len(c.subscribed))})
	}
	return replies
}

// messages returns one for each of the channel's subscribers.
func (cs channels) messages(name, payload string) (messages []output) {
	for c := range cs[name] {
		messages = append(messages, output{to: c, bytes: redcon.AppendAny(nil, []any{"message", name, payload})})
	}
	return messages
}
