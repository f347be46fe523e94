package faults

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

const tableSize = 10

type change struct {
	Kind     string
	PlayerID string
	Entry    row
}

// view is what a client knows of a board from its three subscriptions alone.
type view struct {
	Scores   map[string]int64 // a copy kept from rankChanged
	Standing row              // the last playerRankChanged
	Table    []row            // the last entriesChanged
}

// viewer is a client that subscribes once, and never reconnects.
type viewer struct {
	server        *server
	board, player string
	path          []string // from the board to the table

	mu      sync.Mutex
	view    view
	changes []change
	heard   map[string]bool // by operation id
	ended   []string        // messages that were not results
}

// watch subscribes to a board in all three ways, and waits for the first message of each.
func (s *server) watch(board, player string) *viewer {
	s.t.Helper()
	return (&viewer{server: s, board: board, player: player}).subscribe("")
}

// watchCountry is watch for one country's table.
func (s *server) watchCountry(board, country, player string) *viewer {
	s.t.Helper()
	v := &viewer{server: s, board: board, player: player, path: []string{segmentTable("country", country)}}
	return v.subscribe(fmt.Sprintf(`, table: {segment: {name: "country", value: %q}}`, country))
}

func (v *viewer) subscribe(tableArgument string) *viewer {
	s, board, player := v.server, v.board, v.player
	s.t.Helper()
	v.heard = map[string]bool{}
	socket := s.Connect(servertest.WS)
	socket.Start("changes", `subscription($board: String!) {
		rankChanged(leaderboard: $board`+tableArgument+`) { kind playerId entry { playerId rank score } } }`, vars{"board": board})
	socket.Start("standing", `subscription($board: String!, $player: ID!) {
		playerRankChanged(leaderboard: $board, playerId: $player`+tableArgument+`) { entry { playerId rank score } } }`,
		vars{"board": board, "player": player})
	socket.Start("table", `subscription($board: String!, $size: Int) {
		entriesChanged(leaderboard: $board, first: $size`+tableArgument+`) { nodes { playerId rank score } } }`,
		vars{"board": board, "size": tableSize})

	require.NoError(s.t, socket.Conn.SetReadDeadline(time.Time{}))
	var reader sync.WaitGroup
	reader.Go(func() {
		for {
			_, message, err := socket.Conn.ReadMessage()
			if err != nil {
				v.locked(func() { v.ended = append(v.ended, err.Error()) })
				return
			}
			v.receive(message)
		}
	})
	s.t.Cleanup(func() {
		socket.Close()
		reader.Wait()
	})
	require.EventuallyWithT(s.t, func(t *assert.CollectT) {
		v.locked(func() { assert.Len(t, v.heard, 3, "%v", v.ended) })
	}, patience, poll)
	return v
}

func (v *viewer) receive(message []byte) {
	var m struct {
		ID, Type string
		Payload  struct {
			Errors []any
			Data   struct {
				RankChanged       *change
				PlayerRankChanged *struct{ Entry row }
				EntriesChanged    *struct{ Nodes []row }
			}
		}
	}
	err := json.Unmarshal(message, &m)
	data := m.Payload.Data
	var fresh []row
	if data.RankChanged != nil && data.RankChanged.Kind == "SYNC" {
		// A closed socket is what ends this reader, and with its server gone there is nothing to wait for.
		retry(func() (code ranking.Code) {
			if fresh, code = v.server.read(v.board, v.path...); code == noAnswer {
				return ""
			}
			return code
		})
	}

	v.mu.Lock()
	defer v.mu.Unlock()
	switch {
	case err != nil || m.Type != "next" || len(m.Payload.Errors) > 0:
		v.ended = append(v.ended, string(message))
		return
	case data.PlayerRankChanged != nil:
		v.view.Standing = data.PlayerRankChanged.Entry
	case data.EntriesChanged != nil:
		v.view.Table = data.EntriesChanged.Nodes
	case data.RankChanged.Kind == "SYNC":
		v.view.Scores = scoresOf(fresh)
	case data.RankChanged.Kind == "MOVED":
		v.view.Scores[data.RankChanged.PlayerID] = data.RankChanged.Entry.Score
	case data.RankChanged.Kind == "REMOVED":
		delete(v.view.Scores, data.RankChanged.PlayerID)
	}
	if data.RankChanged != nil {
		v.changes = append(v.changes, *data.RankChanged)
	}
	v.heard[m.ID] = true
}

func (v *viewer) locked(f func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	f()
}

// requireRight requires that the viewer comes to agree with a fresh query, with no further write.
func (v *viewer) requireRight() {
	v.server.t.Helper()
	rows := v.server.rows(v.board, v.path...)
	want := view{scoresOf(rows), rowOf(rows, v.player), append([]row{}, rows[:min(len(rows), tableSize)]...)}
	require.EventuallyWithT(v.server.t, func(t *assert.CollectT) {
		v.locked(func() {
			got := v.view
			got.Scores = maps.Clone(got.Scores)
			assert.Empty(t, v.ended)
			assert.Equal(t, want, got)
		})
	}, patience, 5*poll, "the viewer of %s", v.board)
}

// events returns all that rankChanged sent after its first message.
func (v *viewer) events() (events []change) {
	v.locked(func() { events = slices.Clone(v.changes[1:]) })
	return events
}

func moved(player string, rank int, score int64) change {
	return change{"MOVED", player, row{player, rank, score}}
}
