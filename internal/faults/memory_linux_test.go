package faults

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

func aliases(n int, field string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, "a%d:%s ", i, strings.ReplaceAll(field, "#", strconv.Itoa(i)))
	}
	return all.String()
}

func requestBody(query, variables string) []byte {
	body, _ := json.Marshal(vars{"query": query, "variables": json.RawMessage(variables)})
	return body
}

// fillWithMetadata makes 1,000 boards. "full" has 2,000 entries, each with 4 KiB of metadata and a profile with as much.
func fillWithMetadata(admin *servertest.Client) {
	full := vars{"m": vars{"a": strings.Repeat("x", 4088)}}
	admin.Must(`mutation { createLeaderboard(input: {name: "full"}) { name } }`, nil)
	admin.Must(`mutation {`+aliases(999, `createLeaderboard(input: {name: "z#"}) { name }`)+`}`, nil)
	for part := range 4 {
		admin.Must(`mutation($m: JSON) {`+aliases(500, fmt.Sprintf(`updatePlayer(playerId: "%d-#", metadata: $m) { id }`, part))+`}`, full)
		admin.Must(`mutation($m: JSON) {`+aliases(500,
			fmt.Sprintf(`submitScore(input: {leaderboard: "full", playerId: "%d-#", score: #, metadata: $m}) { changed }`, part))+`}`, full)
	}
}

// fromAddress is the header that gives each caller an address, and so limits, of their own.
func fromAddress(caller int) http.Header {
	return http.Header{"X-Forwarded-For": {fmt.Sprint("198.51.100.", caller)}}
}

// codeOf posts a body, and keeps only the start of the answer.
func (s *server) codeOf(caller int, body []byte) ranking.Code {
	req := s.NewRequest(http.MethodPost, "/graphql", bytes.NewReader(body))
	req.Header = fromAddress(caller)
	req.Header.Set("Content-Type", "application/json")
	resp, err := httpClient.Do(req)
	if err != nil {
		return noAnswer
	}
	defer resp.Body.Close()
	start, _ := io.ReadAll(io.LimitReader(resp.Body, 1000))
	if _, err := io.Copy(io.Discard, resp.Body); err != nil || resp.StatusCode == http.StatusOK && resp.ContentLength > 16<<20 {
		return ranking.Internal
	}
	var answer servertest.Response
	_ = json.Unmarshal(start, &answer) // a long answer is a success
	return answer.Code()
}

