package edge_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

// eachPiped runs test for each transport on a clock of its own, where waiting takes no time.
func eachPiped(t *testing.T, transports []servertest.Transport, test func(*testing.T, *pipedServer, servertest.Transport)) {
	t.Parallel()
	each(t, transports, func(t *testing.T, transport servertest.Transport) {
		synctest.Test(t, func(t *testing.T) {
			t.Cleanup(func() { time.Sleep(time.Minute) }) // for the timers of closing connections
			test(t, startPiped(t), transport)
		})
	})
}

func TestAnIdleStreamStaysOpenAndIsNeverSilentForLong(t *testing.T) {
	eachPiped(t, servertest.Streaming, func(t *testing.T, s *pipedServer, transport servertest.Transport) {
		p := s.subscribe(transport, time.Hour)
		time.Sleep(59 * time.Minute)
		s.news <- "at last"
		all := p.untilEnd()
		assert.Contains(t, all, `{"news":"at last"}`)
		assert.Less(t, p.longestSilence, 30*time.Second, "clients and proxies would give up")
		if transport == servertest.LegacyWS {
			assert.Contains(t, all, `{"type":"ka"}`+"\n"+`{"type":"ka"}`, "its clients do not see pings")
		}
	})
}

func TestAStreamEndsWhenItsTokenExpires(t *testing.T) {
	eachPiped(t, servertest.Streaming, func(t *testing.T, s *pipedServer, transport servertest.Transport) {
		const lifetime = 100 * time.Second
		start, p := time.Now(), s.subscribe(transport, lifetime)
		assert.NotContains(t, p.untilEnd(), "complete", "that would stop the client from coming back with a new token")
		assert.Equal(t, lifetime, time.Since(start))
		if transport != servertest.SSE {
			assert.Equal(t, 4403, p.closeCode)
		}
	})
}

func TestASocketThatDoesNotInitialiseIsClosed(t *testing.T) {
	eachPiped(t, servertest.Subprotocols, func(t *testing.T, s *pipedServer, subprotocol servertest.Transport) {
		start := time.Now()
		initialised, silent := s.openSocket(subprotocol, nil, `{"type":"connection_init"}`), s.openSocket(subprotocol, nil)
		assert.Empty(t, silent.untilEnd())
		assert.Equal(t, 4408, silent.closeCode)
		assert.Equal(t, 10*time.Second, time.Since(start))

		time.Sleep(time.Minute)
		initialised.Close()
		initialised.untilEnd()
		assert.Zero(t, initialised.closeCode, "it was open until its client left")
	})
}
