package graph

import (
	"cmp"

	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/ranking"
)

// confinement refuses the arguments of a root field that would take a key past its prefix.
type confinement func(field string, caller auth.Caller, arguments map[string]any) error

// byResolver is for reads, in which other boards look as they do to anyone, and for scores, which fail one by one.
func byResolver(string, auth.Caller, map[string]any) error { return nil }

// boardIn is for a field that writes to the board whose name is at that path of its arguments.
func boardIn(path ...string) confinement {
	return func(field string, caller auth.Caller, arguments map[string]any) error {
		name, _ := valueAt(arguments, path...).(string)
		return needPrefix(field, caller, name)
	}
}

func newBoard(field string, caller auth.Caller, arguments map[string]any) (err error) {
	if valueAt(arguments, "input", "redisKey") != nil {
		err = ranking.Errorf(ranking.Forbidden, "redisKey: needs a key without a prefix")
	} else if valueAt(arguments, "input", "source") != nil {
		err = boardIn("input", "source")("source", caller, arguments)
	}
	return cmp.Or(boardIn("input", "name")(field, caller, arguments), err)
}

func sharedByAllBoards(field string, _ auth.Caller, _ map[string]any) error {
	return ranking.Errorf(ranking.Forbidden, "%s: needs a key without a prefix, as all leaderboards share a profile", field)
}

// needPrefix goes by the name alone, so it does not tell whether there is such a board.
func needPrefix(field string, caller auth.Caller, board string) error {
	if caller.RoleOn(board) != caller.Role {
		return ranking.Errorf(ranking.Forbidden, "%s: this key is for the leaderboards whose names start with %q", field, caller.Prefix)
	}
	return nil
}

func valueAt(value any, path ...string) any {
	for _, name := range path {
		fields, _ := value.(map[string]any)
		value = fields[name]
	}
	return value
}
