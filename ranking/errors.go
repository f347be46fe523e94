package ranking

import (
	"errors"
	"fmt"
)

// Code is the kind of an [Error]. More codes may come.
type Code string

// The codes, spelled as in the GraphQL API.
const (
	InvalidInput        Code = "INVALID_INPUT"
	ScoreOutOfRange     Code = "SCORE_OUT_OF_RANGE"
	NotFound            Code = "NOT_FOUND"
	AlreadyExists       Code = "ALREADY_EXISTS"
	Closed              Code = "CLOSED"
	PlayerBanned        Code = "PLAYER_BANNED"
	IdempotencyConflict Code = "IDEMPOTENCY_CONFLICT"
	NoRunsLeft          Code = "NO_RUNS_LEFT"
	Conflict            Code = "CONFLICT"
	Unauthenticated     Code = "UNAUTHENTICATED"
	Forbidden           Code = "FORBIDDEN"
	RateLimited         Code = "RATE_LIMITED"
	LimitExceeded       Code = "LIMIT_EXCEEDED"
	// Unavailable guarantees that nothing was written.
	Unavailable Code = "UNAVAILABLE"
	// OutcomeUnknown means that the write may have happened.
	OutcomeUnknown Code = "OUTCOME_UNKNOWN"
	Internal       Code = "INTERNAL"
)

// Error is a failure whose code and message are safe to show to any caller.
type Error struct {
	Code    Code
	Message string
	// Cause is for logs. It is not part of the message, as it may name hosts or keys.
	Cause error
}

// Errorf returns an [*Error] with a formatted message.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.Cause }

// CodeOf returns the code of err: empty for nil, [Internal] for a foreign error.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if known, ok := errors.AsType[*Error](err); ok {
		return known.Code
	}
	return Internal
}

// InField returns err with the name of the offending field before its message.
func InField(field string, err error) error {
	if known, ok := errors.AsType[*Error](err); ok {
		return &Error{Code: known.Code, Message: field + ": " + known.Message, Cause: known.Cause}
	}
	return err
}
