package admit

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"

	"github.com/tiebreak/tiebreak/graph"
	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/ranking"
)

const (
	// Past largeHolding bytes, a holding must leave spareBytes of the budget for ordinary ones.
	largeHolding = 1 << 20
	spareBytes   = 8 << 20

	firstPause   = 10 * time.Millisecond
	longestPause = time.Second
)

// Holding is the memory of one request and its response, or of a subscription's message. A small one is free.
// It is for one goroutine at a time.
type Holding struct {
	memory *Budget
	client Client
	// waits is set for a subscription. It falls behind, as for a slow reader, rather than end through others' fault.
	waits bool

	request, answer, taken int64
	refusal                *wire.Refusal
}

// Holding returns an empty one for a query or a mutation.
func (g *Gate) Holding(client Client) *Holding {
	if client.Role.IsKey() {
		return &Holding{memory: g.memoryOfKeys, client: client}
	}
	return &Holding{memory: g.memory, client: client}
}

// StreamHolding returns the context to dispatch a subscription with, and the holding to release after each message.
func (g *Gate) StreamHolding(ctx context.Context, client Client) (context.Context, *Holding) {
	h := g.Holding(client)
	h.waits = true
	return graph.WithMemory(ctx, h), h
}

// Read adds source to buf, and stops once that is longer than limit. It charges the bytes as they arrive,
// not as they are announced, so that a client that promises much and sends little holds nothing.
func (h *Holding) Read(buf *bytes.Buffer, source io.Reader, limit int) (*wire.Refusal, error) {
	for {
		buf.Grow(bytes.MinRead)
		free := buf.AvailableBuffer()
		n, err := source.Read(free[:cap(free)])
		if buf.Write(free[:n]); buf.Len() > limit {
			return nil, nil
		}
		if refusal := h.AddRequest(int64(n)); refusal != nil || errors.Is(err, io.EOF) {
			return refusal, nil
		} else if err != nil {
			return nil, err
		}
	}
}

// AddRequest adds memory that the request itself takes.
func (h *Holding) AddRequest(size int64) *wire.Refusal {
	h.request += size
	return h.take()
}

// HoldAnswer raises the response's part to size.
func (h *Holding) HoldAnswer(size int64) *wire.Refusal {
	h.answer = max(h.answer, size)
	return h.take()
}

// HoldWaiting charges a message however small it is, as many wait for one peer. They count as large together.
func (h *Holding) HoldWaiting(size int64) *wire.Refusal {
	refusal := h.memory.takeLeaving(spareBytes, h.client, size)
	if refusal == nil {
		h.taken += size
	}
	return refusal
}

// Hold implements [graph.Memory].
func (h *Holding) Hold(ctx context.Context, size int64) error {
	for pause := firstPause; h.HoldAnswer(size) != nil; pause = min(2*pause, longestPause) {
		if !h.waits || ctx.Err() != nil {
			return &ranking.Error{Code: h.refusal.Code, Message: h.refusal.Message}
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
	return nil
}

func (h *Holding) take() *wire.Refusal {
	size, spare := h.request+h.answer, int64(0)
	if size <= max(graph.SmallAnswer, h.taken) {
		return nil
	} else if size > largeHolding {
		spare = spareBytes
	}
	if h.refusal = h.memory.takeLeaving(spare, h.client, size-h.taken); h.refusal == nil {
		h.taken = size
	}
	return h.refusal
}

// Release gives everything back.
func (h *Holding) Release() {
	if h.taken > 0 {
		h.memory.Release(h.client, h.taken)
	}
	h.request, h.answer, h.taken = 0, 0, 0
}
