package store

import (
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
)

func (w *world) fill(players int, score func(i int) int64) {
	var list []Submission
	for i := 1; i <= players; i++ {
		list = append(list, Submission{Board: w.name, PlayerID: fmt.Sprint("p", i), Score: ranking.Whole(score(i))})
	}
	for _, outcome := range w.SubmitAll(w.Context(), list) {
		require.NoError(w, outcome.Err)
	}
}

func tied(int) int64 { return 5 }

func TestAroundStaysFullAtEitherEnd(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		w.fill(12, tied)
		require.Equal(w, []int{1, 2, 3, 4, 5}, ranks(must(w.table().Around(w.Context(), "p2", 5))))
		require.Equal(w, []int{8, 9, 10, 11, 12}, ranks(must(w.table().Around(w.Context(), "p11", 5))))
		require.Equal(w, []int{4, 5, 6, 7}, ranks(must(w.table().Around(w.Context(), "p6", 4))))
		require.Empty(w, must(w.table().Around(w.Context(), "nobody", 5)).Entries)
	})
}

func TestEveryReadAgreesOnRanks(t *testing.T) {
	each(t, func(w *world) {
		for style, lastRank := range map[ranking.RankStyle]int{ranking.Unique: 25, ranking.Shared: 20, ranking.Dense: 4} {
			w.start(ranking.Settings{Ranks: style})
			w.fill(25, func(i int) int64 { return int64(i % 4) })
			table, all := w.table(), w.page(Range{First: new(25)}).Entries
			require.Equal(w, lastRank, all[24].Rank)
			for i, e := range all {
				require.True(w, e.Same(w.entry(e.PlayerID)))
				require.True(w, e.Same(w.page(Range{Offset: &i}).Entries[0]))
				require.True(w, e.Same(must(table.Around(w.Context(), e.PlayerID, 1)).Entries[0]))
				require.True(w, e.Same(must(table.Among(w.Context(), []string{e.PlayerID, "nobody"})).Entries[0]))
			}
		}
	})
}

func TestCursors(t *testing.T) {
	each(t, func(w *world) {
		for _, encoding := range encodings {
			w.start(ranking.Settings{Encoding: encoding})
			w.fill(11, tied)
			end := func(page *Page) *string { return new(page.Entries[len(page.Entries)-1].Cursor()) }
			first := w.page(Range{First: new(4)})
			third := w.page(Range{First: new(4), After: end(w.page(Range{First: new(4), After: end(first)}))})
			require.Equal(w, []int{9, 10, 11}, ranks(third))
			require.True(w, third.HasPrevious && !third.HasNext && first.HasNext && !first.HasPrevious)
			require.Equal(w, []int{5, 6, 7, 8}, ranks(w.page(Range{Last: new(4), Before: new(third.Entries[0].Cursor())})))
			require.Equal(w, []int{10, 11}, ranks(w.page(Range{Last: new(2)})))
			require.Empty(w, w.page(Range{Offset: new(14)}).Entries)

			must(w.Remove(w.Context(), Removal{Board: w.name, PlayerID: "p4"}))
			w.submit("leader", 9)
			require.Equal(w, []string{"5 p5 5"}, rows(w.page(Range{First: new(1), After: end(first)})))

			damaged := []byte(*end(first))
			damaged[9] ^= 1
			for _, cursor := range []string{string(damaged), "", "!", (*end(first))[:12]} {
				require.Equal(w, ranking.InvalidInput, codeOf(w.table().Entries(w.Context(), Range{After: &cursor})))
			}
			w.start(ranking.Settings{Encoding: encoding})
			require.Equal(w, ranking.InvalidInput, codeOf(w.table().Entries(w.Context(), Range{Before: end(first)})))
		}
	})
}

