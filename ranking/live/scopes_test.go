package live_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

var (
	byClan = ranking.Settings{Segments: []ranking.Segment{{Name: "clan", Teams: &ranking.TeamRules{Best: new(2)}}, {Name: "land"}}}
	clans  = ranking.Scope{Segment: "clan"}
)

func clan(value string) ranking.Scope { return ranking.Scope{Segment: "clan", Value: value} }

func (s *server) submitFor(clan, player string, score int64) *store.Result {
	return must(s.store.Submit(s.Context(), store.Submission{
		Board: board, PlayerID: player, Score: ranking.Whole(score), Segments: []ranking.SegmentValue{{Name: "clan", Value: &clan}},
	}))
}

func (s *server) assign(player, segment, value string) {
	change := store.SegmentChange{Board: board, PlayerID: player, Segments: []ranking.SegmentValue{{Name: segment, Value: &value}}}
	must(s.store.SetSegments(s.Context(), change))
}

func (s *server) standingIn(table live.Choice, player string) *live.Subscription[*live.Standing] {
	return must(s.hub.Standing(s.Context(), live.StandingOptions{Board: board, Table: table, PlayerID: player}))
}

// settled is for a bubble. It returns the value that waits once the hub has had time to send it, or nil.
func settled[T any](subscription *live.Subscription[*T]) *T {
	time.Sleep(100 * time.Millisecond)
	synctest.Wait()
	select {
	case value := <-subscription.C:
		return value
	default:
		return nil
	}
}

func TestAFeedHasOnlyItsOwnTablesMoves(t *testing.T) {
	each(t, byClan, func(s *server) {
		start := s.submitFor("foxes", "first", 9).Table.Version
		want := map[ranking.Scope][]string{
			{}:           {"MOVED ant to 2", "MOVED bee to 2", "RESET"},
			clan("owls"): {"MOVED ant to 1", "MOVED bee to 1", "REMOVED ant from 2", "RESET"},
			clan("none"): {"RESET"},
			clans:        {"MOVED owls to 2", "MOVED owls from 2 to 1", "MOVED foxes from 2 to 1", "MOVED owls from 2 to 2", "RESET"},
		}
		feeds := map[ranking.Scope]*live.Subscription[*store.Change]{}
		for scope := range want {
			feeds[scope] = s.changes(live.ChangesOptions{Table: scope})
			s.expect(feeds[scope], "SYNC")
		}
		s.submitFor("owls", "ant", 5)
		s.submitFor("owls", "bee", 6)
		s.assign("bee", "land", "NZ")
		s.assign("ant", "clan", "foxes")
		must(s.store.Reset(s.Context(), board))

		other := newServer(s.T, s.client)
		for scope, lines := range want {
			s.expect(feeds[scope], lines...)
			// Each change is a place to resume from, also one in the middle of a write.
			for seen, after := 0, start; seen < len(lines); seen++ {
				resumed := other.changes(live.ChangesOptions{Table: scope, After: new(after)})
				after = s.expect(resumed, lines[seen]).Version
				s.expect(resumed, lines[seen+1:]...)
			}
		}
	})
}

func TestTopCountsInTheChosenTable(t *testing.T) {
	inBubble(t, nil, func(s *server) {
		s.create(byClan)
		s.submitFor("foxes", "first", 9)
		feed := s.changes(live.ChangesOptions{Table: clan("owls"), Top: new(1)})
		s.expect(feed, "SYNC")
		s.submitFor("owls", "ant", 5)
		leftOut := s.submitFor("owls", "bee", 4).Version
		checkpoint := s.expect(feed, "MOVED ant to 1", "CHECKPOINT").Version
		require.Greater(s, checkpoint, leftOut, "the owls' move comes after the whole table's")

		s.submitFor("owls", "bee", 6)
		s.expect(s.changes(live.ChangesOptions{Table: clan("owls"), After: &checkpoint}), "MOVED bee from 2 to 1")
	})
}

func TestAQuietTableGetsCheckpointsWhileItsBoardIsBusy(t *testing.T) {
	inBubble(t, nil, func(s *server) {
		s.create(byClan)
		feed := s.changes(live.ChangesOptions{Table: clan("owls"), Top: new(1)})
		s.expect(feed, "SYNC")
		elsewhere := s.submitFor("foxes", "ant", 1).Version
		require.GreaterOrEqual(s, s.expect(feed, "CHECKPOINT").Version, elsewhere)
	})
}

