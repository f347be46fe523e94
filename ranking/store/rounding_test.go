package store

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
)

const third = "0.3333333333333333333333333333"

var bySeconds = []ranking.Tiebreaker{{Name: "seconds", Order: ranking.Asc, Decimals: 1}}

// sent reads a score and then its tiebreakers, such as "5 80.45".
func sent(player, columns string) Submission {
	var values []ranking.Score
	for text := range strings.FieldsSeq(columns) {
		values = append(values, must(ranking.ParseUnrounded(text)))
	}
	return Submission{PlayerID: player, Score: values[0], Tiebreakers: values[1:]}
}

func shown(entries ...*Entry) (lines []string) {
	for _, e := range entries {
		lines = append(lines, fmt.Sprint(e.PlayerID, " ", e.Display(), " ", e.Tiebreakers))
	}
	return lines
}

func (w *world) requireShown(table *Table, want ...string) {
	w.Helper()
	require.Equal(w, want, shown(must(table.Entries(w.Context(), Range{})).Entries...))
}

// outcomeOf prints a submission's entry, or the code of its refusal.
func (w *world) outcomeOf(s Submission) string {
	result, err := w.try(s)
	if err != nil {
		return string(ranking.CodeOf(err))
	}
	return shown(result.Entry)[0] + map[bool]string{true: " again"}[result.Replayed]
}

// notate changes the board through another server, so that this one's rules are stale.
func (w *world) notate(format ranking.ScoreFormat, rounding ranking.Rounding) error {
	return errOf(w.otherServer().Update(w.Context(), w.name, func(s *ranking.Settings) { s.Format, s.Rounding = format, rounding }))
}

func TestBoundsSeeTheRoundedValue(t *testing.T) {
	each(t, func(w *world) {
		least, most := ranking.ScoreFromUnits(-1, 2), ranking.ScoreFromUnits(958, 2)
		w.start(ranking.Settings{Aggregation: ranking.Latest, Decimals: 2, MinScore: &least, MaxScore: &most})
		for rounding, want := range map[ranking.Rounding]map[string]string{
			ranking.NoRounding: {"9.580": "9.58", "9.579": "INVALID_INPUT", third: "INVALID_INPUT"},
			ranking.RoundNearest: {
				"0.30000000000000004": "0.30", "2.675": "2.68", "-0.005": "-0.01", "9.584": "9.58", "9.585": "SCORE_OUT_OF_RANGE",
				"-0.0149": "-0.01", "-0.015": "SCORE_OUT_OF_RANGE", "99999999999999999999" + third[1:]: "SCORE_OUT_OF_RANGE",
			},
			ranking.RoundDown: {"9.589": "9.58", "-0.019": "-0.01", third: "0.33"},
			ranking.RoundUp:   {"9.571": "9.58", "9.580": "9.58", "9.581": "SCORE_OUT_OF_RANGE", "5e-324": "0.01"},
		} {
			require.NoError(w, w.notate(ranking.Number, rounding))
			for score, outcome := range want {
				require.Equal(w, outcome, strings.Trim(w.outcomeOf(sent("p", score)), "p []"), "%s, %q", score, rounding)
			}
		}
	})
}

func TestAnIdempotencyKeyGoesByTheValuesSent(t *testing.T) {
	each(t, func(w *world) {
		keyed := func(key, columns string) string {
			s := sent("ant", columns)
			s.IdempotencyKey = key
			return w.outcomeOf(s)
		}
		for _, encoding := range encodings {
			w.start(ranking.Settings{Aggregation: ranking.Sum, Encoding: encoding})
			require.Equal(w, "ant 10 []", keyed("plain", "10"))
			require.NoError(w, w.notate(ranking.Number, ranking.RoundUp))
			require.Equal(w, "ant 13 []", keyed("float", "2.25"))
			require.Equal(w, "ant 14 []", keyed("long", third))
			for _, rounding := range []ranking.Rounding{ranking.RoundUp, ranking.RoundDown, ranking.NoRounding} {
				require.NoError(w, w.notate(ranking.Number, rounding))
				require.Equal(w, []string{"ant 10 [] again", "ant 13 [] again", "ant 14 [] again", "ant 14 [] again"},
					[]string{keyed("plain", "1e1"), keyed("float", "2.250"), keyed("long", third), keyed("long", third[2:]+"0E-29")}, rounding)
				for key, other := range map[string]string{"plain": "9.9", "float": "3", "long": third + "3"} {
					require.Equal(w, "IDEMPOTENCY_CONFLICT", keyed(key, other), "%s, %q", key, rounding)
				}
			}
			require.Equal(w, "INVALID_INPUT", keyed("new", "2.25"))
			require.Equal(w, "ant 16 []", keyed("new", "2"), "a refusal does not use up its key")
		}

		w.start(ranking.Settings{Tiebreakers: bySeconds, Rounding: ranking.RoundNearest})
		require.Equal(w, []string{"ant 5 [80.5]", "ant 5 [80.5] again", "IDEMPOTENCY_CONFLICT"},
			[]string{keyed("k", "5 80.45"), keyed("k", "5 80.450"), keyed("k", "5 80.5")})
	})
}

