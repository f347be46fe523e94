package main

import (
	"bufio"
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func tiebreakBody(rows ...row) string {
	var nodes []string
	for _, r := range rows {
		nodes = append(nodes, fmt.Sprintf(`{"playerId":%q,"rank":%d,"score":%d}`, playerID(r.player), r.rank, r.score))
	}
	return `{"data":{"leaderboard":{"entries":{"nodes":[` + strings.Join(nodes, ",") + `]}}}}`
}

func podiumBody(rows ...row) string {
	var members []string
	for _, r := range rows {
		members = append(members, fmt.Sprintf(`{"publicID":%q, "score":%d, "rank":%d, "metadata":{}}`, playerID(r.player), r.score, r.rank))
	}
	return `{"success":true, "members":[` + strings.Join(members, ", ") + `]}`
}

func TestCheckAcceptsOnlyRightRows(t *testing.T) {
	topTwo, twoAround, write := request{rows: 2}, request{inputs: 1, rows: 2}, request{inputs: 1, rows: 1, writes: true}
	screen := request{inputs: 1, top: 2, rows: 3}
	sent := []row{{player: 7, score: 50}}
	for name, c := range map[string]struct {
		request request
		rows    []row
		fault   string
	}{
		"top":                   {topTwo, []row{{3, 1, 90}, {7, 2, 90}}, ""},
		"around":                {twoAround, []row{{3, 40, 60}, {7, 41, 0}}, ""},
		"write":                 {write, []row{{7, 41, 50}}, ""},
		"write to two tables":   {request{inputs: 1, rows: 2, writes: true}, []row{{7, 41, 50}, {7, 3, 50}}, ""},
		"one table left behind": {request{inputs: 1, rows: 2, writes: true}, []row{{7, 41, 50}, {7, 3, 49}}, "row 2 is not"},
		"screen":                {screen, []row{{3, 1, 90}, {4, 2, 90}, {7, 41, 0}}, ""},
		"screen without a top":  {screen, []row{{3, 2, 90}, {4, 3, 90}, {7, 41, 0}}, "first rank 2"},
		"another's screen":      {screen, []row{{7, 1, 90}, {4, 2, 90}, {8, 41, 0}}, "no row for p0000007"},
		"no rows":               {topTwo, nil, "0 rows instead of 2"},
		"too many rows":         {topTwo, []row{{3, 1, 9}, {7, 2, 8}, {4, 3, 7}}, "3 rows instead of 2"},
		"not from the top":      {topTwo, []row{{3, 2, 90}, {7, 3, 80}}, "first rank 2"},
		"ranks from zero":       {twoAround, []row{{3, 0, 90}, {7, 1, 80}}, "first rank 0"},
		"gap in the ranks":      {topTwo, []row{{3, 1, 90}, {7, 3, 80}}, "does not follow"},
		"rising scores":         {topTwo, []row{{3, 1, 80}, {7, 2, 90}}, "does not follow"},
		"one player twice":      {topTwo, []row{{3, 1, 90}, {3, 2, 80}}, "does not follow"},
		"around someone else":   {twoAround, []row{{3, 40, 60}, {8, 41, 50}}, "no row for p0000007"},
		"wrote someone else":    {write, []row{{8, 41, 50}}, "is not p0000007"},
		"wrote another score":   {write, []row{{7, 41, 51}}, "with score 50"},
		"wrote without a rank":  {write, []row{{7, 0, 50}}, "and a rank"},
	} {
		for _, body := range []string{tiebreakBody(c.rows...), podiumBody(c.rows...)} {
			err := new(checker).check([]byte(body), c.request, sent[:c.request.inputs])
			if c.fault == "" {
				assert.NoError(t, err, name)
			} else {
				assert.ErrorContains(t, err, c.fault, name)
			}
		}
	}
}

func TestCheckRejectsErrorsAfterARightAnswer(t *testing.T) {
	var c checker
	right := tiebreakBody(row{3, 1, 90})
	require.NoError(t, c.check([]byte(right), request{rows: 1}, nil))
	for _, wrong := range []string{`{"errors":[{"message":"busy"}],` + right[1:], "", right[:len(right)-8]} {
		for range 2 {
			assert.Error(t, c.check([]byte(wrong), request{rows: 1}, nil), wrong)
		}
	}
}

func TestCheckWantsEachRowsOwnName(t *testing.T) {
	check := func(first, second string) error {
		body := fmt.Sprintf(`[{"playerId":"p3","rank":1,"score":9,"player":{"name":%s}},{"playerId":"p7","rank":2,"score":8,"player":{"name":%s}}]`, first, second)
		return new(checker).check([]byte(body), request{rows: 2, hasNames: true}, nil)
	}
	three, seven := strconv.Quote(nameOf(3)), strconv.Quote(nameOf(7))
	assert.NoError(t, check(three, seven))
	for _, wrong := range [][2]string{{seven, three}, {"null", seven}, {three, "null"}} {
		assert.ErrorContains(t, check(wrong[0], wrong[1]), "without its player's name", wrong)
	}
}

func TestBareRepliesMustBeIntegers(t *testing.T) {
	replies := func(s string) error { return checkIntegers(bufio.NewReader(strings.NewReader(s)), 2) }
	assert.NoError(t, replies(":0\r\n:41\r\n"))
	assert.Error(t, replies(":0\r\n$-1\r\n"))
	assert.Error(t, replies("-OOM\r\n:41\r\n"))
}

func TestLoadEndsAtTheFirstWrongAnswer(t *testing.T) {
	right := tiebreakBody(row{3, 1, 90})
	for fault, answer := range map[string]http.HandlerFunc{
		"HTTP status 503": func(w http.ResponseWriter, _ *http.Request) { http.Error(w, right, http.StatusServiceUnavailable) },
		"first rank 2":    func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, tiebreakBody(row{3, 2, 90})) },
	} {
		answered := 0
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if answered++; answered > 2 {
				answer(w, r)
				return
			}
			fmt.Fprint(w, right+strings.Repeat(" ", answered/2*5000)) // the second is long enough to come in chunks
		}))
		s := &system{players: 100, server: process{addr: server.Listener.Addr().String()}}
		_, _, err := load{system: s, request: top(1).tiebreak, connections: 1, duration: time.Minute}.run(t.Context())
		server.Close()
		assert.ErrorContains(t, err, fault)
		assert.Equal(t, 3, answered)
	}
}

