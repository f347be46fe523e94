package auth

import (
	"context"
	"sync/atomic"
)

// Watch is a context that notes what it, or a context made from it, was asked about the caller.
// What was computed without asking holds for every caller who differs only in that.
type Watch struct {
	context.Context
	askedKind, askedWho atomic.Bool
}

// Value implements context.Context.
func (w *Watch) Value(key any) any {
	switch key.(type) {
	case kindKey:
		w.askedKind.Store(true)
	case callerKey:
		w.askedWho.Store(true)
	}
	return w.Context.Value(key)
}

// Asked reports whether [CallerFrom] or [KindFrom] was called.
func (w *Watch) Asked() bool { return w.askedKind.Load() || w.AskedWho() }

// AskedWho reports whether [CallerFrom] was called.
func (w *Watch) AskedWho() bool { return w.askedWho.Load() }
