package fitness

import (
	"io/fs"
	"log/slog"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redistest"
	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/keys"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
)

// tried returns the name of each command that an inspection tries.
func tried() []string {
	names := []string{"SUBSCRIBE", "UNSUBSCRIBE"}
	for _, line := range commands {
		names = append(names, strings.Fields(line)[0])
	}
	for _, command := range directCommands(true) {
		names = append(names, command[0].(string))
	}
	slices.Sort(names)
	return names
}

func inspect(t *testing.T, url string, replicas int) (string, error) {
	options, err := redis.ParseURL(url)
	require.NoError(t, err)
	client := redis.NewClient(options)
	defer client.Close()
	return Inspect(t.Context(), link.New(client, replicas, slog.New(slog.DiscardHandler)), keys.Space{Prefix: "game"}, "0")
}

var (
	luaCall   = regexp.MustCompile(`\bp?call\(\s*(?:'(\w+)')?`)
	goMethod  = regexp.MustCompile(`\.([A-Z]\w*)\(ctx\b`)
	goCommand = regexp.MustCompile(`(?:\.Do|New\w*Cmd|newCommand)\(ctx, "(\w+)"|\btry\("(\w+)"`)
	variation = regexp.MustCompile(`(Args)?(WithScores)?$`)
)

// commandsIn returns the commands that a Lua file calls, or that a Go file sends.
func commandsIn(t *testing.T, path, source string) (names []string) {
	if strings.HasSuffix(path, ".lua") {
		for _, call := range luaCall.FindAllStringSubmatch(source, -1) {
			require.NotEmpty(t, call[1], "%s: name each command in a literal, so that this test can see it", path)
			names = append(names, call[1])
		}
	} else if strings.Contains(source, "/go-redis/") {
		for _, call := range goMethod.FindAllStringSubmatch(source, -1) {
			if _, isCommand := reflect.TypeFor[redis.Cmdable]().MethodByName(call[1]); isCommand || strings.HasSuffix(call[1], "bscribe") {
				names = append(names, variation.ReplaceAllString(call[1], ""))
			}
		}
		for _, call := range goCommand.FindAllStringSubmatch(source, -1) {
			names = append(names, call[1]+call[2])
		}
	}
	return names
}

func TestTheCommandsTriedAreThoseThatTheSourceUses(t *testing.T) {
	var used []string
	source := os.DirFS("../..")
	require.NoError(t, fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		// No server copies a store, so none is refused for lacking a copy's commands.
		if err != nil || entry.IsDir() || regexp.MustCompile(`_test\.go$|testdata/|fitness/|copying/|/inspect\.lua$`).MatchString(path) {
			return err
		}
		text, err := fs.ReadFile(source, path)
		for _, name := range commandsIn(t, path, string(text)) {
			used = append(used, strings.ToUpper(name))
		}
		return err
	}))
	optional := []string{"SCAN", "INFO", "SPUBLISH", "SSUBSCRIBE", "SUNSUBSCRIBE", "PUBSUBNUMSUB", "PUBSUBSHARDNUMSUB"} // their users do without them
	used = slices.DeleteFunc(used, func(name string) bool { return slices.Contains(optional, name) })
	slices.Sort(used)
	require.Equal(t, slices.Compact(used), tried(), "bring commands.go up to date")
}

func TestEachCommandThatTheUserLacksIsNamed(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	// Neither may hide what the user lacks.
	for state, setting := range map[string][]any{"": {"maxmemory", 0}, "full": {"maxmemory", 1}, "no replicas": {"min-replicas-to-write", 1}} {
		server.Do(append([]any{"CONFIG", "SET"}, setting...)...)
		for _, name := range tried() {
			_, err := inspect(t, server.AddUser("game", "secret", "~game:* &game:* +@all -"+name), 1)
			assert.Equal(t, ranking.Forbidden, ranking.CodeOf(err), "%s %s", name, state)
			assert.ErrorContains(t, err, "this user "+name+" (", state)
		}
		_, err := inspect(t, server.AddUser("game", "secret", "~game:* &game:* -@all +"+strings.Join(tried(), " +")), 1)
		require.NoError(t, err, state)
		require.Empty(t, server.Do("KEYS", "*"))
		server.Do("CONFIG", "SET", setting[0], 0)
	}
}

func TestAllThatIsLackingIsNamedAtOnce(t *testing.T) {
	t.Parallel()
	_, err := inspect(t, redistest.Start(t).AddUser("game", "secret", "~* &* +@all -@stream -time"), 0)
	require.ErrorContains(t, err, "TIME, XADD, XRANGE, XREVRANGE, XTRIM (")
	require.ErrorContains(t, err, "~game:* &game:*")
}

func TestARemovedCommandIsNamed(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"ZMSCORE": "older than 6.2", "WAIT": "drop --redis-replicas",
		"XADD": "cannot run XADD (", "EVALSHA": "cannot run EVALSHA (", "SUBSCRIBE": "cannot run SUBSCRIBE (",
	} {
		server := redistest.Start(t, "--rename-command", name, "")
		_, err := inspect(t, server.URL(), 1)
		assert.Equal(t, ranking.Internal, ranking.CodeOf(err), name)
		assert.ErrorContains(t, err, want)

		_, err = inspect(t, server.URL(), 0)
		assert.Equal(t, name == "WAIT", err == nil, "only WAIT is optional, and this is %s", name)
	}
}

func TestAReplicaIsASetback(t *testing.T) {
	t.Parallel()
	setback, err := inspect(t, redistest.Start(t).StartReplica().URL(), 1)
	require.NoError(t, err)
	require.Contains(t, setback, "READONLY")
}
