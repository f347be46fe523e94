package tracing_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

const mark, markedAddress = "zzmarked", "203.0.113.77"

// markedOperations has the mark at each place where a caller can put text. The first four succeed.
var markedOperations = []string{
	`mutation zzmarked($id: ID!) { zzmarked: submitScore(input: {leaderboard: "zzmarked", playerId: $id, score: 1,
		metadata: {zzmarked: "zzmarked"}, idempotencyKey: "zzmarked"}) { entry { rank } } }`,
	`mutation ($id: ID!) { updatePlayer(playerId: $id, name: "zzmarked", metadata: {a: "zzmarked"}) { name } }`,
	`query zzmarked($id: ID!) { ...zzmarked } fragment zzmarked on Query { zzmarked: player(playerId: $id) { name } }`,
	`subscription zzmarked($id: ID!) { zzmarked: playerRankChanged(leaderboard: "zzmarked", playerId: $id) { __typename } }`,
	`mutation ($id: ID!) { banPlayer(leaderboard: "zzmarked-absent", playerId: $id, reason: "zzmarked") { __typename } }`,
	`subscription { rankChanged(leaderboard: "zzmarked-absent") { kind } }`,
	`query ($id: Time) { leaderboard(name: "zzmarked", at: $id) { name } }`,
	`{ zzmarked }`,
	`zzmarked`,
}

func markedCaller(credential string) caller {
	c := newCaller()
	c.header.Set("Authorization", "Bearer "+credential)
	c.header.Set("X-Forwarded-For", markedAddress)
	for _, name := range []string{"User-Agent", "Host", "Referer"} {
		c.header.Set(name, mark)
	}
	for _, name := range []string{"Cookie", "Baggage", "Tracestate"} {
		c.header.Set(name, mark+"="+mark)
	}
	return c
}

func TestNoCredentialOrCallersTextIsExported(t *testing.T) {
	c := newCollector(t)
	hook, _ := startReceiver(t, http.StatusInternalServerError)
	s := start(t, servertest.Secured(append(hook, "--rate-limit", "0")...)...)
	s.As(servertest.AdminKey).Must(strings.ReplaceAll(create, "arcade", mark), nil)
	token := servertest.Token(t, mark, time.Hour)

	for _, transport := range servertest.Transports {
		for _, credential := range []string{servertest.AdminKey, token, mark} {
			for i, query := range markedOperations {
				from := markedCaller(credential)
				response := from.open(t, s, transport, servertest.Vars{
					"query": query, "variables": servertest.Vars{"id": mark}, "extensions": servertest.Vars{mark: mark},
				})()
				if credential == servertest.AdminKey && slices.Contains(servertest.Streaming, transport) {
					require.Equal(t, i < 4, response.Code() == "", "%s: %v", query, response.Errors)
				}
			}
		}
	}
	for _, method := range []string{mark, http.MethodPost} {
		require.NotEmpty(t, s.Fetch(s.NewRequest(method, "/graphql?"+mark, strings.NewReader(mark))).Errors)
	}
	c.await(t, func(s span) bool { return s.name == "webhook leader.changed" && s.failed })
	s.Stop()

	for _, secret := range []string{mark, markedAddress, "127.0.0.1", token, servertest.AdminKey, servertest.JWTSecret, servertest.WebhookSecret} {
		assert.NotContains(t, string(c.raw), secret)
	}
	require.Greater(t, len(c.all()), 2*len(servertest.Transports)*len(markedOperations))
	for _, exported := range c.all() {
		require.Subset(t, []string{
			"graphql.operation.type", "error.type", "network.protocol.name", "messaging.message.id",
			"http.request.method", "http.request.body.size", "http.response.status_code", "http.response.body.size",
			"db.system.name", "db.operation.name", "db.operation.batch.size",
		}, slices.Collect(maps.Keys(exported.attributes)), "a new attribute belongs in docs/monitoring.md too")
	}
	assert.ElementsMatch(t, []string{"service.name", "telemetry.sdk.name", "telemetry.sdk.language", "telemetry.sdk.version"},
		slices.Collect(maps.Keys(c.resource)))
	assert.Equal(t, "tiebreak", c.resource["service.name"])
}
