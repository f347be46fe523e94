package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	indexPoll    = 20 * time.Millisecond
	indexTimeout = 30 * time.Minute
	// playersPerSurname is how many candidates a search for one has.
	playersPerSurname = 100
)

// givenNames are few, so that on a large board each has more players than a search takes candidates.
var givenNames = []string{"Kim", "Zoë", "Søren", "Łukasz", "Пётр", "Οδυσσεύς", "민수", "さくら", "محمد", "किरण"}

// nameOf has a common word, a rare one and one of the player's own.
func nameOf(player int) string {
	return fmt.Sprintf("%s S%06d N%07d", givenNames[player%len(givenNames)], player/playersPerSurname, player)
}

// search has a server index names that were stored without it, and compares searches with reading one player's rank.
func (b *bench) search(ctx context.Context) error {
	s, err := b.startOwn(ctx, fixture{name: board, players: b.Players})
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.storeNames(ctx); err != nil {
		return err
	}
	pass := func() (sample, error) { return s.indexAtStart(ctx) }
	if err := b.runOnce(fmt.Sprintf("A server's pass over %d names", s.players), side{"Builds", pass}, side{"Checks", pass}); err != nil {
		return err
	}

	searchFor := func(text string) string {
		const query = `query($board: String!, $text: String!) { leaderboard(name: $board) { search(text: $text) { nodes ` + rowFields + ` } } }`
		return graphQL(serverKey, query, `,"text":"`+text+`"`)
	}
	// One connection, so that no reads travel together and the ratio is of one request's time.
	alone := *b
	alone.Connections = 1
	for _, c := range []struct {
		title string
		request
	}{
		{"one player's name", request{inputs: 1, rows: 1, wire: searchFor("N" + playerHole)}},
		{fmt.Sprintf("a word of %d names", playersPerSurname), request{wire: searchFor("S000000")}},
		{"a tenth of up to 10,000 candidates", request{wire: searchFor("S0000 kim")}},
		{"a word of a tenth of the names", request{wire: searchFor("пет")}},
	} {
		if err := s.checkFound(ctx, c.request); err != nil {
			return err
		}
		timed := func(name string, r request) side {
			return side{name, func() (sample, error) {
				measured, err := alone.throughput(ctx, s, r)
				return measured.headedBy("p50 ms"), err
			}}
		}
		if _, err := b.compare("Search for "+c.title, timed("Search", c.request), timed("Rank", rank.tiebreak)); err != nil {
			return err
		}
	}
	_, err = b.compare(fmt.Sprintf("updatePlayers in lists of %d", listSize),
		b.throughputSide(ctx, "Names", s, editList(`"name":"Kim `+scoreHole+`"`)),
		b.throughputSide(ctx, "Metadata", s, editList(`"metadata":{"level":`+scoreHole+`}`)))
	return err
}

// storeNames writes profiles as the first release does. docs/storage.md has the layout.
func (s *system) storeNames(ctx context.Context) error {
	for rows := range slices.Chunk(firstScores(s.players), fillSize) {
		var pairs []string
		for _, r := range rows {
			pairs = append(pairs, board+":{@"+playerID(r.player)+"}:profile", `"`+nameOf(r.player)+"\"\n")
		}
		if err := s.client.MSet(ctx, pairs).Err(); err != nil {
			return err
		}
	}
	return nil
}

// indexAtStart starts a server, and measures until its pass has ended.
func (s *system) indexAtStart(ctx context.Context) (sample, error) {
	const checked = board + ":{#index}:checked"
	s.server.close()
	before := s.usedMemory(ctx)
	measured, err := s.blocking(ctx, func(ctx context.Context) error {
		if err := errors.Join(s.client.Del(ctx, checked).Err(), s.restartServer(ctx)); err != nil {
			return err
		}
		return s.awaitKey(ctx, checked)
	})
	// The log of slow commands would count as the index's memory, and slow the searches.
	err = errors.Join(err, s.client.ConfigSet(ctx, "slowlog-log-slower-than", "-1").Err(), s.client.Do(ctx, "SLOWLOG", "RESET").Err())
	return append(measured.headedBy("seconds"), figure{"bytes/name", (s.usedMemory(ctx) - before) / float64(s.players)}), err
}

func (s *system) awaitKey(ctx context.Context, key string) error {
	for deadline := time.Now().Add(indexTimeout); time.Now().Before(deadline); time.Sleep(indexPoll) {
		if found, err := s.client.Exists(ctx, key).Result(); found == 1 || err != nil {
			return err
		}
	}
	return fmt.Errorf("no %s after %s", key, indexTimeout)
}

// editList sets one field of each of a list of profiles. The value may have a score's hole.
func editList(field string) request {
	const query = `mutation($inputs: [PlayerInput!]!) { updatePlayers(inputs: $inputs) { __typename } }`
	inputs := slices.Repeat([]string{`{"playerId":"p` + playerHole + `",` + field + `}`}, listSize)
	return request{inputs: listSize, wire: post(serverKey, fmt.Sprintf(`{"query":%q,"variables":{"inputs":[%s]}}`, query, strings.Join(inputs, ",")))}
}

// checkFound wants a search for many to give a full page, which a load cannot check as its ranks have gaps.
func (s *system) checkFound(ctx context.Context, r request) error {
	if r.rows > 0 {
		return nil
	}
	body, err := s.server.call(ctx, r.wire)
	if err == nil && len(appendRows(nil, body)) != 10 {
		return fmt.Errorf("wrong answer, not 10 rows: %.300s", body)
	}
	return err
}
