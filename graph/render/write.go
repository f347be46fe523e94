package render

import (
	"bytes"
	"context"
	"math"
	"sync"
)

const (
	// maxUnasked is how much is written before anyone has agreed to its size.
	maxUnasked = 64 << 10
	// maxPooledBytes keeps a rare large answer from pinning its memory.
	maxPooledBytes = 256 << 10
)

var outputs = sync.Pool{New: func() any { return new(Output) }}

// Write returns value as JSON. It returns nil if gqlgen has to write it, or if admit refuses its size: a large
// value is measured first, and takes no memory until then. The plan may be nil, and so may admit.
func (p *Plan) Write(ctx context.Context, value any, admit func(size int) bool) []byte {
	if p == nil || p.write == nil {
		return nil
	}
	if admit == nil {
		json, _ := p.writeUpTo(ctx, value, math.MaxInt)
		return json
	}
	json, size := p.writeUpTo(ctx, value, maxUnasked)
	if size == 0 || !admit(size) {
		return nil
	} else if json != nil {
		return json
	}
	out := &Output{Context: ctx, keepsUpTo: math.MaxInt}
	out.Grow(size)
	if p.write(out, value); out.Failed {
		return nil
	}
	return out.Bytes()
}

// writeUpTo returns only the size of a value that is larger, and neither for one that it cannot write.
func (p *Plan) writeUpTo(ctx context.Context, value any, limit int) (json []byte, size int) {
	out := outputs.Get().(*Output)
	out.Context, out.keepsUpTo = ctx, limit
	if p.write(out, value); !out.Failed {
		if size = out.dropped + out.Len(); out.dropped == 0 {
			json = bytes.Clone(out.Bytes())
		}
	}
	if out.Cap() <= maxPooledBytes {
		out.Reset()
		*out = Output{Buffer: out.Buffer}
		outputs.Put(out)
	}
	return json, size
}
