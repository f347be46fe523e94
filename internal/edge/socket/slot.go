package socket

import (
	"sync/atomic"

	"github.com/gorilla/websocket"

	"github.com/tiebreak/tiebreak/internal/edge/admit"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
)

// lobby holds the sockets that found no slot as anonymous callers. A browser can send its credential only
// in connection_init, so they may yet turn out to have one. The newest push out the oldest: a real client
// needs one round trip, and so gets through however many others stay silent.
type lobby struct {
	arrivals atomic.Uint64
	places   [1000]atomic.Pointer[socket]
}

func (l *lobby) enter(s *socket, refusal *wire.Refusal) {
	oldest := l.places[l.arrivals.Add(1)%uint64(len(l.places))].Swap(s)
	if oldest != nil && !oldest.hasSlot.Load() {
		oldest.turnAway(refusal)
	}
}

// takeSlot makes the socket count for the client that connection_init named, and reports whether they have room.
func (s *socket) takeSlot(client admit.Client) bool {
	if s.hasSlot.Load() && client == s.client {
		return true
	}
	s.releaseSlot()
	if refusal := s.Gate.Streams.Take(client, 1); refusal != nil {
		s.turnAway(refusal)
		return false
	}
	s.client = client
	s.hasSlot.Store(true)
	return true
}

func (s *socket) releaseSlot() {
	if s.hasSlot.Swap(false) {
		s.Gate.Streams.Release(s.client, 1)
	}
}

func (s *socket) turnAway(refusal *wire.Refusal) {
	if !s.stopped() {
		s.refuseConnection(websocket.CloseTryAgainLater, refusal, string(refusal.Code)+": "+refusal.Message)
	}
}