func TestFiftyCostlyCallersLeaveTheServerSmallAndServing(t *testing.T) {
	// The race detector would multiply the memory.
	binary := filepath.Join(t.TempDir(), "tiebreak")
	output, err := exec.Command("go", "build", "-o", binary, "../..").CombinedOutput()
	require.NoError(t, err, "%s", output)
	s := newServerOf(t, binary, servertest.Secured("--redis-url", redistest.Start(t).URL(), "--rate-limit", "0", "--trusted-proxies", "127.0.0.1"))
	s.restart()
	s.AwaitReady()
	fillWithMetadata(s.As(servertest.AdminKey))

	ofFull := func(fields string) []byte { return requestBody(`{ leaderboard(name: "full") {`+fields+`} }`, `{}`) }
	rows := func(n int, fields string) []byte {
		return ofFull(fmt.Sprintf(`entries(first: %d) { nodes { %s } }`, n, fields))
	}
	unused := func(value string) []byte { return requestBody(`{ __typename }`, `{"unused":`+value+`}`) }
	for _, c := range []struct {
		name string
		body []byte
		want ranking.Code
	}{
		{"a long alias", rows(1000, strings.Repeat("a", 50_000)+": rank"), ranking.LimitExceeded},
		{"aliases of metadata", rows(1000, aliases(45, "metadata")), ranking.LimitExceeded},
		{"just under the limit", rows(1000, aliases(4, "metadata")), ""},
		{"under the size that takes a turn", rows(100, aliases(7, "metadata")), ""},
		{"much read for a small answer", ofFull(aliases(10, `entries(first: 1000, offset: #) { nodes { player { id } } }`)), ""},
		{"introspection", requestBody(`{ __schema { types {`+aliases(8, `fields { ...F }`)+`} } }
			fragment F on __Field {`+strings.Repeat("a", 50_000)+`: name }`, `{}`), ranking.LimitExceeded},
		{"resolvers", requestBody(`{ leaderboards(first: 50) { nodes {`+aliases(1990, "id")+`} } }`, `{}`), ""},
		{"more resolvers", requestBody(`{ leaderboards(first: 1000) { nodes {`+aliases(500, "id")+`} } }`, `{}`), ranking.LimitExceeded},
		{"errors", requestBody(`{ `+strings.Repeat("a", 50_000)+`: leaderboards(first: 1000) { nodes {`+aliases(10, `entry(playerId: "") { rank }`)+`} } }`, `{}`), ""},
		{"unused objects", unused(`[` + strings.Repeat(`{"":0},`, 1_100_000) + `0]`), ranking.LimitExceeded},
		{"unused text", unused(`"` + strings.Repeat("x", 8_000_000) + `"`), ""},
	} {
		s.restart()
		s.AwaitReady()
		codes := make([]ranking.Code, 50)
		var callers sync.WaitGroup
		for i := range codes {
			// Bodies that differ share no execution.
			callers.Go(func() { codes[i] = s.codeOf(i, append([]byte(strings.Repeat(" ", i)), c.body...)) })
		}
		for range 10 {
			assert.Empty(t, s.codeOf(len(codes), rows(100, "playerId rank player { name }")), "another caller, beside %s", c.name)
		}
		callers.Wait()
		// A server that refuses a body hangs up, which the client may notice first.
		assert.Subset(t, []ranking.Code{c.want, ranking.Unavailable, noAnswer}, codes, c.name)
		assert.Equal(t, c.want, s.codeOf(0, c.body), "%s, alone", c.name)
		s.assertStayedSmall(c.name)
	}

	s.restart()
	s.AwaitReady()
	admin := s.As(servertest.AdminKey)
	for i := range 50 {
		socket, _ := s.Handshake(servertest.WS, fromAddress(i))
		socket.Init()
		socket.Start("never read", `subscription { entriesChanged(leaderboard: "full", first: 100) { nodes {`+aliases(39, "metadata")+`} } }`, nil)
	}
	other := s.Subscribe(servertest.WS, `subscription { entriesChanged(leaderboard: "full", first: 100) { nodes { playerId metadata } } }`, nil)
	other.Next().JSON()
	for i := range 10 {
		admin.Must(`mutation($score: Score!) { submitScore(input: {leaderboard: "full", playerId: "kim", score: $score}) { changed } }`, vars{"score": 1000 + i})
		assert.Contains(t, other.Next().JSON(), "kim")
	}
	s.assertStayedSmall("subscriptions")

	for name, query := range map[string]string{
		"introspection on sockets": `query Q# { __type(name: "CreateLeaderboardInput") { inputFields {` + strings.Repeat("a", 60_000) + `: name } } }`,
		"many small messages":      `subscription { entriesChanged(leaderboard: "full", first: 100) { nodes {` + strings.Repeat("a", 590) + `: rank } } }`,
		"long subscriptions":       `subscription Q# { rankChanged(leaderboard: "full") {` + aliases(1990, "kind") + `} }`,
	} {
		s.restart()
		s.AwaitReady()
		s.stall(name, query)
	}
}

// stall starts an operation 100 times on each of many sockets that read nothing, until it has been sent 5,000 times or 40 MB.
func (s *server) stall(name, query string) {
	var sockets []*servertest.Socket
	for i := range min(5000, 40e6/len(query)) {
		if i%100 == 0 {
			socket, _ := s.Handshake(servertest.WS, fromAddress(i/100))
			socket.Init()
			sockets = append(sockets, socket)
		}
		payload := vars{"query": strings.Replace(query, "#", strconv.Itoa(i), 1)}
		_ = sockets[i/100].Conn.WriteJSON(vars{"type": "subscribe", "id": strconv.Itoa(i), "payload": payload}) // the server may have hung up
	}
	other := s.Subscribe(servertest.WS, `subscription { entriesChanged(leaderboard: "full") { nodes { playerId } } }`, nil)
	other.Next().JSON()
	for i := range 10 {
		id := fmt.Sprint(name, i)
		s.As(servertest.AdminKey).Must(`mutation($id: ID!, $score: Score!) { submitScore(input: {leaderboard: "full", playerId: $id, score: $score}) { changed } }`,
			vars{"id": id, "score": time.Now().UnixMilli()})
		assert.Contains(s.t, other.Next().JSON(), id)
	}
	s.assertStayedSmall(name)
}

func (s *server) assertStayedSmall(name string) {
	process, err := procfs.NewProc(s.process.Pid())
	require.NoError(s.t, err)
	status, err := process.NewStatus()
	require.NoError(s.t, err)
	s.t.Logf("%s: at most %d MB", name, status.VmHWM/1e6)
	assert.Less(s.t, status.VmHWM, uint64(500e6), name)
}
