package boards

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"strconv"

	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// A search for receipts gives up after that many scans in a row, of that many keys each, have found none.
const emptyScans, keysPerScan = 10, 1000

// ownerOf is part of the stored format: what stands for a player in the index of receipts. Its 52 bits fit a sorted set's score.
func ownerOf(playerID string) string {
	hash := sha256.Sum256([]byte(playerID))
	return strconv.FormatUint(binary.BigEndian.Uint64(hash[:])>>12, 10)
}

// DropReceiptsOf forgets some of the player's idempotency keys, and reports whether there may be more.
func (b *Board) DropReceiptsOf(ctx context.Context, playerID string) (more bool, _ error) {
	done, err := b.writeOnce(ctx, inCurrent(&scripts.Disown{Owner: ownerOf(playerID)}))
	return done.text != "", err
}

// DropReceipts unlinks some of a buried board's receipts, and reports whether there may be more.
func (b *Board) DropReceipts(ctx context.Context) (more bool, _ error) {
	reply, err := b.registry.Clock.Write(ctx, &scripts.Shred{Board: b.opened})
	return reply.Bool(0), err
}

// DropUnindexedReceipts searches the keys of a buried board's node for the receipts that the first release wrote.
// It takes and returns a cursor, which is empty at the start and at the end. A deletion must not cost a pass over
// a large store, so receipts that are too few among its keys are left to expire.
func (b *Board) DropUnindexedReceipts(ctx context.Context, cursor string) (next string, _ error) {
	comb := &scripts.Comb{Start: b.Keys.Receipt(""), Cursor: cmp.Or(cursor, "0"), Count: keysPerScan}
	for range emptyScans {
		reply, err := b.registry.Link.Write(ctx, scripts.For(comb))
		if comb.Cursor = reply.Text(0); err != nil || comb.Cursor == "0" {
			return "", err
		}
		if reply.Int(1) > 0 {
			return comb.Cursor, nil
		}
	}
	return "", nil
}
