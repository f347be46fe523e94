package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Requests are built once, with holes of a fixed width that each use overwrites in place.
const (
	playerHole = "#######"
	scoreHole  = "@@@@@"
	// tokenFiller is repeated to the length of a token.
	tokenFiller = "~"
	maxPlayers  = 10_000_000
	scoreRange  = 100_000
	listSize    = 100

	rowFields        = "{ playerId rank score }"
	entryField       = "entry " + rowFields
	playerEntryField = "entry(playerId: $player) " + rowFields
	aroundField      = "around(playerId: $player, size: 10) { nodes " + rowFields + " }"
)

// request is a template, and what a right answer to it holds.
type request struct {
	wire     string
	inputs   int      // players named in it, each with a score if it writes
	rows     int      // rows in the answer; with 0 it need only be free of errors
	writes   bool     // the answer repeats the players and scores that were sent
	bare     bool     // Redis commands, not HTTP
	top      int      // so many of the rows lead the board, whoever asks
	hasNames bool     // each row has its player's name
	tokens   []string // by player; the first input's is sent
	then     *request // sent for the same inputs once this is answered
}

// workload is one job, as each of the two servers is asked to do it.
type workload struct {
	name, title      string
	tiebreak, podium request
}

func named(name string, among []workload) (_ workload, found bool) {
	if i := slices.IndexFunc(among, func(w workload) bool { return w.name == name }); i >= 0 {
		return among[i], true
	}
	return workload{}, false
}

var (
	submit = workload{"submit", "Submit a score",
		submitTo(board, entryField, 1),
		request{inputs: 1, rows: 1, writes: true, wire: podium("PUT", "members/p"+playerHole+"/score", `{"score":`+scoreHole+`}`)},
	}
	rank = workload{"rank", "A player's rank",
		request{inputs: 1, rows: 1, wire: playerQuery(board, playerEntryField)},
		request{inputs: 1, rows: 1, wire: podium("GET", "members/p"+playerHole+"/rank", "")},
	}
	around = workload{"around", "10 around a player",
		request{inputs: 1, rows: 10, wire: playerQuery(board, aroundField)},
		request{inputs: 1, rows: 10, wire: podium("GET", "members/p"+playerHole+"/around?pageSize=10", "")},
	}
	workloads = []workload{submit, rank, around, top(10), top(100)}
)

func submitQuery(fields string) string {
	return `mutation($board: String!, $player: ID!, $score: Score!) { ` +
		`submitScore(input: {leaderboard: $board, playerId: $player, score: $score}) { ` + fields + ` } }`
}

// submitTo sends one score, which each row that the fields select must repeat.
func submitTo(name, fields string, rows int) request {
	return request{inputs: 1, rows: rows, writes: true, wire: post(serverKey, submitBody(name, fields))}
}

func submitBody(name, fields string) string {
	return operationOn(name, submitQuery(fields), `,"player":"p`+playerHole+`","score":`+scoreHole)
}

func top(size int) workload {
	const query = `query($board: String!, $first: Int!) { leaderboard(name: $board) { entries(first: $first) { nodes ` + rowFields + ` } } }`
	n := strconv.Itoa(size)
	return workload{"top" + n, "Top " + n,
		request{rows: size, wire: graphQL(serverKey, query, `,"first":`+n)},
		request{rows: size, wire: podium("GET", "top/1?pageSize="+n, "")},
	}
}

func boardQuery(name, fields string) string { return post(serverKey, boardQueryBody(name, fields)) }

func boardQueryBody(name, fields string) string {
	return operationOn(name, `query($board: String!) { leaderboard(name: $board) { `+fields+` } }`, "")
}

func playerQuery(name, fields string) string { return post(serverKey, playerQueryBody(name, fields)) }

func playerQueryBody(name, fields string) string {
	return operationOn(name, `query($board: String!, $player: ID!) { leaderboard(name: $board) { `+fields+` } }`, `,"player":"p`+playerHole+`"`)
}

func submitList(size int) request {
	return submitInputs(slices.Repeat([]string{scoreInput(board, "p"+playerHole, scoreHole, "")}, size))
}

// scoreInput is a SubmitScoreInput in JSON. Each field in more follows a comma.
func scoreInput(name, player, score, more string) string {
	return fmt.Sprintf(`{"leaderboard":%q,"playerId":%q,"score":%s%s}`, name, player, score, more)
}

func submitInputs(inputs []string) request {
	const query = `mutation($inputs: [SubmitScoreInput!]!) { submitScores(inputs: $inputs) { submission { ` + entryField + ` } error { message } } }`
	return request{inputs: len(inputs), rows: len(inputs), writes: true,
		wire: post(serverKey, fmt.Sprintf(`{"query":%q,"variables":{"inputs":[%s]}}`, query, strings.Join(inputs, ",")))}
}

// bareList is a pipeline of ZADD and ZREVRANK for each of size players.
func bareList(size int) request {
	command := func(args ...string) string {
		wire := fmt.Sprintf("*%d\r\n", len(args))
		for _, arg := range args {
			wire += fmt.Sprintf("$%d\r\n%s\r\n", len(arg), arg)
		}
		return wire
	}
	pair := command("ZADD", board, scoreHole, "p"+playerHole) + command("ZREVRANK", board, "p"+playerHole)
	return request{inputs: size, rows: size, writes: true, bare: true, wire: strings.Repeat(pair, size)}
}

// operation is a GraphQL request body. Its variables are $board and those in more, each after a comma.
func operation(query, more string) string { return operationOn(board, query, more) }

func operationOn(name, query, more string) string {
	return fmt.Sprintf(`{"query":%q,"variables":{"board":%q%s}}`, query, name, more)
}

func graphQL(key, query, more string) string { return post(key, operation(query, more)) }

func post(key, body string) string {
	return httpRequest("POST /graphql", "Authorization: Bearer "+key+"\r\n", body)
}

func podium(method, route, body string) string {
	return httpRequest(method+" /l/"+board+"/"+route, "", body)
}

func httpRequest(target, headers, body string) string {
	if body != "" {
		headers += fmt.Sprintf("Content-Type: application/json\r\nContent-Length: %d\r\n", len(body))
	}
	return target + " HTTP/1.1\r\nHost: 127.0.0.1\r\n" + headers + "\r\n" + body
}

func playerID(player int) string { return fmt.Sprintf("p%07d", player) }
