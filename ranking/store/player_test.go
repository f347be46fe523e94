package store

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

func named(name string, players ...string) (edits []PlayerEdit) {
	for _, player := range players {
		edits = append(edits, PlayerEdit{player, PlayerUpdate{SetName: true, Name: &name}})
	}
	return edits
}

func TestAListOfProfileEditsAppliesInOrder(t *testing.T) {
	each(t, func(w *world) {
		flag := []byte(`{"flag":"kr"}`)
		must(w.UpdatePlayer(w.Context(), "abe", PlayerUpdate{SetName: true, Name: new("Abe"), SetMetadata: true, Metadata: flag}))
		kim, zoe, abe := &Player{"kim", new("Kim"), flag}, &Player{PlayerID: "zoe"}, &Player{PlayerID: "abe", Name: new("Abe")}
		require.Equal(w, []*Player{kim, zoe, kim, abe, zoe, kim}, must(w.UpdatePlayers(w.Context(), []PlayerEdit{
			{"kim", PlayerUpdate{SetName: true, Name: new("First"), SetMetadata: true, Metadata: flag}},
			{"zoe", PlayerUpdate{SetName: true, Name: new("Zoe")}},
			{"kim", PlayerUpdate{SetName: true, Name: new("Kim")}},
			{"abe", PlayerUpdate{SetMetadata: true}},
			{"zoe", PlayerUpdate{SetName: true}},
			{"kim", PlayerUpdate{}},
		})))
		require.Equal(w, []*Player{kim, zoe, abe}, []*Player{w.profile("kim"), w.profile("zoe"), w.profile("abe")})
		w.requireTidy()
	})
}

func TestAListOfProfileEditsIsCheckedWhole(t *testing.T) {
	each(t, func(w *world) {
		var edits []PlayerEdit
		for i := range maxRows + 1 {
			edits = append(edits, named(fmt.Sprint("Name ", i), fmt.Sprint("p", i))...)
		}
		require.Equal(w, ranking.LimitExceeded, codeOf(w.UpdatePlayers(w.Context(), edits)))
		require.ErrorContains(w, errOf(w.UpdatePlayers(w.Context(), append(edits[:999:999], named("two\nlines", "kim")...))), "inputs[999]: name")
		require.Empty(w, must(w.UpdatePlayers(w.Context(), nil)))
		require.Empty(w, w.contents())

		if edits = edits[:maxRows]; redistest.LuaUnderRace(w.client) {
			edits = edits[:101] // still more than one call
		}
		var ids []string
		for i, player := range must(w.UpdatePlayers(w.Context(), edits)) {
			require.Equal(w, &Player{PlayerID: edits[i].PlayerID, Name: edits[i].Name}, player)
			ids = append(ids, player.PlayerID)
		}
		stored := must(w.profiles.Read(w.Context(), ids))
		for _, edit := range edits {
			require.Equal(w, edit.Name, stored[edit.PlayerID].Name)
		}
	})
}

func TestANameComesBackWithEveryCharacterThatJSONEscapes(t *testing.T) {
	each(t, func(w *world) {
		for _, name := range []string{`"\/'`, "`<b>&amp;", `\u00e9\n`, "\u00e9\uFFFD\uFEFF민수🦉", "a\u2028b\u2029"} {
			must(w.UpdatePlayers(w.Context(), named(name, "kim")))
			require.Equal(w, &name, w.profile("kim").Name)
		}
	})
}
