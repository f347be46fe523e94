package embedded

import (
	"io"
	"net"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/tiebreak/tiebreak/internal/embedded/keyspace"
)

// mostUnread is how far a client may fall behind before it is cut off, as Redis does to a subscriber.
const mostUnread = 128 << 20

// conn is a client's connection, which exists only in this process. Writing a command runs it. Unlike with
// net.Pipe, the engine never waits for a reader, so a long pipeline cannot deadlock.
type conn struct {
	engine *engine
	// partial is the start of a command, and the writer's.
	partial []byte
	// subscribed is under the engine's lock.
	subscribed map[string]bool

	mu       sync.Mutex
	changed  sync.Cond
	unread   []byte
	deadline time.Time
	isCut    bool
}

func newConn(e *engine) *conn {
	c := &conn{engine: e, subscribed: make(map[string]bool)}
	c.changed.L = &c.mu
	return c
}

func (c *conn) Write(p []byte) (int, error) {
	c.mu.Lock()
	isCut := c.isCut
	c.mu.Unlock()
	if isCut {
		return 0, io.EOF
	}
	// The store's callers batch what comes while a call is under way, so on a busy server this makes fewer and larger calls.
	runtime.Gosched()
	input := append(c.partial, p...)
	for {
		words, rest, err := keyspace.NextCommand(input)
		if len(words) == 0 {
			if c.partial = rest; len(rest) == 0 {
				c.partial = nil
			}
			return len(p), err
		}
		c.engine.serve(c, words)
		input = rest
	}
}

func (c *conn) Read(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.unread) == 0 && !c.deadline.IsZero() {
		defer time.AfterFunc(time.Until(c.deadline), func() { c.update(func() {}) }).Stop()
	}
	for len(c.unread) == 0 && !c.isCut {
		if !c.deadline.IsZero() && !time.Now().Before(c.deadline) {
			return 0, os.ErrDeadlineExceeded
		}
		c.changed.Wait()
	}
	if len(c.unread) == 0 {
		return 0, io.EOF
	}
	n := copy(p, c.unread)
	if c.unread = c.unread[n:]; len(c.unread) == 0 {
		c.unread = nil // so that an idle connection keeps no memory
	}
	return n, nil
}

func (c *conn) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	c.changed.Broadcast()
}

func (c *conn) receive(output []byte) {
	c.update(func() {
		if c.isCut = c.isCut || len(c.unread) > mostUnread; !c.isCut {
			c.unread = append(c.unread, output...)
		}
	})
}

func (c *conn) cutOff() { c.update(func() { c.isCut = true }) }

func (c *conn) Close() error {
	c.cutOff()
	c.engine.hangUp(c)
	return nil
}

// SetReadDeadline holds for later reads, which is how go-redis uses it.
func (c *conn) SetReadDeadline(t time.Time) error {
	c.update(func() { c.deadline = t })
	return nil
}

func (c *conn) SetDeadline(t time.Time) error  { return c.SetReadDeadline(t) }
func (*conn) SetWriteDeadline(time.Time) error { return nil }
func (*conn) LocalAddr() net.Addr              { return &net.UnixAddr{Name: "embedded"} }
func (c *conn) RemoteAddr() net.Addr           { return c.LocalAddr() }
