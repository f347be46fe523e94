package script

import (
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tiebreak/tiebreak/internal/embedded/keyspace"
)

func (r *Runner) openLibraries() {
	for _, open := range []lua.LGFunction{lua.OpenBase, lua.OpenTable, lua.OpenString, lua.OpenMath} {
		r.state.Push(r.state.NewFunction(open))
		r.state.Call(0, 0)
	}
	globals := r.state.G.Global
	globals.RawSetString("redis", r.state.SetFuncs(r.state.NewTable(), map[string]lua.LGFunction{
		"call":    r.call,
		"pcall":   r.pcall,
		"sha1hex": func(l *lua.LState) int { return returning(l, lua.LString(sha1hex(l.CheckString(1)))) },
	}))
	globals.RawSetString("tonumber", r.state.NewFunction(toNumber))
	r.state.SetField(globals.RawGetString("math"), "huge", lua.LNumber(math.Inf(1))) // gopher-lua's is finite
	r.wrapMatch()
	// As in Redis. A global would also outlive its script.
	globals.Metatable = r.state.SetFuncs(r.state.NewTable(), map[string]lua.LGFunction{"__index": noGlobal, "__newindex": noGlobal})
}

// wrapMatch makes string.match return nil when it fails. gopher-lua's returns nothing, which shifts a caller's arguments.
func (r *Runner) wrapMatch() {
	library := r.state.GetGlobal("string")
	match := r.state.GetField(library, "match").(*lua.LFunction).GFunction
	r.state.SetField(library, "match", r.state.NewFunction(func(l *lua.LState) int {
		if results := match(l); results > 0 {
			return results
		}
		return returning(l, lua.LNil)
	}))
}

func noGlobal(l *lua.LState) int {
	l.RaiseError("there is no global variable %s", l.Get(2))
	return 0
}

func returning(l *lua.LState, result lua.LValue) int {
	l.Push(result)
	return 1
}

func (r *Runner) call(l *lua.LState) int {
	reply := r.send(l)
	if _, failed := reply.(error); failed {
		l.Error(toLua(l, reply), 1)
	}
	return returning(l, toLua(l, reply))
}

func (r *Runner) pcall(l *lua.LState) int { return returning(l, toLua(l, r.send(l))) }

func (r *Runner) send(l *lua.LState) any {
	r.words = append(r.words[:0], l.CheckString(1))
	for i := 2; i <= l.GetTop(); i++ {
		if number, ok := l.Get(i).(lua.LNumber); ok {
			r.words = append(r.words, keyspace.FormatScore(float64(number)))
		} else {
			r.words = append(r.words, l.CheckString(i))
		}
	}
	return r.do(r.words)
}

// toNumber replaces gopher-lua's, which reads neither 1e+20 nor inf. A sorted set may hold both.
func toNumber(l *lua.LState) int {
	switch given := l.CheckAny(1).(type) {
	case lua.LNumber:
		return returning(l, given)
	case lua.LString:
		if l.GetTop() > 1 && l.Get(2) != lua.LNil {
			l.ArgError(2, "the embedded store takes no base")
		}
		if number, err := strconv.ParseFloat(strings.TrimSpace(string(given)), 64); err == nil {
			return returning(l, lua.LNumber(number))
		}
	}
	return returning(l, lua.LNil)
}