func TestBadRangesAreRefused(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		for _, r := range []Range{{First: new(-1)}, {First: new(1), Last: new(1)}, {Offset: new(-1)}, {Offset: new(1), After: new("x")}} {
			require.Equal(w, ranking.InvalidInput, codeOf(w.table().Entries(w.Context(), r)))
		}
		require.Equal(w, ranking.LimitExceeded, codeOf(w.table().Entries(w.Context(), Range{Last: new(1001)})))
		require.Equal(w, ranking.LimitExceeded, codeOf(w.table().Among(w.Context(), make([]string, 1001))))
		require.Equal(w, ranking.InvalidInput, codeOf(w.table().Around(w.Context(), "a", 0)))
	})
}

func TestTheLargestReadsFitInAScript(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{})
		w.fill(300, tied)
		must(w.try(Submission{PlayerID: "p1000", Metadata: []byte(`{"a":1}`)}))
		var ids []string
		for i := 1; i <= maxRows; i++ {
			ids = append(ids, fmt.Sprint("p", i))
		}
		page := must(w.table().Among(w.Context(), ids))
		require.Equal(w, rows(w.page(Range{First: new(maxRows)})), rows(page))
		require.JSONEq(w, `{"a":1}`, string(page.Entries[300].Metadata))
	})
}

func offlineTable(encoding ranking.Encoding) *boards.Table {
	settings := &ranking.Settings{Encoding: encoding}
	rules := &boards.Rules{Board: &boards.Board{}, Settings: settings, Codec: records.NewCodec(settings)}
	rules.Current = &boards.Table{Rules: rules}
	return rules.Current
}

// The checksum is no secret, so the fuzzer is given it.
func FuzzCursor(f *testing.F) {
	f.Add([]byte("\x0c838201195199kim"))
	f.Add([]byte("\x16aaaaaaaaaaaaaaaaaaaaaakim"))
	f.Add([]byte("\x03nankim"))
	f.Add([]byte("\xff"))
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, encoding := range encodings {
			table := offlineTable(encoding)
			raw := append(make([]byte, 4), body...)
			binary.BigEndian.PutUint32(raw, checksum(table, raw))
			cursor := cursorEncoding.EncodeToString(raw)
			key, player, err := (&Table{table: table}).parseCursor("after", &cursor)
			if err != nil {
				require.Equal(t, ranking.InvalidInput, ranking.CodeOf(err))
				continue
			}
			require.NotContains(t, []string{"", "nan"}, key)
			e := new(Store).entry(table, key, player, records.Note{})
			require.Equal(t, cursor, e.Cursor())
		}
	})
}

func FuzzMessage(f *testing.F) {
	f.Add("5 0 M6 0 0 1 1 1 1 0 838201195199 kim\n{}\nR7 1 1 0 0 0 0 0 838201195199 kim\n\nE8 ")
	f.Add("5 0 M6 2 2 1 1 1 2 3 aaaaaaaaaaaaaaaaaaaaaa bbbbbbbbbbbbbbbbbbbbbb kim\n\nS7 Y8 D9 ")
	f.Add("5 0 M6 0 0 0 0 0 0 0 kim\n\n")
	f.Add("5 0 T0/a b\nM6 0 0 1 1 1 1 0 838201195199 kim\n\nT0\nE7 ")
	f.Add("5 0 T0/#9.1\nL6 1 1 1 1 1 1 0 838201195199 838201195199 kim\na=b\t{}\n")
	f.Add("hello")
	f.Fuzz(func(t *testing.T, message string) {
		for _, encoding := range encodings {
			rules := offlineTable(encoding).Rules
			_, err := records.ParseMessage(rules.Codec, message)
			changes := (&Feed{hasAllTables: true}).changesIn(rules, message)
			require.NotEqual(t, err == nil, len(changes) == 0)
			for i, c := range changes {
				require.Equal(t, c.Kind == Moved || c.Kind == Relisted, c.Entry != nil)
				require.True(t, c.Kind != Removed || c.PreviousRank != nil)
				require.True(t, i == 0 || c.previous == changes[i-1].Version)
			}
		}
	})
}
