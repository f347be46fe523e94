package scripts

import (
	"io/fs"
	"reflect"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
)

var all = []any{
	Submit{}, Correct{}, Remove{}, Ban{}, Update{}, Reset{}, Forget{}, Tick{}, Read{}, Describe{}, Recall{}, Search{}, Probe{},
	Reserve{}, Create{}, List{}, Bury{}, Sweep{}, Release{}, Entomb{}, Stamp{}, Profile{}, Lease{}, Advance{}, Due{},
	Disown{}, Shred{}, Comb{}, Names{}, Withdraw{}, Fence{}, Relist{}, Inspect{}, Reach{}, Unlink{}, Locate{}, Survey{}, Spot{},
	Spread{}, Erase{}, Assign{}, Promote{}, Lookup{}, Census{},
	Runs{}, Judge{}, Prune{}, Seal{}, Results{}, Claim{}, Dequeue{}, Purge{}, Offer{}, Seize{}, Hold{},
	Index{}, Overwrite{}, Repeat{},
}

var withEveryProjection = VariantOf(ranking.Exact, "segments", "teams", "leagues", "attempts", "events")

// Lua reads a misspelt name as nil, which for an optional argument is no error.
func TestEachScriptNamesItsArgumentsAsItsStructDoes(t *testing.T) {
	scripts, err := fs.Glob(files, "lua/*.lua")
	require.NoError(t, err)
	require.Len(t, all, len(scripts))
	for _, args := range all {
		script := reflect.TypeOf(args)
		source, names := withEveryProjection.program(script).Source, []string{}
		for _, field := range reflect.VisibleFields(script) {
			if !field.Anonymous && field.Name != "Nothing" { // which only has to be declared
				names = append(names, luaName(field.Name))
				require.Regexp(t, `\.`+luaName(field.Name)+`\b`, source, "%s does not use %s", script, field.Name)
			}
		}
		for _, use := range regexp.MustCompile(`\bargs\.(\w+)`).FindAllStringSubmatch(source, -1) {
			require.Contains(t, names, use[1], script)
		}
	}
}

func TestOnlyCommitChangesEntries(t *testing.T) {
	applies := regexp.MustCompile(`entries('\))?\.(apply|move)`)
	writes := regexp.MustCompile(`encoding\.(replace|keep)|'(ZADD|ZREM|HSET|HDEL)', t\.(order|keys|metadata|groups|hidden)`)
	var appliers, writers []string
	require.NoError(t, fs.WalkDir(files, "lua", func(path string, entry fs.DirEntry, _ error) error {
		source, _ := files.ReadFile(path)
		if applies.Match(source) {
			appliers = append(appliers, entry.Name())
		}
		if writes.Match(source) {
			writers = append(writers, entry.Name())
		}
		return nil
	}))
	require.Equal(t, []string{"commit.lua", "entries.lua", "scopes.lua"}, appliers)
	require.Equal(t, []string{"composite.lua", "entries.lua", "exact.lua"}, writers)
}

func TestAScriptHoldsOnlyTheModulesThatItRequires(t *testing.T) {
	read, submit := VariantOf(ranking.Composite).Call(&Read{}).Source, VariantOf(ranking.Exact, "leagues").Call(&Spread{}).Source
	require.NotContains(t, read, "module_commit")
	require.NotContains(t, read, "'ZRANGE'", "only EXACT uses it")
	require.NotContains(t, read, "'ZADD'", "its encoding has it, in a function that a read never calls")
	require.Equal(t, 1, strings.Count(submit, "local module_int "))
	require.Contains(t, submit, "module_leagues")
	require.NotContains(t, submit, "module_teams")
	require.NotRegexp(t, "module_(leagues|segments|scopes|listings)", VariantOf(ranking.Exact).Call(&Submit{}).Source)
}

// luacheck sees one file at a time, and a rare path may meet a misspelt export only in production.
func TestEachExportThatAScriptUsesExists(t *testing.T) {
	for _, variant := range []*Variant{VariantOf(ranking.Composite), withEveryProjection} {
		for _, args := range all {
			source := variant.program(reflect.TypeOf(args)).Source
			for _, export := range regexp.MustCompile(`\w+__\w+`).FindAllString(source, -1) {
				require.Contains(t, source, "local "+export+" ", "%T, %s", args, variant.encoding)
			}
		}
	}
}

func TestCallersWhoFirstNeedAScriptTogetherLinkItOnce(t *testing.T) {
	allocations := func(callers int) float64 {
		return testing.AllocsPerRun(3, func() {
			variant := &Variant{encoding: ranking.Exact}
			var group sync.WaitGroup
			for range callers {
				group.Go(func() { variant.Call(&Submit{}) })
			}
			group.Wait()
		})
	}
	require.Less(t, allocations(32), 2*allocations(1))
}

func TestLinkedModulesBehaveAsRequiredOnes(t *testing.T) {
	modules := map[string]string{
		"counter": `-- Speaks of require('absent') and counter.unused.
local counter = {}
local count = 0

local function helper() return 'left out' end

counter.STEP = 2

function counter.unused()
  local text = helper()

  return text
end

function counter.next()
  count = count + counter.STEP
  return count
end

return counter
`,
		"twice": `local counter = require('counter')
local count = 'its own'
return function() return { counter.next(), counter.next(), count } end
`,
	}
	source := link("local args = { counter = { next = 'a field' } }\n", `local args = ...
local twice = require('twice')
return { twice(), require('counter').next(), args.counter.next }
`, func(name string) string { return modules[name] })

	require.NotContains(t, source, "left out")
	redistest.Each(t, func(t *testing.T, client redis.UniversalClient) {
		reply, err := client.Eval(t.Context(), source, nil).Slice()
		require.NoError(t, err)
		require.Equal(t, []any{[]any{int64(2), int64(4), "its own"}, int64(6), "a field"}, reply)
	})
}

func TestArgumentsArriveByName(t *testing.T) {
	type item struct {
		Key  *keys.Key
		Text string
	}
	args := struct {
		Period
		ID          keys.Key
		Items, None []item
		Yes, No     bool
		Absent      *int64
		Last        keys.Key
	}{Period: Period{Start: 1<<53 - 1}, ID: "{a}1", Items: []item{{Text: "x\x00"}, {Key: new(keys.Key("{a}2"))}}, Yes: true, Last: "{a}3"}
	var call Call
	call.add(reflect.ValueOf(&args).Elem())
	source := readerOf(reflect.TypeOf(args)) + `local a = args
		return { string.format('%d', a.start), a.id, a.items[1].text, tostring(a.items[1].key), a.items[2].key, #a.none,
			tostring(a.yes), tostring(a.no), tostring(a.absent), a.last }`

	require.Equal(t, []string{"{a}1", "{a}2", "{a}3"}, call.Keys)
	redistest.Each(t, func(t *testing.T, client redis.UniversalClient) {
		reply, err := client.Eval(t.Context(), source, call.Keys, call.Args...).Slice()
		require.NoError(t, err)
		require.Equal(t, []any{"9007199254740991", "{a}1", "x\x00", "false", "{a}2", int64(0), "true", "false", "false", "{a}3"}, reply)
	})
}
