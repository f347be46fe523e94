package scripts

// Window is the store times at which a script may run. It guards those that use the clock and have no [Write].
type Window struct{ Earliest, Latest int64 }

// OutsideWindow starts the reply of a script that did not run for its [Window]. The store's time follows.
const OutsideWindow = "clock"

// Timed is a script that embeds [Window].
type Timed interface {
	SetWindow(Window)
}

// SetWindow implements [Timed].
func (w *Window) SetWindow(window Window) { *w = window }