func TestSocketsRejectStaleAndForeignValues(t *testing.T) {
	w := &watcher{player: 7}
	receive := w.subscription().receive
	require.NoError(t, receive([]byte(tiebreakBody(row{7, 41, 50}))))
	assert.NoError(t, checkWatchers([]*watcher{w}, map[int]row{7: {7, 41, 50}}))
	assert.Error(t, checkWatchers([]*watcher{w}, map[int]row{7: {7, 42, 50}}))
	assert.Error(t, receive([]byte(tiebreakBody(row{8, 41, 50}))))

	ledBy := func(score int) []byte {
		rows := []row{{0, 1, score}}
		for player := 1; player < 10; player++ {
			rows = append(rows, row{player, player + 1, 5})
		}
		return []byte(tiebreakBody(rows...))
	}
	var a audience
	a.score.Store(100)
	receive = a.subscription(topTen).receive
	assert.Error(t, receive(ledBy(99)), "stale")
	assert.NoError(t, receive(ledBy(100)))
	assert.Error(t, receive(ledBy(100)), "repeated")
	assert.ErrorContains(t, a.subscription(view{leader: 10}).receive(ledBy(100)), "leads instead of")
}

func TestRatioIsTheMedianOfRoundsThatAlternate(t *testing.T) {
	var order string
	scripted := func(name string, rates ...float64) side {
		return side{name, func() (sample, error) {
			order += name
			return sample{{"rate", rates[strings.Count(order, name)-1]}}, nil
		}}
	}
	b := bench{options: options{Rounds: 3}, out: new(bytes.Buffer)}
	ratio, err := b.compare("", scripted("a", 10, 40, 90), scripted("b", 5, 5, 30))
	require.NoError(t, err)
	assert.InDelta(t, 3, ratio, 0, "the ratio of the medians would be 8")
	assert.Equal(t, "abbaab", order)
}
