// Package peek shows package live what package store must not export, since an export is promised for good.
// Package store sets these functions. It imports this package, so its types appear here as any.
package peek

import (
	"github.com/tiebreak/tiebreak/ranking/internal/boards"
	"github.com/tiebreak/tiebreak/ranking/internal/records"
)

var (
	// Table returns the engine's form of a *store.Table.
	Table func(table any) *boards.Table
	// Move returns what a *store.Change recorded.
	Move func(change any) *records.Move
	// Place returns the key and the position of a *store.Entry.
	Place func(entry any) (key string, position int)
	// Parse returns the []*store.Change in messages of a *store.Table's board.
	Parse func(table any, messages []string) any
	// Chain returns those of a []*store.Change that follow one another from one version up to another.
	Chain func(changes any, after, until int64) any
	// Complete gives the entries of a new *store.Page its total and, from a []*store.Player unless that is empty, their profiles.
	Complete func(page, players any)
)
