package graph_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/internal/servertest"
)

// twoServers returns an admin of one server, and an anonymous client of another on the same Redis.
func twoServers(t *testing.T) (writer, reader api) {
	flags := servertest.Secured("--redis-url", redistest.Start(t).URL(), "--rate-limit", "0")
	return newAPI(t, servertest.Start(t, flags...).As(servertest.AdminKey)), newAPI(t, servertest.Start(t, flags...).As(""))
}

func TestRememberedSettingsAreNeverShown(t *testing.T) {
	t.Parallel()
	writer, reader := twoServers(t)
	const selection = `settings { title } entry(playerId: "kim") { scoreText }`
	writer.create(`title: "first"`)
	writer.submit("kim=1")
	reader.expectOfBoard(selection, `{"settings": {"title": "first"}, "entry": {"scoreText": "1"}}`)

	writer.Must(`mutation { updateLeaderboard(name: "b", input: {title: "second"}) { name } }`, nil)
	reader.expectOfBoard(selection, `{"settings": {"title": "second"}, "entry": {"scoreText": "1"}}`)

	writer.Must(`mutation { deleteLeaderboard(name: "b") }`, nil)
	writer.create(`decimals: 1`)
	writer.submit("kim=2")
	reader.expectOfBoard(selection, `{"settings": {"title": null}, "entry": {"scoreText": "2.0"}}`)

	// Neither a skipped read nor a refused one confirms anything.
	for _, selection := range []string{selection, `name entries @skip(if: true) { totalCount }`, `name entry(playerId: "") { rank }`} {
		writer.Must(`mutation { updateLeaderboard(name: "b", input: {visibility: PUBLIC}) { name } }`, nil)
		reader.expectOfBoard(`count`, `{"count": 1}`)
		writer.Must(`mutation { updateLeaderboard(name: "b", input: {visibility: PRIVATE}) { name } }`, nil)
		reader.expectOfBoard(selection, `null`)
	}
}

func TestIdenticalRequestsGetFreshAnswersOfTheirOwn(t *testing.T) {
	t.Parallel()
	writer, reader := twoServers(t)
	writer.create(`aggregation: SUM, visibility: PRIVATE`)
	writer.submit("kim=0")
	const callers, rounds = 8, 40
	query := ofBoard(`entry(playerId: "kim") { score }`)

	var acknowledged atomic.Int64
	var all sync.WaitGroup
	for range callers {
		all.Go(func() {
			for range rounds {
				writer.submit("kim=1")
				least, seen := acknowledged.Add(1), int64(0)
				_, err := fmt.Sscan(textAt(reader.As(servertest.ServerKey).Post(query, nil), "leaderboard.entry.score"), &seen)
				assert.NoError(t, err)
				assert.GreaterOrEqual(t, seen, least)
			}
		})
		all.Go(func() {
			for range rounds {
				reader.expect(query, `{"leaderboard": null}`)
			}
		})
	}
	all.Wait()
	assert.Equal(t, fmt.Sprint(callers*rounds), writer.text(query, "leaderboard.entry.score"), "identical mutations all ran")
}

func TestPlayersWhoShareAnswersSeeEachNameOnceItIsAcknowledged(t *testing.T) {
	t.Parallel()
	writer, reader := twoServers(t)
	writer.create(`visibility: PLAYERS`)
	writer.submit("kim=1")
	query := ofBoard(`entry(playerId: "kim") { player { name } }`)
	own := `{ viewer { player { playerId } } ` + query[1:]

	var readers []api
	var background sync.WaitGroup
	var isOver atomic.Bool
	for _, id := range []string{"ant", "bo", "cy", "di"} {
		player := newAPI(t, reader.As(servertest.Token(t, id, time.Hour)))
		readers = append(readers, player)
		background.Go(func() {
			for !isOver.Load() {
				player.Post(query, nil)
				assert.Equal(t, id, player.text(own, "viewer.player.playerId"))
				reader.expect(query, `{"leaderboard": null}`)
			}
		})
	}
	for round := range 40 {
		writer.Must(fmt.Sprintf(`mutation { updatePlayer(playerId: "kim", name: "%d") { name } }`, round), nil)
		assert.Equal(t, fmt.Sprint(round), readers[round%len(readers)].text(query, "leaderboard.entry.player.name"))
	}
	writer.Must(`mutation { erasePlayer(playerId: "kim") { __typename } }`, nil)
	writer.submit("kim=1")
	readers[0].expect(query, `{"leaderboard": {"entry": {"player": {"name": null}}}}`)
	isOver.Store(true)
	background.Wait()
}
