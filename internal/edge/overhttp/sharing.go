package overhttp

import (
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"go.opentelemetry.io/otel/trace"

	"github.com/tiebreak/tiebreak/internal/auth"
)

const (
	maxSharedBytes = 8 << 10
	// maxTurnWait keeps a slow execution from doubling the wait of those behind it.
	maxTurnWait = 50 * time.Millisecond
)

// sharing lets identical queries share one execution. While one runs, those that arrive gather for the
// next. None joins an execution that has started, so each sees every write acknowledged before it came.
type sharing struct {
	mu    sync.Mutex
	lines map[sameRequest]*line
}

// sameRequest holds all that an answer can depend on, unless the execution asks which player is calling.
type sameRequest struct {
	kind   auth.Caller
	method string
	text   string
}

// line exists while a query runs, so only queries are ever shared.
type line struct {
	key     sameRequest
	running int
	next    *turn
	// isPersonal is set once the query has proved to be each player's own. No more then gather for it.
	isPersonal bool
}

// turn is one execution, and all who wait for it.
type turn struct {
	line  *line
	ready chan struct{}
	done  chan struct{}
	// These are set before done is closed. Without a response, each caller tries for itself.
	op       *graphql.OperationContext
	response *graphql.Response
	span     trace.Span
}

// await returns nil if no identical query is running. Otherwise it returns the next turn: to
// its first caller when that should run it and call finish, and to the others once it is done.
func (s *sharing) await(caller auth.Caller, method string, text []byte) (t *turn, leads bool) {
	if len(text) > maxSharedBytes {
		return nil, false
	}
	s.mu.Lock()
	l := s.lines[sameRequest{caller.Kind(), method, string(text)}]
	if l != nil && !l.isPersonal {
		if leads = l.next == nil; leads {
			l.next = &turn{line: l, ready: make(chan struct{}, 1), done: make(chan struct{})}
		}
		t = l.next
	}
	s.mu.Unlock()

	switch {
	case leads:
		select {
		case <-t.ready:
		case <-time.After(maxTurnWait):
		}
		s.mu.Lock()
		l.next, l.running = nil, l.running+1
		s.mu.Unlock()
	case t != nil:
		<-t.done
	}
	return t, leads
}

func (s *sharing) finish(t *turn) {
	s.leave(t.line)
	close(t.done)
}

// enter notes that a query is running which waited for no turn. Call leave with the result, which may be nil.
func (s *sharing) enter(caller auth.Caller, method string, text []byte) *line {
	if len(text) > maxSharedBytes {
		return nil
	}
	key := sameRequest{caller.Kind(), method, string(text)}
	s.mu.Lock()
	defer s.mu.Unlock()
	l := s.lines[key]
	if l == nil {
		if s.lines == nil {
			s.lines = make(map[sameRequest]*line)
		}
		l = &line{key: key}
		s.lines[key] = l
	}
	l.running++
	return l
}

func (s *sharing) markPersonal(l *line) {
	if l != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		l.isPersonal = true
	}
}

func (s *sharing) leave(l *line) {
	if l == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch l.running--; {
	case l.running > 0:
	case l.next == nil:
		delete(s.lines, l.key)
	default:
		select {
		case l.next.ready <- struct{}{}:
		default:
		}
	}
}
