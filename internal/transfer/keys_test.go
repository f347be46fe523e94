package transfer_test

import (
	"bytes"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

func startWithNamedKeys(t *testing.T) rig {
	r := start(t, servertest.WithNamedKeys(t)...)
	r.api = r.api.As(servertest.AdminKey)
	r.create("level:1", "")
	return r
}

func TestAKeyThatCouldNotFinishAnImportWritesNothing(t *testing.T) {
	r := startWithNamedKeys(t)
	r.create("arcade", "")
	r.create("level:all", `source: "arcade"`)
	r.create("secret", "visibility: PRIVATE")
	r.create("level:open", `source: "secret"`)
	file := r.file("playerId,score,name\nkim,1,Kim")
	refuses := func(message, key string, args ...string) {
		r.fails(message, append([]string{"import", args[0], file, "--api-key", key}, args[1:]...)...)
	}
	refuses("a moderator's key cannot submit scores", servertest.ModeratorKey, "arcade", "--names")
	refuses("--replace needs an admin key", servertest.ModeratorKey, "arcade", "--replace")
	refuses("--replace needs an admin key", servertest.LevelsServerKey, "level:1", "--replace")
	refuses(`"arcade" is outside this key's prefix, "level:"`, servertest.LevelsServerKey, "arcade", "--dry-run")
	refuses("source cannot be read", servertest.LevelsAdminKey, "level:all", "--replace")
	refuses("follows a leaderboard outside", servertest.LevelsAdminKey, "level:open", "--replace")
	refuses("follows a leaderboard outside", servertest.LevelsServerKey, "level:open")
	refuses("cannot set players' names", servertest.LevelsServerKey, "level:1", "--names", "--dry-run")
	refuses("cannot set players' names", servertest.LevelsAdminKey, "level:1", "--column", "name=name", "--replace")
	for _, board := range []string{"arcade", "level:1", "level:all", "level:open"} {
		require.Empty(t, r.standings(board))
	}

	r.must("import", "level:1", file, "--replace", "--api-key", servertest.LevelsAdminKey)
	require.Equal(t, []string{"kim,1"}, r.standings("level:1"))
}

func TestAnImportCountsOnceOnAFollowerThatItsKeyCannotSee(t *testing.T) {
	r := startWithNamedKeys(t)
	r.create("total", `source: "level:1", aggregation: SUM, visibility: PRIVATE`)
	for range 2 {
		r.must("import", "level:1", r.file(csv("ant,5", "ant,7")), "--api-key", servertest.LevelsServerKey)
		require.Equal(t, []string{"ant,12"}, r.standings("total"))
	}
}

func TestTheCommandsWorkOnAServerWithoutViewer(t *testing.T) {
	r := start(t, servertest.Secured()...)
	r.api = r.api.As(servertest.AdminKey)
	server := r.reverseProxy()
	r = r.through(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(bytes.ReplaceAll(body, []byte("viewer"), []byte("absent"))))
		server.ServeHTTP(w, request)
	}))
	boards, scores := r.file("leaderboards: [{name: b}]"), r.file(csv("kim,1"))
	r.fails("apply needs an admin key", "apply", boards, "--dry-run", "--api-key", servertest.ServerKey)
	r.must("apply", boards, "--api-key", servertest.AdminKey)
	r.fails("--replace needs an admin key", "import", "b", scores, "--replace", "--api-key", servertest.ServerKey)
	r.must("import", "b", scores, "--api-key", servertest.ServerKey)
	require.Equal(t, []string{"kim,1"}, r.standings("b"))
}
