// Package panics keeps a panic in one of the engine's goroutines from ending the process.
package panics

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/tiebreak/tiebreak/ranking"
)

// ErrPanic is among the causes of what [Catch] makes of a panic.
var ErrPanic = errors.New("panic")

// Catch returns the error of work, or if it panics a [ranking.Internal] whose cause has the stack.
func Catch(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &ranking.Error{Code: ranking.Internal, Message: "a panic was recovered", Cause: fmt.Errorf("%w: %v\n%s", ErrPanic, value, debug.Stack())}
		}
	}()
	return work()
}

// Caught is work as a function to start on a goroutine of its own.
func Caught(work func() error) func() error {
	return func() error { return Catch(work) }
}
