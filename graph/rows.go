package graph

import (
	"encoding/json"
	"maps"
	"time"

	"github.com/tiebreak/tiebreak/graph/generated"
	"github.com/tiebreak/tiebreak/graph/render"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/live"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// rowTypes are the types that come in bulk, which skip gqlgen's work for each field. A selection is left to
// gqlgen if it has a field that is not listed, takes arguments, or has a resolver that is not called here.
var rowTypes = map[string]render.Root{
	"Entry":               render.RootOf(entryType),
	"EntryConnection":     render.RootOf(pageType),
	"Submission":          render.RootOf(submissionType),
	"[SubmissionResult!]": render.RootOf(render.List(resultType)),
	"RankChange":          render.RootOf(changeType),
	"PlayerStanding":      render.RootOf(standingType),
}

var (
	optionalInt    = render.Optional(render.Int)
	optionalString = render.Optional(render.String)
)

var playerType = render.Object("Player", render.Fields[store.Player]{
	"id":       render.Resolved(render.String, playerFields{}.ID),
	"playerId": render.Field(render.String, func(p *store.Player) string { return p.PlayerID }),
	"name":     render.Field(optionalString, func(p *store.Player) *string { return p.Name }),
	"metadata": render.Field(render.JSON, func(p *store.Player) json.RawMessage { return p.Metadata }),
})

var periodType = render.Object("Period", render.Fields[ranking.Period]{
	"start": render.Field(render.Time, func(p *ranking.Period) time.Time { return p.Start }),
	"end":   render.Field(render.Time, func(p *ranking.Period) time.Time { return p.End }),
})

var tierType = render.Object("Tier", render.Fields[ranking.Tier]{
	"name":   render.Field(render.String, func(t *ranking.Tier) string { return t.Name }),
	"reward": render.Field(render.JSON, func(t *ranking.Tier) json.RawMessage { return t.Reward }),
})

var runType = render.Object("Run", render.Fields[store.Run]{
	"id":     render.Field(render.String, func(r *store.Run) string { return r.ID }),
	"status": render.Field(render.String, func(r *store.Run) string { return string(r.Status) }),
})

var entryType = render.Object("Entry", render.Fields[store.Entry]{
	"playerId":    render.Field(render.String, func(e *store.Entry) string { return e.PlayerID }),
	"player":      render.Read(playerType, (*store.Entry).Player),
	"rank":        render.Field(render.Int, func(e *store.Entry) int { return e.Rank }),
	"score":       render.Field(render.Score, func(e *store.Entry) ranking.Score { return e.Score }),
	"scoreText":   render.Field(render.String, (*store.Entry).ScoreText),
	"display":     render.Field(render.String, (*store.Entry).Display),
	"storedScore": render.Field(optionalString, (*store.Entry).StoredScore),
	"tiebreakers": render.Field(render.List(render.Score), func(e *store.Entry) []ranking.Score { return e.Tiebreakers }),
	"achievedAt":  render.Field(render.Time, func(e *store.Entry) time.Time { return e.AchievedAt }),
	"topPercent":  render.Field(render.Float, (*store.Entry).TopPercent),
	"metadata":    render.Field(render.JSON, func(e *store.Entry) json.RawMessage { return e.Metadata }),
	"tier":        render.Read(tierType, (*store.Entry).Tier),
})

var edgeType = render.Object("EntryEdge", render.Fields[store.Entry]{
	"cursor": render.Field(render.String, (*store.Entry).Cursor),
	"node":   render.Resolved(entryType, edgeFields{}.Node),
})

var pageInfoType = render.Object("PageInfo", render.Fields[generated.PageInfo]{
	"hasNextPage":     render.Field(render.Boolean, func(p *generated.PageInfo) bool { return p.HasNextPage }),
	"hasPreviousPage": render.Field(render.Boolean, func(p *generated.PageInfo) bool { return p.HasPreviousPage }),
	"startCursor":     render.Field(optionalString, func(p *generated.PageInfo) *string { return p.StartCursor }),
	"endCursor":       render.Field(optionalString, func(p *generated.PageInfo) *string { return p.EndCursor }),
})

var pageType = render.Object("EntryConnection", render.Fields[store.Page]{
	"nodes":      render.Field(render.List(entryType), func(p *store.Page) []*store.Entry { return p.Entries }),
	"edges":      render.Field(render.List(edgeType), func(p *store.Page) []*store.Entry { return p.Entries }),
	"pageInfo":   render.Resolved(pageInfoType, pageFields{}.PageInfo),
	"totalCount": render.Field(render.Int, func(p *store.Page) int { return p.Total }),
	"period":     render.Field(periodType, func(p *store.Page) *ranking.Period { return p.Period }),
	"version":    render.Field(render.Version, func(p *store.Page) int64 { return p.Version }),
})

var submissionType = func() render.Type[*store.Result] {
	fields := maps.Clone(followerFields)
	fields["followers"] = render.Resolved(render.List(render.Object("Submission", followerFields)), submissionFields{}.Followers)
	return render.Object("Submission", fields)
}()

// followerFields are all but followers, which a follower never has.
var followerFields = render.Fields[store.Result]{
	"entry":        render.Field(entryType, func(r *store.Result) *store.Entry { return r.Entry }),
	"previousRank": render.Field(optionalInt, func(r *store.Result) *int { return r.PreviousRank }),
	"changed":      render.Field(render.Boolean, func(r *store.Result) bool { return r.Changed }),
	"replayed":     render.Field(render.Boolean, func(r *store.Result) bool { return r.Replayed }),
	"version":      render.Field(render.Version, func(r *store.Result) int64 { return r.Version }),
	"run":          render.Read(runType, (*store.Result).Run),
}

var refusalType = render.Object("SubmissionError", render.Fields[ranking.Error]{
	"code":    render.Field(render.String, func(e *ranking.Error) string { return string(e.Code) }),
	"message": render.Field(render.String, (*ranking.Error).Error),
})

var resultType = render.Object("SubmissionResult", render.Fields[generated.SubmissionResult]{
	"submission": render.Field(submissionType, func(r *generated.SubmissionResult) *store.Result { return r.Submission }),
	"error":      render.Field(refusalType, func(r *generated.SubmissionResult) *ranking.Error { return r.Error }),
})

var changeType = render.Object("RankChange", render.Fields[store.Change]{
	"kind":          render.Field(render.String, func(c *store.Change) string { return string(c.Kind) }),
	"version":       render.Field(render.Version, func(c *store.Change) int64 { return c.Version }),
	"playerId":      render.Resolved(optionalString, changeFields{}.PlayerID),
	"player":        render.Read(playerType, (*store.Change).Player),
	"entry":         render.Field(entryType, func(c *store.Change) *store.Entry { return c.Entry }),
	"previousRank":  render.Field(optionalInt, func(c *store.Change) *int { return c.PreviousRank }),
	"previousScore": render.Field(render.Optional(render.Score), func(c *store.Change) *ranking.Score { return c.PreviousScore }),
	"period":        render.Field(periodType, func(c *store.Change) *ranking.Period { return c.Period }),
})

var standingType = render.Object("PlayerStanding", render.Fields[live.Standing]{
	"entry":        render.Field(entryType, func(s *live.Standing) *store.Entry { return s.Entry }),
	"previousRank": render.Field(optionalInt, func(s *live.Standing) *int { return s.PreviousRank }),
	"totalCount":   render.Field(render.Int, func(s *live.Standing) int { return s.Total }),
	"period":       render.Field(periodType, func(s *live.Standing) *ranking.Period { return s.Period }),
	"version":      render.Field(render.Version, func(s *live.Standing) int64 { return s.Version }),
})
