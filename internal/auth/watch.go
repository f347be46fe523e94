package auth

import (
	"context"
	"sync/atomic"
)

// Watch is a context that notes whether anything asked it for the caller. What was computed without asking holds for everyone.
type Watch struct {
	context.Context
	asked atomic.Bool
}

// Value implements context.Context.
func (w *Watch) Value(key any) any {
	if key == (callerKey{}) {
		w.asked.Store(true)
	}
	return w.Context.Value(key)
}

// Asked reports whether [CallerFrom] was called on w, or on a context made from it.
func (w *Watch) Asked() bool { return w.asked.Load() }
