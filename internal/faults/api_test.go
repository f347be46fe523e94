package faults

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

type vars = servertest.Vars

// noAnswer stands for a request whose server was down, or died before it replied.
const noAnswer ranking.Code = "NO_ANSWER"

// worthRetrying reports whether a well-behaved client sends the request again.
func worthRetrying(code ranking.Code) bool {
	return code == noAnswer || code == ranking.Unavailable || code == ranking.OutcomeUnknown
}

var httpClient = &http.Client{Timeout: patience, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}

// try runs an operation that may fail, on any goroutine. On success it fills data, unless that is nil.
func (s *server) try(query string, variables vars, data any) ranking.Code {
	body, _ := json.Marshal(vars{"query": query, "variables": variables})
	resp, err := httpClient.Post("http://"+s.addr+"/graphql", "application/json", bytes.NewReader(body))
	if err != nil {
		return noAnswer
	}
	defer resp.Body.Close()
	var answer servertest.Response
	if json.NewDecoder(resp.Body).Decode(&answer) != nil {
		return noAnswer
	}
	if answer.Code() == "" && data != nil && json.Unmarshal(answer.Data, data) != nil {
		return ranking.Internal
	}
	return answer.Code()
}

// create makes a SUM board; settings are further fields of CreateLeaderboardInput.
func (s *server) create(board, settings string) {
	s.t.Helper()
	s.Must(`mutation($board: String!) {
		createLeaderboard(input: {name: $board, aggregation: SUM `+settings+`}) { name } }`, vars{"board": board})
}

type score struct {
	Board  string `json:"leaderboard"`
	Player string `json:"playerId"`
	Value  int64  `json:"score"`
	Key    string `json:"idempotencyKey,omitempty"`

	Segments []segmentValue `json:"segments,omitempty"`
}

type row struct {
	PlayerID string
	Rank     int
	Score    int64
}

type submission struct {
	Entry        row
	PreviousRank int
	Replayed     bool
}

func (s *server) submit(input score) (submission, ranking.Code) {
	var data struct{ SubmitScore submission }
	code := s.try(`mutation($input: SubmitScoreInput!) {
		submitScore(input: $input) { entry { playerId rank score } previousRank replayed } }`, vars{"input": input}, &data)
	return data.SubmitScore, code
}

// add submits a score that must succeed at the first attempt.
func (s *server) add(board, player string, value int64) submission {
	s.t.Helper()
	result, code := s.submit(score{Board: board, Player: player, Value: value})
	require.Empty(s.t, code)
	return result
}

// insist repeats a score, which needs an idempotency key, until it is acknowledged.
func (s *server) insist(input score) (result submission) {
	s.t.Helper()
	require.Empty(s.t, retry(func() (code ranking.Code) {
		result, code = s.submit(input)
		return code
	}))
	return result
}

const rowFields = "playerId rank score"

// readTable returns those fields of a table's entries, best first. The path has the fields that lead there from the board.
func readTable[Entry any](s *server, board, fields string, path ...string) ([]Entry, ranking.Code) {
	type step struct {
		Next    *step
		Entries struct {
			Nodes    []Entry
			PageInfo struct {
				HasNextPage bool
				EndCursor   *string
			}
		}
	}
	selection := `entries(first: 1000, after: $after) { nodes { ` + fields + ` } pageInfo { hasNextPage endCursor } }`
	for _, field := range slices.Backward(path) {
		selection = "next: " + field + " { " + selection + " }"
	}
	query := `query($board: String!, $after: String) { next: leaderboard(name: $board) { ` + selection + ` } }`

	var entries []Entry
	for after := (*string)(nil); ; {
		table := &step{}
		if code := s.try(query, vars{"board": board, "after": after}, table); code != "" {
			return nil, code
		}
		for range len(path) + 1 {
			if table = table.Next; table == nil {
				return nil, ranking.NotFound
			}
		}
		page := table.Entries
		entries, after = append(entries, page.Nodes...), page.PageInfo.EndCursor
		if !page.PageInfo.HasNextPage {
			return entries, ""
		}
	}
}

// tableOf is readTable, waiting for the store if need be.
func tableOf[Entry any](s *server, board, fields string, path ...string) (entries []Entry) {
	s.t.Helper()
	require.Empty(s.t, retry(func() (code ranking.Code) {
		entries, code = readTable[Entry](s, board, fields, path...)
		return code
	}), "%s %s", board, path)
	return entries
}

func (s *server) read(board string, path ...string) ([]row, ranking.Code) {
	return readTable[row](s, board, rowFields, path...)
}

func (s *server) rows(board string, path ...string) []row {
	s.t.Helper()
	return tableOf[row](s, board, rowFields, path...)
}

// ask runs a query, waiting for the store if need be.
func (s *server) ask(query string, data any) {
	s.t.Helper()
	require.Empty(s.t, retry(func() ranking.Code { return s.try(query, nil, data) }), query)
}

// retry repeats a request as a well-behaved client does.
func retry(request func() ranking.Code) ranking.Code {
	for deadline := time.Now().Add(patience); ; time.Sleep(poll) {
		if code := request(); !worthRetrying(code) || time.Now().After(deadline) {
			return code
		}
	}
}

func scoresOf(rows []row) map[string]int64 {
	scores := map[string]int64{}
	for _, r := range rows {
		scores[r.PlayerID] = r.Score
	}
	return scores
}

// rowOf returns the zero row for a player without one.
func rowOf(rows []row, player string) row {
	if i := slices.IndexFunc(rows, func(r row) bool { return r.PlayerID == player }); i >= 0 {
		return rows[i]
	}
	return row{}
}

func await(t *testing.T, what string, signal <-chan struct{}) {
	t.Helper()
	select {
	case <-signal:
	case <-time.After(patience):
		t.Fatal("gave up waiting for " + what)
	}
}
