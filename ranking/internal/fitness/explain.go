package fitness

import (
	"errors"
	"regexp"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
)

// Inside a script these errors have no code, and each version words them differently.
var (
	deniedPattern  = regexp.MustCompile(`NOPERM|NOAUTH|WRONGPASS|ACL failure|user executing the script can't`)
	unknownPattern = regexp.MustCompile(`(?i)unknown (\w+ )?command`)
	setbackPattern = regexp.MustCompile(`cluster is down|non local key|cannot be used with replica`)
)

// isLasting reports whether Redis's answer is an error that only an operator's change of Redis or its user would end.
func isLasting(answer string) bool {
	return answer != "" && !link.IsSetback(answer) && !setbackPattern.MatchString(answer)
}

// Explain returns the error of a call for an operator: with Redis's own words and what to do, if Redis refused it for good.
func Explain(err error, space keys.Space) error {
	if answer, ok := errors.AsType[redis.Error](err); ok && isLasting(answer.Error()) {
		return failures{{"a command", answer.Error()}}.explain(space)
	}
	return err
}

// failure is a command, and the error that Redis answered it with.
type failure struct{ command, answer string }

type failures []failure

func (fs failures) explain(space keys.Space) error {
	var denied, broken failures
	for _, f := range fs {
		switch {
		case deniedPattern.MatchString(f.answer):
			denied = append(denied, f)
		case f.command == newest && unknownPattern.MatchString(f.answer):
			return ranking.Errorf(ranking.Internal,
				"this Redis has no %s, so it is older than 6.2 or has had that command removed; use Redis 6.2 or later, or Valkey", newest)
		case f.command == "WAIT":
			return ranking.Errorf(ranking.Internal,
				"this Redis cannot run WAIT (%s), so no replica could confirm a write; use one that can, or drop --redis-replicas", f.answer)
		default:
			broken = append(broken, f)
		}
	}
	if len(broken) > 0 {
		return ranking.Errorf(ranking.Internal, "this Redis cannot run %s; use Redis 6.2 or later, or Valkey, with no command removed", broken)
	}
	return ranking.Errorf(ranking.Forbidden,
		"Redis refused this user %s; check the password, and give it the ACL rules ~%s:* &%[2]s:* +@all -@dangerous", denied, space.Prefix)
}

// String names the commands, and quotes the first answer.
func (fs failures) String() string {
	names := make([]string, len(fs))
	for i, f := range fs {
		names[i] = f.command
	}
	return strings.Join(names, ", ") + " (" + strings.TrimSpace(fs[0].answer) + ")"
}
