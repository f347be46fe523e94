package graph_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

// spellings sends a score as a number and as a string, each as a variable and as a literal.
var spellings = map[string]func(player, score string) (string, vars){
	"variable":        func(player, score string) (string, vars) { return byVariable(player, json.Number(score)) },
	"string variable": func(player, score string) (string, vars) { return byVariable(player, score) },
	"literal":         func(player, score string) (string, vars) { return byLiteral("", player, score), nil },
	"string literal":  func(player, score string) (string, vars) { return byLiteral("", player, `"`+score+`"`), nil },
}

func byVariable(player string, score any) (string, vars) {
	return byLiteral("($score: Score!)", player, "$score"), vars{"score": score}
}

func byLiteral(declarations, player, score string) string {
	return fmt.Sprintf(`mutation%s { submitScore(input: {leaderboard: "b", playerId: %q, score: %s}) { entry { score scoreText } } }`,
		declarations, player, score)
}

func TestBigScoresAreExactInAnswersAndEvents(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`aggregation: LATEST`)
		for _, transport := range servertest.Streaming {
			feed := a.Subscribe(transport, `subscription { rankChanged(leaderboard: "b") { entry { score } previousScore } }`, nil)
			feed.Next()
			for name, spell := range spellings {
				player, previous := name+string(transport), "null"
				for _, score := range []string{"3000000000", "9007199254740993", "9223372036854775807", "-9223372036854775808"} {
					query, variables := spell(player, score)
					entry := fmt.Sprintf(`{"entry": {"score": %s, "scoreText": %[1]q}}`, score)
					assertData(t, `{"submitScore":`+entry+`}`, a.Do(transport, query, variables))
					assertData(t, fmt.Sprintf(`{"rankChanged": {"entry": {"score": %s}, "previousScore": %s}}`, score, previous), feed.Next())
					a.expectOfBoard(fmt.Sprintf(`entry(playerId: %q) { score scoreText }`, player), entry)
					previous = score
				}
			}
			feed.Close()
		}
	})
}

// All three scores are one float64.
func TestBigScoresAreExactInCursorsAndArguments(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`minScore: 9007199254740995`)
		a.submit("low=9007199254740995 middle=9007199254740996 high=9007199254740997")
		cursor := a.page(`entries`).Edges[1].Cursor
		assert.Equal(t, "3:low", a.page(`entries(after: %q)`, cursor).String())
		assert.Equal(t, "1:high", a.page(`entries(last: 5, before: %q)`, cursor).String())
		a.expectOfBoard(`rankOf(score: 9007199254740997) count(min: 9007199254740996, max: "9007199254740996") settings { minScore }`,
			`{"rankOf": 2, "count": 1, "settings": {"minScore": 9007199254740995}}`)
	})
}

func TestDecimalsAreNotRoundedByDefault(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(`decimals: 2`)
		for name, spell := range spellings {
			assertError(t, ranking.InvalidInput, "score", a.Post(spell(name, "0.291")), name)
			a.expectOfBoard(fmt.Sprintf(`entry(playerId: %q) { rank }`, name), `{"entry": null}`)
			for _, c := range []struct{ sent, score, text string }{
				{"0.29", "0.29", "0.29"},
				{"61.5000", "61.5", "61.50"},
				{"1e2", "100", "100.00"},
				{"92233720368547758.07", "92233720368547758.07", "92233720368547758.07"},
			} {
				assertData(t, fmt.Sprintf(`{"submitScore": {"entry": {"score": %s, "scoreText": %q}}}`, c.score, c.text), a.Post(spell(name, c.sent)))
			}
			for _, score := range []string{"92233720368547758.08", "99999999999999999999", "1e999"} {
				assertError(t, ranking.ScoreOutOfRange, "score", a.Post(spell(name, score)), name, score)
			}
		}
	})
}

func TestMetadataKeepsItsNumbersAndText(t *testing.T) {
	onEachStore(t, func(t *testing.T, a api) {
		a.create(``)
		const object = `{"big":99999999999999999999,"list":[0.10,[]],"text":"<é\"\n>"}`
		a.Must(`mutation($m: JSON) { submitScore(input: {leaderboard: "b", playerId: "a", score: 1, metadata: $m}) { changed } }`,
			vars{"m": json.RawMessage(object)})
		a.Must(`mutation { submitScore(input: {leaderboard: "b", playerId: "z", score: 1,
			metadata: {big: 99999999999999999999, list: [0.10, []], text: "<é\"\n>"}}) { changed } }`, nil)
		a.expectOfBoard(`entries { nodes { metadata } }`, `{"entries": {"nodes": [{"metadata":`+object+`}, {"metadata":`+object+`}]}}`)
	})
}
