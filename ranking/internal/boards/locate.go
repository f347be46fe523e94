package boards

import (
	"context"
	"encoding/binary"
	"math"
	"strconv"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// Locate returns the [Table.SortKey] of each of one or more players, and the board's version.
// It ranks nobody and reads no metadata, so it costs Redis a fraction of what their entries would.
func (t *Table) Locate(ctx context.Context, playerIDs []string) (sortKeys []string, version int64, err error) {
	b := t.Rules.Board
	reply, err := b.registry.Link.Read(ctx, t.Rules.variant.Call(&scripts.Locate{State: b.opened.State, Table: t.opened, Scope: t.scope, Players: playerIDs}))
	if err != nil {
		return nil, 0, err
	}
	if len(reply) == 0 {
		return nil, 0, b.gone
	}
	sortKeys = reply.List(1).Texts()
	for i, key := range sortKeys {
		sortKeys[i] = t.SortKey(key)
	}
	return sortKeys, reply.Int64(0), nil
}

// SortKey turns an entry's key into bytes that sort best first, and no key into nothing.
// Only COMPOSITE keys can be equal, and then the greater player id is the better.
func (t *Table) SortKey(key string) string {
	if key == "" || t.Rules.Settings.Encoding != ranking.Composite {
		return key
	}
	value, _ := strconv.ParseFloat(key, 64) // Redis wrote it
	bits := math.Float64bits(value)
	if value >= 0 {
		bits = ^bits & math.MaxInt64
	}
	return string(binary.BigEndian.AppendUint64(nil, bits))
}
