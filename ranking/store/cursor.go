package store

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
)

// A cursor is a checksum, the key's length, the key and the player. It names a place in the order,
// which outlives the entry. The checksum starts from the table's salt.
const cursorHead = crc32.Size + 1

var cursorEncoding = base64.RawURLEncoding.Strict()

// Cursor returns the entry's place in its table, for [Range].
func (e *Entry) Cursor() string {
	raw := make([]byte, cursorHead, cursorHead+len(e.key)+len(e.PlayerID))
	raw[crc32.Size] = byte(len(e.key))
	raw = append(append(raw, e.key...), e.PlayerID...)
	binary.BigEndian.PutUint32(raw, checksum(e.table, raw))
	return cursorEncoding.EncodeToString(raw)
}

func checksum(t *boards.Table, cursor []byte) uint32 {
	return crc32.Update(t.Salt, crc32.IEEETable, cursor[crc32.Size:])
}

// parseCursor returns an empty key for a nil cursor.
func (t *Table) parseCursor(field string, cursor *string) (key, playerID string, err error) {
	if cursor == nil {
		return "", "", nil
	}
	raw, err := cursorEncoding.DecodeString(*cursor)
	if err == nil && len(raw) > cursorHead && binary.BigEndian.Uint32(raw) == checksum(t.table, raw) {
		rest := string(raw[cursorHead:])
		if split := int(raw[crc32.Size]); split <= len(rest) && t.table.Rules.Codec.IsKey(rest[:split]) {
			return rest[:split], rest[split:], nil
		}
	}
	return "", "", ranking.Errorf(ranking.InvalidInput, "%s: is not a cursor of this leaderboard, period and table", field)
}
