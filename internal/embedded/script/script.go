// Package script runs Lua as Redis's EVAL does.
package script

import (
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// stackValues bounds what unpack and table.concat take. Redis's unpack stops at 8,000, and its concat never.
const stackValues = 1 << 22

// Runner is one Lua, with every script that it has been given. It is not safe for concurrent use.
type Runner struct {
	state   *lua.LState
	scripts map[string]*lua.LFunction // by SHA-1
	do      func(words []string) any
	words   []string
}

// New takes what redis.call calls, which must not keep the slice. Replies have the types of package keyspace's.
func New(do func(words []string) any) *Runner {
	r := &Runner{do: do, scripts: make(map[string]*lua.LFunction)}
	r.state = lua.NewState(lua.Options{SkipOpenLibs: true, RegistrySize: 1 << 13, RegistryGrowStep: 1 << 15, RegistryMaxSize: stackValues})
	r.openLibraries()
	return r
}

// Load compiles a script, and returns its SHA-1.
func (r *Runner) Load(source string) (string, error) {
	sha := sha1hex(source)
	if r.scripts[sha] == nil {
		compiled, err := r.state.Load(strings.NewReader(source), "user_script")
		if err != nil {
			return "", fmt.Errorf("ERR Error compiling script: %w", err)
		}
		r.scripts[sha] = compiled
	}
	return sha, nil
}

// Run takes the number of keys, the keys and the other arguments. It fails if the script does not reach its end.
func (r *Runner) Run(sha string, args []string) (reply any, err error) {
	compiled := r.scripts[strings.ToLower(sha)]
	if compiled == nil {
		return nil, errors.New("NOSCRIPT No matching script. Please use EVAL")
	}
	keys, err := strconv.Atoi(args[0])
	if err != nil || keys < 0 || keys >= len(args) {
		return nil, errors.New("ERR the number of keys does not fit the arguments")
	}
	globals := r.state.G.Global
	globals.RawSetString("KEYS", r.list(args[1:1+keys]))
	globals.RawSetString("ARGV", r.list(args[1+keys:]))

	defer r.state.SetTop(0)
	r.state.Push(compiled)
	if err := r.state.PCall(0, 1, nil); err != nil {
		if thrown, ok := errors.AsType[*lua.ApiError](err); ok && thrown.Object.Type() == lua.LTTable {
			if refusal, ok := toReply(thrown.Object).(error); ok {
				return nil, refusal
			}
		}
		return nil, fmt.Errorf("ERR %w", err)
	}
	return toReply(r.state.Get(-1)), nil
}

func (r *Runner) list(words []string) *lua.LTable {
	list := r.state.CreateTable(len(words), 0)
	for i, word := range words {
		list.RawSetInt(i+1, lua.LString(word))
	}
	return list
}

func sha1hex(text string) string {
	sum := sha1.Sum([]byte(text))
	return hex.EncodeToString(sum[:])
}