func TestRowsShowAChangeOfSegmentOnlyIfAsked(t *testing.T) {
	inBubble(t, nil, func(s *server) {
		s.create(byClan)
		s.submitFor("owls", "ant", 1)
		for i, scope := range []ranking.Scope{{}, clan("owls")} {
			table, land := live.Choice{Scope: scope}, fmt.Sprint("land ", i)
			plain, asking := s.table(live.TableOptions{Table: table, First: 1}), s.table(live.TableOptions{Table: table, First: 1, Segments: true})
			require.True(s, next(s, plain).Entries[0].Same(next(s, asking).Entries[0]))
			s.assign("ant", "land", land)
			require.Equal(s, &land, must(settled(asking).Entries[0].Segment("land")))
			require.Nil(s, settled(plain))
		}
	})
}

func TestRowsThatAreWatchedGainASegment(t *testing.T) {
	inBubble(t, nil, func(s *server) {
		s.create(ranking.Settings{})
		s.submit("ant", 1)
		s.submit("bee", 1)
		top := s.table(live.TableOptions{First: 2, Segments: true})
		next(s, top)
		must(s.store.Update(s.Context(), board, func(settings *ranking.Settings) { settings.Segments = byClan.Segments }))
		owls := s.standingIn(live.Choice{Scope: clan("owls")}, "bee")
		require.Nil(s, next(s, owls).Entry)

		s.assign("bee", "clan", "owls")
		entries := settled(top).Entries
		require.Equal(s, []*string{nil, new("owls")}, []*string{must(entries[0].Segment("clan")), must(entries[1].Segment("clan"))})
		require.Equal(s, "1:bee=1 ", rows(settled(owls).Entry))
	})
}

func TestATeamHasTheProfileOfItsSegmentAndValue(t *testing.T) {
	inBubble(t, nil, func(s *server) {
		ctx, teams := s.Context(), live.Choice{Scope: clans}
		rename := func(id, name string) {
			must(s.store.UpdatePlayer(ctx, id, store.PlayerUpdate{SetName: true, Name: &name}))
		}
		s.create(byClan)
		rename("owls", "a player")
		rename("clan:owls", "The Owls")
		feed := s.changes(live.ChangesOptions{Table: clans})
		s.submitFor("owls", "owls", 1)
		top := s.table(live.TableOptions{Table: teams, First: 1, Profiles: true})
		standing := must(s.hub.Standing(ctx, live.StandingOptions{Board: board, Table: teams, PlayerID: "owls", Profile: true}))

		move := s.expect(feed, "SYNC", "MOVED owls to 1")
		require.Equal(s, "The Owls", *must(move.Player(ctx)).Name)
		for _, e := range []*store.Entry{move.Entry, next(s, top).Entries[0], next(s, standing).Entry} {
			require.Equal(s, "The Owls", *must(e.Player(ctx)).Name)
		}
		rename("clan:owls", "Night Owls")
		require.Equal(s, "Night Owls", *must(next(s, top).Entries[0].Player(ctx)).Name)
	})
}

func TestAFollowersFeedMovesOnlyWithItsTables(t *testing.T) {
	each(t, byClan, func(s *server) {
		ctx := s.Context()
		must(s.store.Create(ctx, ranking.Settings{Name: "sum", Source: new(board), Aggregation: ranking.Sum}))
		source, feed := s.changes(live.ChangesOptions{}), must(s.hub.Changes(ctx, live.ChangesOptions{Board: "sum", Table: clan("owls")}))
		s.submitFor("owls", "ant", 5)
		s.submit("ant", 1)
		require.Equal(s, ranking.Whole(6), s.expect(feed, "SYNC", "MOVED ant to 1", "MOVED ant from 1 to 1").Entry.Score)

		must(s.store.Update(ctx, "sum", func(settings *ranking.Settings) { settings.ClosesAt = new(time.Now().Add(-time.Hour)) }))
		s.submitFor("owls", "bee", 9)
		s.assign("ant", "clan", "foxes")
		must(s.store.Reset(ctx, board))
		must(s.store.Ban(ctx, board, "ant", nil))
		s.expect(feed, "REMOVED ant from 1")
		s.expect(source, "SYNC", "MOVED ant to 1", "MOVED bee to 1", "RESET")
	})
}

