# Regenerate with "go generate ./...". The resolvers in graph/ are written by hand.
schema:
  - graph/schema/*.graphqls
exec:
  filename: graph/generated/executor.go
  package: generated
  worker_limit: 16 # elements of a list at once; each may start a goroutine for each of its fields
model:
  filename: graph/generated/models.go
  package: generated

skip_mod_tidy: true
omit_complexity: true # graph/document enforces the limits
omit_root_models: true
omit_typed_input_unmarshalers: true

# Types that are not listed are generated. A field has a resolver only where no Go field or method fits.
models:
  ID: { model: github.com/tiebreak/tiebreak/graph/scalar.ID }
  Int: { model: github.com/tiebreak/tiebreak/graph/scalar.Int }
  String: { model: github.com/tiebreak/tiebreak/graph/scalar.String }
  Score: { model: github.com/tiebreak/tiebreak/graph/scalar.Score }
  Time: { model: github.com/tiebreak/tiebreak/graph/scalar.Time }
  JSON: { model: github.com/tiebreak/tiebreak/graph/scalar.JSON }
  Version: { model: github.com/tiebreak/tiebreak/graph/scalar.Version }

  Aggregation: { model: github.com/tiebreak/tiebreak/ranking.Aggregation }
  Encoding: { model: github.com/tiebreak/tiebreak/ranking.Encoding }
  ErrorCode: { model: github.com/tiebreak/tiebreak/ranking.Code }
  EventKind: { model: github.com/tiebreak/tiebreak/ranking.EventKind }
  RunStatus: { model: github.com/tiebreak/tiebreak/ranking.RunStatus }
  Order: { model: github.com/tiebreak/tiebreak/ranking.Order }
  PeriodUnit: { model: github.com/tiebreak/tiebreak/ranking.PeriodUnit }
  RankStyle: { model: github.com/tiebreak/tiebreak/ranking.RankStyle }
  Visibility: { model: github.com/tiebreak/tiebreak/ranking.Visibility }
  ScoreFormat:
    model: github.com/tiebreak/tiebreak/ranking.ScoreFormat
    enum_values:
      NUMBER: { value: github.com/tiebreak/tiebreak/ranking.Number }
      DURATION: { value: github.com/tiebreak/tiebreak/ranking.Duration }
  Rounding:
    model: github.com/tiebreak/tiebreak/ranking.Rounding
    enum_values:
      NONE: { value: github.com/tiebreak/tiebreak/ranking.NoRounding }
      NEAREST: { value: github.com/tiebreak/tiebreak/ranking.RoundNearest }
      DOWN: { value: github.com/tiebreak/tiebreak/ranking.RoundDown }
      UP: { value: github.com/tiebreak/tiebreak/ranking.RoundUp }
  Role:
    model: github.com/tiebreak/tiebreak/internal/auth.Role
    enum_values:
      ADMIN: { value: github.com/tiebreak/tiebreak/internal/auth.Admin }
      MODERATOR: { value: github.com/tiebreak/tiebreak/internal/auth.Moderator }
      SERVER: { value: github.com/tiebreak/tiebreak/internal/auth.Server }
      PLAYER: { value: github.com/tiebreak/tiebreak/internal/auth.Player }
      ANONYMOUS: { value: github.com/tiebreak/tiebreak/internal/auth.Anonymous }
  RankChangeKind: { model: github.com/tiebreak/tiebreak/ranking/store.ChangeKind }

  Division: { model: github.com/tiebreak/tiebreak/ranking.Division }
  DivisionInput: { model: github.com/tiebreak/tiebreak/ranking.Division }
  LeagueRules: { model: github.com/tiebreak/tiebreak/ranking.LeagueRules }
  LeagueRulesInput: { model: github.com/tiebreak/tiebreak/ranking.LeagueRules }
  Segment: { model: github.com/tiebreak/tiebreak/ranking.Segment }
  SegmentInput: { model: github.com/tiebreak/tiebreak/ranking.Segment }
  SegmentValueInput: { model: github.com/tiebreak/tiebreak/ranking.SegmentValue }
  TeamRules: { model: github.com/tiebreak/tiebreak/ranking.TeamRules }
  TeamRulesInput: { model: github.com/tiebreak/tiebreak/ranking.TeamRules }
  Tier: { model: github.com/tiebreak/tiebreak/ranking.Tier }
  TierInput: { model: github.com/tiebreak/tiebreak/ranking.Tier }
  EventRules: { model: github.com/tiebreak/tiebreak/ranking.EventRules }
  EventRulesInput: { model: github.com/tiebreak/tiebreak/ranking.EventRules }
  Period: { model: github.com/tiebreak/tiebreak/ranking.Period }
  Schedule: { model: github.com/tiebreak/tiebreak/ranking.Schedule }
  SubmissionError: { model: github.com/tiebreak/tiebreak/ranking.Error }
  Tiebreaker: { model: github.com/tiebreak/tiebreak/ranking.Tiebreaker }
  TiebreakerInput: { model: github.com/tiebreak/tiebreak/ranking.Tiebreaker }
  LeaderboardSettings:
    model: github.com/tiebreak/tiebreak/ranking.Settings
    fields:
      id: { resolver: true }
      redisKey: { resolver: true }
      source: { resolver: true }
  CreateLeaderboardInput:
    model: github.com/tiebreak/tiebreak/ranking.Settings
    fields:
      schedule: { resolver: true }
      segments: { resolver: true }
      events: { resolver: true }

  Node: { model: github.com/tiebreak/tiebreak/graph/scalar.Node }
  Viewer:
    model: github.com/tiebreak/tiebreak/internal/auth.Caller
    fields:
      keyName: { resolver: true }
      prefix: { resolver: true }

  Ban: { model: github.com/tiebreak/tiebreak/ranking/store.Ban }
  Entry: { model: github.com/tiebreak/tiebreak/ranking/store.Entry }
  EntryEdge:
    model: github.com/tiebreak/tiebreak/ranking/store.Entry
    fields:
      node: { resolver: true }
  EntryConnection:
    model: github.com/tiebreak/tiebreak/ranking/store.Page
    fields:
      nodes: { fieldName: Entries }
      edges: { fieldName: Entries }
      totalCount: { fieldName: Total }
      pageInfo: { resolver: true }
  Leaderboard:
    model: github.com/tiebreak/tiebreak/ranking/store.Table
    fields:
      id: { resolver: true }
      name: { resolver: true }
      totalCount: { fieldName: Total }
      entries: { resolver: true }
      around: { resolver: true }
      count: { resolver: true }
      search: { resolver: true }
      bans: { resolver: true }
      ban: { resolver: true }
      table: { resolver: true }
      followers: { resolver: true }
      segmentValues: { resolver: true }
      runs: { resolver: true }
      runsLeft: { resolver: true }
      finalAt: { fieldName: WasFinalAt }
      rewards: { resolver: true }
  Run:
    model: github.com/tiebreak/tiebreak/ranking/store.Run
    fields:
      reason: { resolver: true }
  RunEdge:
    model: github.com/tiebreak/tiebreak/ranking/store.Run
    fields:
      cursor: { fieldName: ID }
      node: { resolver: true }
  RunConnection:
    model: github.com/tiebreak/tiebreak/ranking/store.RunPage
    fields:
      nodes: { fieldName: Runs }
      edges: { fieldName: Runs }
      pageInfo: { resolver: true }
  Reward: { model: github.com/tiebreak/tiebreak/ranking/store.Reward }
  Claim: { model: github.com/tiebreak/tiebreak/ranking/store.Claim }
  League: { model: github.com/tiebreak/tiebreak/ranking/store.League }
  SearchResult:
    model: github.com/tiebreak/tiebreak/ranking/store.SearchResult
    fields:
      nodes: { fieldName: Entries }
  SegmentCount:
    model: github.com/tiebreak/tiebreak/ranking/store.SegmentCount
    fields:
      totalCount: { fieldName: Total }
  Moderation:
    model: github.com/tiebreak/tiebreak/ranking/store.Moderation
    fields:
      leaderboard: { fieldName: Table }
  Player:
    model: github.com/tiebreak/tiebreak/ranking/store.Player
    fields:
      id: { resolver: true }
  RankChange:
    model: github.com/tiebreak/tiebreak/ranking/store.Change
    fields:
      playerId: { resolver: true }
  Submission:
    model: github.com/tiebreak/tiebreak/ranking/store.Result
    fields:
      leaderboard: { fieldName: Table }
      followers: { resolver: true }
  PlayerStanding:
    model: github.com/tiebreak/tiebreak/ranking/live.Standing
    fields:
      totalCount: { fieldName: Total }

  SubmitScoreInput:
    fields:
      tiebreakers: { type: "[]github.com/tiebreak/tiebreak/ranking.Score" }
      segments: { type: "[]github.com/tiebreak/tiebreak/ranking.SegmentValue" }
  # Where a field is omittable, null clears what leaving it out keeps.
  SetScoreInput:
    fields:
      tiebreakers: { type: "[]github.com/tiebreak/tiebreak/ranking.Score" }
      metadata: { omittable: true }
  PlayerInput:
    fields:
      name: { omittable: true }
      metadata: { omittable: true }
  UpdateLeaderboardInput:
    fields:
      format: { omittable: true }
      rounding: { omittable: true }
      title: { omittable: true }
      visibility: { omittable: true }
      playersCanSubmit: { omittable: true }
      minScore: { omittable: true }
      maxScore: { omittable: true }
      opensAt: { omittable: true }
      closesAt: { omittable: true }
      segments: { omittable: true }
      keepRuns: { omittable: true }
      maxRuns: { omittable: true }
      playersCanPropose: { omittable: true }
      tiers: { omittable: true }
      finalAfter: { omittable: true }
      events: { omittable: true }
      keep: { omittable: true }
      metadata: { omittable: true }
