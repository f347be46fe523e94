package graph

import (
	"encoding/base64"
	"strings"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// Each kind of opaque text has its own prefix, so that no two things share an id. Clients keep
// ids in their caches, so these never change.
const (
	tablePrefix    = "Leaderboard:"
	settingsPrefix = "LeaderboardSettings:"
	playerPrefix   = "Player:"
	cursorPrefix   = "LeaderboardEdge:"
)

func opaque(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }

// revealed inverts opaque, and returns nothing for a text that it cannot have made.
func revealed(id string) string {
	text, _ := base64.RawURLEncoding.DecodeString(id)
	if opaque(string(text)) != id {
		return ""
	}
	return string(text)
}

func idOfTable(table *store.Table) string { return opaque(tablePrefix + table.ID()) }
func idOfSettings(board string) string    { return opaque(settingsPrefix + board) }
func idOfPlayer(playerID string) string   { return opaque(playerPrefix + playerID) }

func cursorOfBoard(name string) string { return opaque(cursorPrefix + name) }

// boardOfCursor inverts cursorOfBoard. No cursor gives "", which is before every name.
func boardOfCursor(cursor *string) (string, error) {
	if cursor == nil {
		return "", nil
	}
	name, isCursor := strings.CutPrefix(revealed(*cursor), cursorPrefix)
	if !isCursor || ranking.ValidateBoardName("after", name) != nil {
		return "", ranking.Errorf(ranking.InvalidInput, "after: is not a cursor from leaderboards")
	}
	return name, nil
}