func TestEveryWayInRoundsScoresAndTiebreakers(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		w.start(ranking.Settings{
			Decimals: 1, Rounding: ranking.RoundNearest, Tiebreakers: bySeconds, KeepRuns: true,
			Segments: []ranking.Segment{{Name: "clan", Teams: &ranking.TeamRules{}}},
			Tiers:    []ranking.Tier{{Name: "gold", Score: new(ranking.Whole(5))}},
		})
		ant, bee, cat := sent("ant", "5 80.5"), sent("bee", "4.95 80.44"), sent("cat", "5.04 80.25")
		ant.Segments, bee.Segments, cat.Board = valueIn("clan", "owls"), valueIn("clan", "owls"), w.name
		must(w.try(ant))
		result := must(w.try(bee))
		require.Equal(w, "gold", must(result.Entry.Tier(ctx)).Name)
		w.requireShown(w.table(), "bee 5.0 [80.4]", "ant 5.0 [80.5]")
		w.requireShown(w.in(ranking.Scope{Segment: "clan"}), "owls 10.0 [160.9]")

		for columns, want := range map[string]int{"5.04 80.34": 1, "4.96 80.35": 2, "5 80.45": 3, "5.05 99": 1, "4.94 0": 3} {
			s := sent("", columns)
			require.Equal(w, want, must(w.table().RankOf(ctx, s.Score, s.Tiebreakers)), columns)
		}
		require.Equal(w, 3, must(w.table().RankOf(ctx, cat.Score, nil)))
		require.Equal(w, 2, must(w.table().Count(ctx, &ant.Score, &ant.Score)))
		require.Equal(w, ranking.InvalidInput, codeOf(w.table().Count(ctx, &bee.Score, nil)), "a bound is not rounded")

		proposal := must(w.Propose(ctx, cat))
		require.Equal(w, "5 [80.3] 5 [80.4]", fmt.Sprint(proposal.Score, proposal.Tiebreakers, must(result.Run(ctx)).Score, must(result.Run(ctx)).Tiebreakers))
		fix := sent("ant", "7.25 -0.05")
		must(w.SetScore(ctx, Correction{Board: w.name, PlayerID: "ant", Score: fix.Score, Tiebreakers: fix.Tiebreakers}))
		must(w.SetScore(ctx, Correction{Board: w.name, PlayerID: "bee", Score: sent("", third).Score}))
		w.requireShown(w.in(ranking.Scope{Segment: "clan"}), "owls 7.6 [80.3]")

		require.NoError(w, w.notate(ranking.Number, ranking.NoRounding))
		w.judge(proposal, ranking.Counted)
		w.requireShown(w.table(), "ant 7.3 [-0.1]", "cat 5.0 [80.3]", "bee 0.3 [80.4]")
		require.EqualError(w, errOf(w.try(sent("ant", "9 80.45"))), "tiebreakers: 80.45 has more than the 1 decimals allowed")
		require.Equal(w, ranking.ScoreOutOfRange, codeOf(w.try(sent("ant", "9 9223372036854775807"))))
	})
}

