package keys

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
)

func TestAKeyExplainsItselfWhateverTextIsInIt(t *testing.T) {
	const awkward = "a}:b:order/{c"
	space := Space{Prefix: "game:eu"}
	board, table := space.Board("level:1 17"), TableID{Period: -3, Scope: awkward}
	ofBoard := func(kind *Kind) Explanation { return Explanation{Kind: kind, Tag: "level:1", Location: board.Location} }
	for key, want := range map[Key]Explanation{
		space.Names(ranking.Public): {Kind: names},
		space.Jobs("ban").Leases:    {Kind: leases},
		space.IndexShard(7).Words:   {Kind: words},
		space.IndexChecked():        {Kind: checked},
		space.Profile(awkward):      {Kind: profile, PlayerID: awkward},
		space.Owner("12", awkward):  {Kind: owner, Tag: "12"},
		board.State().Marked:        ofBoard(markedState),
		board.Receipt("digest"):     ofBoard(receipt),
		board.Table(table).Hidden:   {Kind: hidden, Tag: "level:1", Location: board.Location, Table: table},
	} {
		got, ok := space.Explain(string(key))
		require.True(t, ok, key)
		require.Equal(t, want, got, key)
	}
	for _, key := range []string{"game:{#boards}:registry", board.Base + "once", board.Base + "x:order", "game:eu:{@a}:runs"} {
		_, ok := space.Explain(key)
		require.False(t, ok, key)
	}
}

// The check value of CRC-32 is 0xcbf43926.
func TestAPlayersPlaceInTheIndexIsAsStored(t *testing.T) {
	shard, fence := PlaceInIndex("123456789")
	require.Equal(t, []any{6, "1828"}, []any{shard, fence})
}

func TestTheDocsListEveryKindOfKey(t *testing.T) {
	docs, err := os.ReadFile("../../../docs/storage.md")
	require.NoError(t, err)
	starts := map[Owner]string{
		OfRegistry: "P:{#boards}:", OfJobs: "P:{#jobs}:", OfIndex: "P:{#index}:",
		OfPlayer: "P:{@id}:", OfSlot: "P:{tag}:", OfBoard: "B:", OfTable: "T:",
	}
	for _, kind := range catalogue {
		require.Contains(t, strings.ReplaceAll(string(docs), "#indexSHARD", "#index"), "`"+starts[kind.Owner]+kind.Name)
	}
}
