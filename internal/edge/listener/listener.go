// Package listener bounds the number of TCP connections, and lets a handler send a large response in one write.
package listener

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"sync/atomic"

	"github.com/tiebreak/tiebreak/internal/edge/wire"
)

const (
	// net/http buffers 4 KiB of headers and body, and splits anything longer into two writes.
	fitsOneWrite = 3584
	// Past maxCopied, a copy costs more than the writes that it saves.
	maxCopied = 128 << 10
)

// Limit returns a listener that hangs up on new connections while limit of them are open.
func Limit(inner *net.TCPListener, limit int) net.Listener {
	return &limited{TCPListener: inner, limit: int64(limit)}
}

type limited struct {
	*net.TCPListener
	limit int64
	open  atomic.Int64
}

func (l *limited) Accept() (net.Conn, error) {
	for {
		accepted, err := l.AcceptTCP()
		if err != nil {
			return nil, err
		}
		if l.open.Load() < l.limit {
			l.open.Add(1)
			return &conn{TCPConn: accepted, listener: l}, nil
		}
		_ = accepted.Close()
	}
}

// conn embeds the concrete type so that writev and half-closing still work.
type conn struct {
	*net.TCPConn
	listener *limited
	closed   atomic.Bool
	// held collects writes while SendBody runs. Only the handler's goroutine writes then.
	held *bytes.Buffer
	// spare calls off CloseUnused for this connection.
	spare func() bool
}

func (c *conn) Write(p []byte) (int, error) {
	if c.held != nil {
		return c.held.Write(p)
	}
	return c.TCPConn.Write(p)
}

func (c *conn) Close() error {
	if !c.closed.Swap(true) {
		c.listener.open.Add(-1)
	}
	return c.TCPConn.Close()
}

// CloseUnused returns an http.Server.ConnState hook that, when ctx ends, closes the connections that have
// not yet sent a request. Browsers open such ones ahead of need, and Shutdown would wait 5 s for them.
func CloseUnused(ctx context.Context) func(net.Conn, http.ConnState) {
	return func(accepted net.Conn, state http.ConnState) {
		c := accepted.(*conn)
		if state == http.StateNew {
			c.spare = context.AfterFunc(ctx, func() { _ = c.Close() })
		} else if c.spare != nil {
			c.spare()
			c.spare = nil
		}
	}
}

type connKey struct{}

// ConnContext is the http.Server hook that SendBody relies on.
func ConnContext(ctx context.Context, c net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, c)
}

// SendBody writes a response whose Content-Length is set: headers and body in one system call, unless it is large.
// The body is data inside its envelope. A failure means that the client has left, and so is not reported.
func SendBody(ctx context.Context, w http.ResponseWriter, before string, data []byte, after string) {
	write := func() {
		_, _ = io.WriteString(w, before)
		_, _ = w.Write(data)
		_, _ = io.WriteString(w, after)
	}
	var c *conn
	if size := len(before) + len(data); size > fitsOneWrite && size <= maxCopied {
		c, _ = ctx.Value(connKey{}).(*conn)
	}
	if c == nil {
		write()
		return
	}
	whole := wire.GetBuffer()
	defer wire.PutBuffer(whole)
	c.held = whole
	write()
	_ = http.NewResponseController(w).Flush()
	c.held = nil
	if _, err := c.Write(whole.Bytes()); err != nil {
		// net/http believes the response sent, and would use the connection again.
		_ = c.Close()
	}
}