func TestATableThatTheBoardLacksIsRefusedByName(t *testing.T) {
	each(t, byClan, func(s *server) {
		ctx := s.Context()
		settings := ladder(time.Hour)
		settings.Name = "ladder"
		must(s.store.Create(ctx, settings))
		for _, c := range []struct {
			board   string
			table   live.Choice
			message string
		}{
			{board, live.Choice{Scope: ranking.Scope{Segment: "age", Value: "9"}}, `segment: the leaderboard has no segment named "age"`},
			{board, live.Choice{Scope: ranking.Scope{Segment: "land"}}, `segment: "land" has no teams`},
			{board, live.Choice{Scope: clan("two\nlines")}, "value: "},
			{board, live.Choice{Scope: ranking.Scope{Division: "gold", Number: 1}}, "division: the leaderboard has no leagues"},
			{board, live.Choice{LeagueOf: new("ant")}, "leagueOf: the leaderboard has no leagues"},
			{"ladder", live.Choice{Scope: ranking.Scope{Division: "tin", Number: 1}}, `no division named "tin"`},
			{"ladder", live.Choice{Scope: ranking.Scope{Division: "gold", Number: -1}}, "table: "},
			{"ladder", live.Choice{Scope: ranking.Scope{Division: "gold"}, LeagueOf: new("ant")}, "leagueOf: cannot be given with another table"},
			{"ladder", live.Choice{LeagueOf: new("")}, "leagueOf: "},
		} {
			for _, allow := range []store.Guard{nil, func(*ranking.Settings) error { return store.NoSuchBoard(c.board) }} {
				_, standingErr := s.hub.Standing(ctx, live.StandingOptions{Board: c.board, Table: c.table, PlayerID: "ant", Allow: allow})
				_, rowsErr := s.hub.Table(ctx, live.TableOptions{Board: c.board, Table: c.table, First: 1, Allow: allow})
				errs := []error{standingErr, rowsErr}
				if c.table.LeagueOf == nil {
					_, err := s.hub.Changes(ctx, live.ChangesOptions{Board: c.board, Table: c.table.Scope, Allow: allow})
					errs = append(errs, err)
				}
				for _, err := range errs {
					if allow != nil {
						require.Equal(s, store.NoSuchBoard(c.board), err, "a hidden board tells nothing of its settings")
						continue
					}
					require.ErrorContains(s, err, c.message)
					require.Equal(s, ranking.InvalidInput, ranking.CodeOf(err))
				}
			}
		}
	})
}

func TestEachOfManyTablesKeepsItsOwnThrottle(t *testing.T) {
	inBubble(t, nil, func(s *server) {
		s.create(byClan)
		var tables, standings []<-chan []arrival
		throttleOf := func(i int) time.Duration { return time.Duration(1+i*7%12) * time.Second }
		for i, id := range playerIDs(12) {
			table, last := live.Choice{Scope: clan(id)}, "1:"+id+"=2 "
			top := s.table(live.TableOptions{Table: table, First: 1, Throttle: throttleOf(i)})
			standing := must(s.hub.Standing(s.Context(), live.StandingOptions{Board: board, Table: table, PlayerID: id, Throttle: 2 * throttleOf(i)}))
			tables = append(tables, arrivals(top, func(page *store.Page) string { return rows(page.Entries...) }, last))
			standings = append(standings, arrivals(standing, func(s *live.Standing) string { return rows(s.Entry) }, last))
			synctest.Wait()
		}
		for _, id := range playerIDs(12) {
			time.Sleep(50 * time.Millisecond)
			s.submitFor(id, id, 1)
			s.submitFor(id, id, 2)
		}
		for i, id := range playerIDs(12) {
			require.Equal(s, []arrival{{0, ""}, {throttleOf(i), "1:" + id + "=2 "}}, <-tables[i])
			require.Equal(s, []arrival{{0, ""}, {2 * throttleOf(i), "1:" + id + "=2 "}}, <-standings[i])
		}
	})
}
