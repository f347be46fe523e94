package webhook

import (
	"encoding/json"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

type object = map[string]any

// bodyOf returns the JSON that docs/webhooks.md describes.
func bodyOf(e *store.Event) []byte {
	data := detailsOf(e)
	data["leaderboard"], data["period"], data["version"] = e.Board, nil, e.Version
	if e.Period != nil {
		data["period"] = object{"start": e.Period.Start.UTC(), "end": e.Period.End.UTC()} // as the API spells them
	}
	timestamp := e.Time.UTC().Format("2006-01-02T15:04:05.000000Z")
	body, _ := json.Marshal(object{"type": TypeOf(e.Kind), "timestamp": timestamp, "data": data}) // texts and numbers always encode
	return body
}

// TypeOf makes "leader.changed" of LEADER_CHANGED.
func TypeOf(kind ranking.EventKind) string {
	return strings.ToLower(strings.ReplaceAll(string(kind), "_", "."))
}

func detailsOf(e *store.Event) object {
	switch e.Kind {
	case ranking.LeaderChanged:
		details := object{"playerId": e.PlayerID, "score": e.ScoreText, "previousPlayerId": nil}
		if e.PreviousPlayerID != "" {
			details["previousPlayerId"] = e.PreviousPlayerID
		}
		return details
	case ranking.PlayersPassed:
		passed := make([]object, len(e.Passed))
		for i, other := range e.Passed {
			passed[i] = object{"playerId": other.PlayerID, "rank": other.Rank}
		}
		return object{"playerId": e.PlayerID, "rank": e.Rank, "passed": passed}
	case ranking.RunProposed:
		return object{"runId": e.RunID, "playerId": e.PlayerID, "score": e.ScoreText}
	case ranking.EventsDropped:
		return object{"count": e.Count}
	default:
		return object{"totalCount": e.Count}
	}
}
