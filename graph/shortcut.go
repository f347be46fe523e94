package graph

import (
	"context"
	"hash/maphash"
	"io"
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tiebreak/tiebreak/graph/document"
	"github.com/tiebreak/tiebreak/graph/generated"
	"github.com/tiebreak/tiebreak/graph/render"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking/store"
)

// These keep the memory of shortcut small. No live table has more rows.
const (
	maxRememberedRows  = 100
	maxRememberedBytes = 256 << 10
)

// shortcut writes the values of rowTypes for gqlgen. A nil shortcut writes nothing.
type shortcut struct {
	schema render.Schema
	// recent lets all who were handed one page, by a batch of reads or a broadcast, share one encoding,
	// unless a resolver asked who was calling.
	recent [64]atomic.Pointer[writtenPage]
	seed   maphash.Seed
}

type writtenPage struct {
	plan *render.Plan
	page *store.Page
	json []byte
}

func newShortcut() *shortcut {
	return &shortcut{
		schema: render.Schema{Schema: generated.NewExecutableSchema(generated.Config{}).Schema(), Roots: rowTypes, HasResolver: hasResolver},
		seed:   maphash.MakeSeed(),
	}
}

// aroundField replaces a resolver's result with its JSON, which gqlgen takes as it is.
func (s *shortcut) aroundField(ctx context.Context, next graphql.Resolver) (any, error) {
	value, err := next(ctx)
	switch value.(type) {
	case *store.Entry, *store.Page, *store.Result, []*generated.SubmissionResult:
		if err != nil {
			break
		}
		if json := s.write(ctx, s.planAt(ctx), value); json != nil {
			return graphql.WriterFunc(func(w io.Writer) { _, _ = w.Write(json) }), nil
		}
	}
	return value, err
}

// planAt returns the plan of the field that is being resolved.
func (s *shortcut) planAt(ctx context.Context) *render.Plan {
	if s == nil {
		return nil
	}
	request := graphql.GetOperationContext(ctx)
	plan := document.Derived(request, func() *render.Plan { return s.schema.Compile(request, document.OperationOf(request).Root) })
	return plan.At(graphql.GetFieldContext(ctx))
}

// write returns nil if gqlgen has to write the value. Others may hold the same bytes.
func (s *shortcut) write(ctx context.Context, plan *render.Plan, value any) []byte {
	if plan == nil {
		return nil
	}
	g := gaugeOf(ctx)
	if g == nil {
		return s.writeOrRecall(ctx, plan, value, nil)
	}
	var json []byte
	if !g.hasRefused() {
		json = s.writeOrRecall(ctx, plan, value, g.admitRows)
	}
	if json == nil && g.hasRefused() {
		return []byte("null") // in a response that will not be sent
	}
	return json
}

func (s *shortcut) writeOrRecall(ctx context.Context, plan *render.Plan, value any, admit func(size int) bool) []byte {
	page, isPage := value.(*store.Page)
	if !isPage || len(page.Entries) > maxRememberedRows {
		return plan.Write(ctx, value, admit)
	}
	slot := &s.recent[maphash.Comparable(s.seed, page)%uint64(len(s.recent))]
	if known := slot.Load(); known != nil && known.page == page && known.plan == plan {
		if admit != nil && !admit(len(known.json)) {
			return nil
		}
		return known.json
	}
	caller := &auth.Watch{Context: ctx}
	json := plan.Write(caller, page, admit)
	if json != nil && len(json) <= maxRememberedBytes && !caller.Asked() {
		slot.Store(&writtenPage{plan, page, json})
	}
	return json
}
