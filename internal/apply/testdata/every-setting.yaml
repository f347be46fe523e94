# Gives every field of CreateLeaderboardInput a value that is not its default, written as the API returns it.
leaderboards:
  - name: weekly
    source: laps
    order: ASC
    decimals: 3
    schedule: {unit: WEEK, length: 2, timeZone: Asia/Seoul, anchor: "2026-01-04T15:00:00Z", keep: 4}
    league:
      size: 30
      divisions:
        - {name: gold, demote: 5}
        - {name: silver, promote: 3}
    tiers:
      - {name: champion, rank: 1, division: gold, reward: {coins: 500}}
      - {name: top, percent: 12.5}
      - {name: quick, score: 61.125}
    finalAfter: 3600
    events: {kinds: [PERIOD_FINAL, LEADER_CHANGED], top: 3}
  - name: laps
    title: Laps <&> "é"
    order: ASC
    aggregation: LATEST
    ranks: DENSE
    decimals: 3
    format: DURATION
    rounding: NEAREST
    tiebreakers:
      - {name: fuel, order: ASC, decimals: 1}
    visibility: PRIVATE
    playersCanSubmit: true
    minScore: -9223372036854775.808
    maxScore: 9223372036854775.807
    opensAt: "2026-01-01T00:00:00.000001Z"
    closesAt: "2226-01-01T00:00:00Z"
    metadata: {z: 123456789012345678901234567890, a: [1.50, {b: null}], tag: <b>}
    segments:
      - {name: country, playersCanSet: true, values: [NO, SE]}
      - {name: clan, values: [], teams: {best: 5, least: 2}}
    keepRuns: true
    maxRuns: 3
    playersCanPropose: true
  - name: shared
    encoding: COMPOSITE
    redisKey: game:scores
