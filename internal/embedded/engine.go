package embedded

import (
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/redcon"

	"github.com/tiebreak/tiebreak/internal/embedded/keyspace"
	"github.com/tiebreak/tiebreak/internal/embedded/script"
)

// engine runs one command or script at a time.
type engine struct {
	mu       sync.Mutex
	keys     *keyspace.Keyspace
	scripts  *script.Runner
	channels channels
	// messages is what the running command has published.
	messages []output
	outputs  outputs
	// changed wakes the saver.
	changed chan struct{}
}

var errArguments = errors.New("ERR wrong number of arguments")

func newEngine(keys *keyspace.Keyspace) *engine {
	e := &engine{keys: keys, channels: make(channels), changed: make(chan struct{}, 1)}
	e.scripts = script.New(e.do)
	return e
}

// serve runs a client's command. The reply follows once all that the command wrote, or may have read, is saved.
func (e *engine) serve(from *conn, words []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.outputs.turnAway(from) {
		return
	}
	e.keys.SetTime(time.Now())
	start := e.keys.Mark()
	reply := e.answer(from, words)
	if e.keys.Mark() != start {
		e.outputs.writes++
		select {
		case e.changed <- struct{}{}:
		default:
		}
	}
	for _, message := range e.messages {
		e.outputs.send(message)
	}
	e.messages = nil
	e.outputs.send(output{to: from, bytes: reply, isReply: true})
}

func (e *engine) answer(from *conn, words []string) []byte {
	switch name := strings.ToUpper(words[0]); {
	case name == "EVAL" || name == "EVALSHA":
		return redcon.AppendAny(nil, e.eval(name == "EVAL", words[1:]))
	case name == "SUBSCRIBE":
		return e.channels.subscribe(from, words[1:])
	case name == "UNSUBSCRIBE":
		return e.channels.unsubscribe(from, words[1:])
	case name == "PING" && len(from.subscribed) > 0:
		return redcon.AppendAny(nil, []any{"pong", ""})
	default:
		return redcon.AppendAny(nil, e.do(words))
	}
}

// do runs a command that a script may send too.
func (e *engine) do(words []string) any {
	if !strings.EqualFold(words[0], "PUBLISH") {
		return e.keys.Do(words)
	}
	if len(words) != 3 {
		return errArguments
	}
	messages := e.channels.messages(words[1], words[2])
	e.messages = append(e.messages, messages...)
	return redcon.SimpleInt(len(messages))
}

// eval undoes a script that fails halfway, which Redis does not.
func (e *engine) eval(isSource bool, args []string) (reply any) {
	if len(args) < 2 {
		return errArguments
	}
	sha, start := args[0], e.keys.Mark()
	var err error
	if isSource {
		sha, err = e.scripts.Load(args[0])
	}
	if err == nil {
		reply, err = e.scripts.Run(sha, args[1:])
	}
	if err != nil {
		e.keys.UndoTo(start)
		e.messages = nil
		return err
	}
	return reply
}

func (e *engine) hangUp(c *conn) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.channels.unsubscribe(c, nil)
}

func (e *engine) writeError() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.keys.WriteError
}
