package redistest

import (
	"bytes"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

// Proxy stands between clients and one Redis, and breaks their connections on request. Unlike
// toxiproxy, it can pick a connection or a reply by what the client sent.
type Proxy struct {
	Addr string

	t        testing.TB
	upstream string
	pumps    sync.WaitGroup
	discards chan struct{}

	mu      sync.Mutex
	links   map[*link]struct{}
	traps   []*trap
	stalled bool
	closed  bool
}

// Which picks connections.
type Which int

const (
	All         Which = iota
	Subscribers       // those that have sent SUBSCRIBE
	Commands          // the others
)

// link is one client's connection and its twin to Redis.
type link struct {
	client, redis net.Conn
	subscriber    atomic.Bool
	silent        atomic.Bool
	dropReply     atomic.Pointer[trap]
}

type trap struct {
	text    []byte
	request bool // drop the request itself, rather than its reply
	stall   bool // and then stall the proxy
	sprung  chan struct{}
}

// NewProxy starts a proxy to the Redis at addr.
func NewProxy(t testing.TB, addr string) *Proxy {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	p := &Proxy{Addr: listener.Addr().String(), t: t, upstream: addr, discards: make(chan struct{}, 1), links: map[*link]struct{}{}}
	p.pumps.Go(func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.connect(client)
		}
	})
	t.Cleanup(func() {
		listener.Close()
		p.mu.Lock()
		p.closed = true
		p.mu.Unlock()
		p.Cut(All)
		p.pumps.Wait()
	})
	return p
}

// URL returns the proxy's redis:// URL.
func (p *Proxy) URL() string { return "redis://" + p.Addr }

// Client returns a new client that goes through the proxy, and is closed when the test ends.
func (p *Proxy) Client() *redis.Client {
	return closeWithTest(p.t, redis.NewClient(&redis.Options{Addr: p.Addr, ContextTimeoutEnabled: true}))
}

// DropReply lets the next request that contains text (a player's id, say) reach Redis, and cuts
// its connection in place of the reply. NOSCRIPT, which means that nothing ran, is let through and
// leaves the trap set. The channel is closed once a reply has been dropped.
func (p *Proxy) DropReply(text string) <-chan struct{} {
	return p.set(&trap{text: []byte(text), sprung: make(chan struct{})})
}

// DropRequest cuts the connection of the next request that contains text, before Redis sees it.
// The channel is closed once that has happened.
func (p *Proxy) DropRequest(text string) <-chan struct{} {
	return p.set(&trap{text: []byte(text), request: true, sprung: make(chan struct{})})
}

// StallAfter is DropReply followed at once by Stall: Redis takes the request, and is not heard again.
func (p *Proxy) StallAfter(text string) {
	p.set(&trap{text: []byte(text), stall: true, sprung: make(chan struct{})})
}

// Cut closes the chosen connections, and returns how many. Clients may connect again.
func (p *Proxy) Cut(which Which) int { return p.each(which, (*link).close) }

// Silence leaves the chosen connections open but discards all that either side sends from now on,
// and returns how many. New connections work.
func (p *Proxy) Silence(which Which) int {
	return p.each(which, func(l *link) { l.silent.Store(true) })
}

// Discards gives a signal if a silent connection has discarded anything since the last one.
func (p *Proxy) Discards() <-chan struct{} { return p.discards }

// Stall silences every connection, and each new one until Resume.
func (p *Proxy) Stall() {
	p.mu.Lock()
	p.stalled = true
	p.mu.Unlock()
	p.Silence(All)
}

// Resume lets new connections work again. Those that were silenced stay so.
func (p *Proxy) Resume() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stalled = false
}

func (p *Proxy) each(which Which, act func(*link)) (count int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for l := range p.links {
		if which == All || l.subscriber.Load() == (which == Subscribers) {
			act(l)
			count++
		}
	}
	return count
}

func (p *Proxy) set(t *trap) <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.traps = append(p.traps, t)
	return t.sprung
}

// take removes and returns the first trap that the request matches, if any.
func (p *Proxy) take(request []byte) *trap {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, t := range p.traps {
		if bytes.Contains(request, t.text) {
			p.traps = slices.Delete(p.traps, i, i+1)
			return t
		}
	}
	return nil
}

func (p *Proxy) connect(client net.Conn) {
	upstream, err := net.Dial("tcp", p.upstream)
	if err != nil {
		client.Close()
		return
	}
	l := &link{client: client, redis: upstream}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		l.close()
		return
	}
	l.silent.Store(p.stalled)
	p.links[l] = struct{}{}
	p.pumps.Go(func() { p.pump(l, l.client, l.redis, p.passRequest) })
	p.pumps.Go(func() { p.pump(l, l.redis, l.client, p.passReply) })
}

// pump copies one direction of a link until it breaks or pass says no.
func (p *Proxy) pump(l *link, from, to net.Conn, pass func(*link, []byte) bool) {
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil {
			break
		}
		if l.silent.Load() {
			select {
			case p.discards <- struct{}{}:
			default:
			}
			continue
		}
		if !pass(l, buffer[:n]) {
			break
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			break
		}
	}
	l.close()
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.links, l)
}

func (p *Proxy) passRequest(l *link, request []byte) bool {
	if bytes.Contains(request, []byte("$9\r\nsubscribe\r\n")) {
		l.subscriber.Store(true)
	}
	switch t := p.take(request); {
	case t == nil:
	case t.request:
		close(t.sprung)
		return false
	default:
		if !l.dropReply.CompareAndSwap(nil, t) {
			p.set(t) // A long request's second piece: leave this trap for another.
		}
	}
	return true
}

func (p *Proxy) passReply(l *link, reply []byte) bool {
	switch t := l.dropReply.Swap(nil); {
	case t == nil:
	case bytes.HasPrefix(reply, []byte("-NOSCRIPT")):
		p.set(t)
	default:
		if t.stall {
			p.Stall()
		}
		close(t.sprung)
		return false
	}
	return true
}

func (l *link) close() {
	l.client.Close()
	l.redis.Close()
}
