package graph

import (
	"bytes"
	"context"
	"io"
	"sync"

	"github.com/99designs/gqlgen/graphql"
)

// gauge is the context of a response that may be large. It learns the size of each part before that takes memory.
type gauge struct {
	context.Context
	allowed allowance

	mu sync.Mutex
	// rows counts what the shortcut writes, and roots the root fields that are done, rows included.
	rows, roots int
	refusal     error
}

type gaugeKey struct{}

// Value implements context.Context.
func (g *gauge) Value(key any) any {
	if key == (gaugeKey{}) {
		return g
	}
	return g.Context.Value(key)
}

// gaugeOf returns nil for a response that needs none.
func gaugeOf(ctx context.Context) *gauge {
	g, _ := ctx.Value(gaugeKey{}).(*gauge)
	return g
}

func (g *gauge) admit(count *int, size int) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if *count += size; g.refusal == nil {
		g.refusal = g.allowed.hold(g, int64(*count))
	}
	return g.refusal == nil
}

func (g *gauge) admitRows(size int) bool { return g == nil || g.admit(&g.rows, size) }

func (g *gauge) hasRefused() bool { return !g.admitRows(0) }

func (g *gauge) admitResponse(response *graphql.Response) bool {
	size := len(`{"data":}`) + len(response.Data)
	for _, err := range response.Errors {
		size += sizeOfError(err)
	}
	return g.admit(new(int), size)
}

// gaugeRootField measures a root field's value, which until gqlgen writes it only points to its texts.
func gaugeRootField(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
	value, g := next(ctx), gaugeOf(ctx)
	if g == nil || value == graphql.Null || value == graphql.RequiredNull { // gqlgen looks for these two
		return value
	}
	var size counter
	value.MarshalGQL(&size)
	g.admit(&g.roots, int(size))
	// gqlgen writes once all root fields are done.
	return graphql.WriterFunc(func(w io.Writer) {
		if g.hasRefused() {
			return
		}
		// Growing by steps would take up to three times the size.
		if answer, ok := w.(*bytes.Buffer); ok && g.roots > max(SmallAnswer, answer.Cap()) {
			answer.Grow(g.roots + SmallAnswer) // and the root's keys, which fit in a document
		}
		value.MarshalGQL(w)
	})
}

type counter int

func (c *counter) Write(p []byte) (int, error) {
	*c += counter(len(p))
	return len(p), nil
}

// WriteString saves io.WriteString a copy.
func (c *counter) WriteString(text string) (int, error) {
	*c += counter(len(text))
	return len(text), nil
}
