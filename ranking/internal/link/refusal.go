package link

import (
	"errors"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking"
)

// refusal is an error with which Redis turns a command down before it writes anything.
type refusal struct {
	text string
	// lasting, if set, says why trying again at once is of no use.
	lasting string
}

const (
	denied    = "the store refused this server's credentials"
	keyDenied = "a key is outside the ACL of this server's Redis user; a leaderboard's redisKey needs a ~ rule of its own"
)

// Redis 6.2 wraps an error from inside a script in words of its own, so these match anywhere.
var refusals = []refusal{
	{text: "NOSCRIPT"}, {text: "LOADING"}, {text: "READONLY"}, {text: "MASTERDOWN"}, {text: "CLUSTERDOWN"},
	{text: "TRYAGAIN"}, {text: "MOVED "}, {text: "ASK "}, {text: "BUSY "}, {text: "NOREPLICAS"},
	{text: "max number of clients"},
	{text: "OOM ", lasting: "the store is full"},
	{text: "MISCONF", lasting: "the store cannot save to its disk"},
	{text: "WRONGTYPE", lasting: "a key of this leaderboard holds another type of value"},
	{text: "NOPERM this user has no permissions to access one of the keys", lasting: keyDenied}, // up to Redis 7.0
	{text: "NOPERM No permissions to access a key", lasting: keyDenied},
	{text: "NOPERM", lasting: denied}, {text: "NOAUTH", lasting: denied}, {text: "WRONGPASS", lasting: denied},
}

// isAnswer reports whether err came from Redis, and not from the way there.
func isAnswer(err error) bool {
	_, ok := errors.AsType[redis.Error](err)
	return ok
}

func refusalOf(err error) *refusal {
	if !isAnswer(err) {
		return nil
	}
	return refusalIn(err.Error())
}

func refusalIn(answer string) *refusal {
	for i := range refusals {
		if strings.Contains(answer, refusals[i].text) {
			return &refusals[i]
		}
	}
	return nil
}

// IsSetback reports whether Redis's answer refuses a command for the state that Redis is in, rather than for who sent it.
func IsSetback(answer string) bool {
	refused := refusalIn(answer)
	return refused != nil && refused.lasting != denied && refused.lasting != keyDenied
}

// IsKeyDenied reports whether a call failed as one of its keys is outside the user's ACL.
func IsKeyDenied(err error) bool {
	refused := refusalOf(errors.Unwrap(err))
	return refused != nil && refused.lasting == keyDenied
}

// mayPass reports whether another attempt could succeed.
func mayPass(err error) bool {
	if refused := refusalOf(err); refused != nil {
		return refused.lasting == ""
	}
	return !isAnswer(err) && !errors.Is(err, redis.ErrClosed)
}

// Unavailable is the error of a call that wrote nothing.
func Unavailable(cause error) error {
	message := "the store is not available"
	if refused := refusalOf(cause); refused != nil && refused.lasting != "" {
		message = refused.lasting
	}
	return &ranking.Error{Code: ranking.Unavailable, Message: message, Cause: cause}
}

// OutcomeUnknown is the error of a call that may have written.
func OutcomeUnknown(cause error) error {
	return &ranking.Error{
		Code:    ranking.OutcomeUnknown,
		Message: "the store did not confirm the write; repeat it, a score with the same idempotencyKey",
		Cause:   cause,
	}
}

// IsOutage reports whether err is about the store, rather than about what was asked of it.
func IsOutage(err error) bool {
	code := ranking.CodeOf(err)
	return code == ranking.Unavailable || code == ranking.OutcomeUnknown
}

// Unfinished is the error of a later step of a write, when Unavailable's promise no longer holds.
func Unfinished(err error) error {
	if ranking.CodeOf(err) == ranking.Unavailable {
		return &ranking.Error{Code: ranking.OutcomeUnknown, Message: "the write did not finish, so repeat it: " + err.Error(), Cause: err}
	}
	return err
}
