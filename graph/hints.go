package graph

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// The store is told what an operation selects of its entries, so that it reads all of that at once, and no more.

func (r *resolver) hinted(ctx context.Context, table *store.Table) *store.Table {
	if table == nil || r.shortcut == nil {
		return table
	}
	if len(table.Settings.Segments) > 0 && !selectsOnEntry(ctx, "segment") {
		table = table.WithoutSegments()
	}
	if r.wantsProfiles(ctx) {
		table = table.WithProfiles()
	}
	return table
}

func (r *resolver) wantsProfiles(ctx context.Context) bool {
	return r.shortcut != nil && selectsOnEntry(ctx, "player")
}

func selectsOnEntry(ctx context.Context, field string) bool {
	return document.OperationOf(graphql.GetOperationContext(ctx)).SelectsOn("Entry", field)
}
