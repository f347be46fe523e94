package faults

import (
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

// witness remembers every total that one server process showed of the ledger, to a subscriber or to a reader.
type witness struct {
	// stop must be called before shown is read.
	stop        func()
	reads, told atomic.Int64

	mu    sync.Mutex
	shown []row
}

func startWitness(s *server) *witness {
	s.t.Helper()
	w := &witness{}
	socket := s.Connect(servertest.WS)
	socket.Start("changes", `subscription($board: String!) { rankChanged(leaderboard: $board) { entry { playerId score } } }`,
		vars{"board": ledgerBoard})
	socket.Receive().JSON() // the SYNC, after which no change is missed
	socket.Start("table", `subscription($board: String!) { entriesChanged(leaderboard: $board, throttleMs: 0) { nodes { playerId score } } }`,
		vars{"board": ledgerFollower})
	require.NoError(s.t, socket.Conn.SetReadDeadline(time.Time{}))

	var listener sync.WaitGroup
	listener.Go(func() {
		for {
			_, message, err := socket.Conn.ReadMessage()
			if err != nil || !assert.NoError(s.t, w.hear(message)) {
				return
			}
		}
	})
	stopReading := keepDoing(s.t, 1, func(int, int) bool {
		rows, code := s.read(ledgerBoard)
		if code == "" {
			w.see(rows...)
			w.reads.Add(1)
		}
		return code != noAnswer
	})
	w.stop = func() {
		stopReading()
		socket.Close()
		listener.Wait()
	}
	s.t.Cleanup(w.stop)
	return w
}

func (w *witness) hear(message []byte) error {
	var m struct {
		Type    string
		Payload json.RawMessage
	}
	if err := json.Unmarshal(message, &m); err != nil || m.Type != "next" {
		return err
	}
	var payload struct {
		Data struct {
			RankChanged    struct{ Entry *row }
			EntriesChanged struct{ Nodes []row }
		}
	}
	err := json.Unmarshal(m.Payload, &payload)
	w.see(payload.Data.EntriesChanged.Nodes...)
	if moved := payload.Data.RankChanged.Entry; moved != nil {
		w.see(*moved)
		w.told.Add(1)
	}
	return err
}

func (w *witness) see(rows ...row) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.shown = append(w.shown, rows...)
}

// requireNothingGone requires that no total was shown which the store has not reached.
func (l *ledger) requireNothingGone(w *witness, stored map[string]int64) {
	l.t.Helper()
	for _, r := range w.shown {
		require.LessOrEqual(l.t, r.Score, stored[r.PlayerID], "%s was shown with a score that is gone", r.PlayerID)
	}
}

// requireOnlyCountedShown requires that each total that was shown is a sum of its player's first scores that counted.
func (l *ledger) requireOnlyCountedShown(w *witness) {
	l.t.Helper()
	passed := map[row]bool{}
	for _, a := range l.accounts {
		total := int64(0)
		for _, value := range a.counted {
			total += value
			passed[row{PlayerID: a.player, Score: total}] = true
		}
	}
	for _, r := range w.shown {
		require.True(l.t, passed[row{PlayerID: r.PlayerID, Score: r.Score}], "%s was shown with %d, which holds a refused score", r.PlayerID, r.Score)
	}
}