func TestAFollowerHasItsSourcesFormatAndTakesRoundedScores(t *testing.T) {
	each(t, func(w *world) {
		w.start(ranking.Settings{Format: ranking.Duration, Rounding: ranking.RoundUp, Tiebreakers: bySeconds})
		sum := w.follow("sum", ranking.Settings{Aggregation: ranking.Sum})
		w.follow("sum", ranking.Settings{Aggregation: ranking.Sum, Format: ranking.Duration, Tiebreakers: bySeconds})
		settings := sum.table().Settings
		require.Equal(w, []any{ranking.Duration, ranking.NoRounding, bySeconds}, []any{settings.Format, settings.Rounding, settings.Tiebreakers})
		must(w.try(sent("ant", "60.1 0.11")))
		require.Equal(w, []string{"ant 2:02 [0.4]"}, shown(must(w.try(sent("ant", "60.1 0.11"))).Followers()[0].Entry))
		require.ErrorContains(w, sum.notate(ranking.Number, ranking.NoRounding), "format: a follower")
		require.ErrorContains(w, sum.notate(ranking.Duration, ranking.RoundUp), "rounding: cannot be set on a follower")

		version := sum.table().Version
		require.NoError(w, w.notate(ranking.Duration, ranking.RoundDown))
		require.Equal(w, version, sum.table().Version, "its own settings are as they were")
		require.NoError(w, w.notate(ranking.Number, ranking.RoundDown))
		require.Equal(w, []string{"ant 182 [0.5]"}, shown(must(w.try(sent("ant", "60.1 0.11"))).Followers()[0].Entry))
		w.requireShown(sum.table(), "ant 182 [0.5]")
		w.follow("sum", ranking.Settings{Aggregation: ranking.Sum}) // as a deploy script repeats it

		for field, settings := range map[string]ranking.Settings{
			"format": {Format: ranking.Duration}, "rounding": {Rounding: ranking.RoundDown},
			"tiebreakers": {Tiebreakers: []ranking.Tiebreaker{{Name: "seconds", Order: ranking.Asc, Decimals: 2}}},
		} {
			settings.Name, settings.Source = "other", &w.name
			err := errOf(w.Create(w.Context(), settings))
			require.Equal(w, ranking.InvalidInput, ranking.CodeOf(err))
			require.ErrorContains(w, err, field+": ")
		}
	})
}

// Such a board is above the plain level, and yet its scripts get no layout.
func TestACompositeBoardWithAFormatOrRoundingDoesAllThatAPlainOneDoes(t *testing.T) {
	each(t, func(w *world) {
		ctx := w.Context()
		boards := []ranking.Settings{
			{RedisKey: new("raised")}, {Format: ranking.Duration},
			{RedisKey: new("born"), Rounding: ranking.RoundUp}, {},
		}
		if redistest.LuaUnderRace(w.client) {
			boards = boards[:1]
		}
		for _, settings := range boards {
			settings.Encoding = ranking.Composite
			w.start(settings)
			must(w.try(Submission{PlayerID: "secret", Score: ranking.Whole(70), Metadata: []byte(`{"a":1}`), IdempotencyKey: "k"}))
			require.NoError(w, w.notate(ranking.Duration, ranking.RoundUp))
			require.Equal(w, "2", w.client.HGet(ctx, w.state(), "level").Val())

			require.Equal(w, "ant 1:01 []", w.outcomeOf(sent("ant", "60.2")))
			require.Equal(w, "SCORE_OUT_OF_RANGE", w.outcomeOf(sent("ant", "900719.1")))
			must(w.SetScore(ctx, Correction{Board: w.name, PlayerID: "bee", Score: sent("", third).Score}))
			table := w.table()
			w.requireShown(table, "secret 1:10 []", "ant 1:01 []", "bee 0:01 []")
			require.Equal(w, 3, must(table.RankOf(ctx, sent("", "59.5").Score, nil)))
			require.Nil(w, must(w.entry("ant").Tier(ctx)))
			require.Nil(w, must(table.FinalAt(ctx)))
			require.Equal(w, ranking.InvalidInput, codeOf(w.Finalize(ctx, w.name, nil)))
			require.Equal(w, ranking.InvalidInput, codeOf(w.propose("ant", 1)))
			require.Contains(w, w.listed(ctx, maxRows, ranking.Public), w.name)

			must(w.Ban(ctx, w.name, "secret", nil))
			require.Equal(w, "PLAYER_BANNED", w.outcomeOf(sent("secret", "1")))
			must(w.Remove(ctx, Removal{Board: w.name, PlayerID: "bee"}))
			w.requireRows("1 ant 61")
			must(w.Unban(ctx, w.name, "secret"))
			w.requireRows("1 secret 70", "2 ant 61")
			require.Equal(w, 1, must(w.Erase(ctx, "secret")))
			require.NotContains(w, fmt.Sprint(w.contents()), "secret")
			must(w.Reset(ctx, w.name))
			w.requireRows()

			w.submit("cat", 5)
			require.True(w, must(w.Delete(ctx, w.name)))
			if settings.RedisKey != nil {
				w.start(ranking.Settings{Encoding: ranking.Composite, RedisKey: settings.RedisKey})
				w.requireShown(w.table(), "cat 5 []")
				must(w.Delete(ctx, w.name))
				w.client.Del(ctx, *settings.RedisKey)
			}
			w.requireTidy()
		}
	})
}
