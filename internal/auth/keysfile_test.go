package auth_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/auth"
)

// Any three characters of fileKey in a row hold "zq" or "qz", which no message has.
var fileKey = strings.Repeat("zq", 16)

// keysFile writes text with fileKey in place of KEY, and returns the path.
func keysFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "keys.yaml")
	require.NoError(t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "KEY", fileKey)), 0o600))
	return path
}

func callerOf(t *testing.T, a *auth.Authenticator, credential string) auth.Caller {
	t.Helper()
	grant, err := a.Authenticate("Bearer " + credential)
	require.NoError(t, err)
	return grant.Caller
}

func TestAKeysFileAddsNamedKeysToThoseOfTheFlags(t *testing.T) {
	a := newAuthenticator(t, auth.Config{AdminKeys: []string{oldAdminKey}, KeysFile: keysFile(t, `
keys:
  - { name: support, role: moderator, key: KEY1 }
  - { name: level-editor, role: admin, prefix: &levels "level:", key: KEY2 }
  - { name: Zoë's game, role: server, prefix: *levels, key: KEY3 }
`)})
	for credential, want := range map[string]auth.Caller{
		oldAdminKey:   {Role: auth.Admin, KeyName: "admin-1"},
		fileKey + "1": {Role: auth.Moderator, KeyName: "support"},
		fileKey + "2": {Role: auth.Admin, KeyName: "level-editor", Prefix: "level:"},
		fileKey + "3": {Role: auth.Server, KeyName: "Zoë's game", Prefix: "level:"},
	} {
		assert.Equal(t, want, callerOf(t, a, credential))
	}
}

func TestAKeysFileIsReadHoweverItWasSaved(t *testing.T) {
	const plain = "keys:\n  - name: game\n    role: server\n    key: KEY\n    prefix: eu\n"
	for form, text := range map[string]string{
		"BOM and CRLF":      "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"tabs after colons": strings.ReplaceAll(plain, ": ", ":\t"),
		"the API's role":    strings.ReplaceAll(plain, "server", "SERVER"),
		"document markers":  "# Ours\n---\n" + plain + "---\n",
		"JSON with tabs":    "{\n\t\"keys\": [{\"name\": \"game\", \"role\": \"server\", \"key\": \"KEY\", \"prefix\": \"eu\"}]\n}",
	} {
		a := newAuthenticator(t, auth.Config{KeysFile: keysFile(t, text)})
		assert.Equal(t, auth.Caller{Role: auth.Server, KeyName: "game", Prefix: "eu"}, callerOf(t, a, fileKey), form)
	}
}

func TestValuesThatLookLikeNumbersAreTakenAsTyped(t *testing.T) {
	digits := strings.Repeat("0", 30)
	for _, key := range []string{digits + "17", "9" + digits + "1", digits + "1e5", "0x" + digits, "1_" + digits, "1." + digits} {
		a := newAuthenticator(t, auth.Config{KeysFile: keysFile(t, "keys: [{name: 007, role: admin, prefix: 1.10, key: "+key+"}]")})
		assert.Equal(t, auth.Caller{Role: auth.Admin, KeyName: "007", Prefix: "1.10"}, callerOf(t, a, key))
	}
}

func TestAnEmptyListOfKeysDoesNotOpenTheServer(t *testing.T) {
	a := newAuthenticator(t, auth.Config{KeysFile: keysFile(t, "keys: []")})
	assert.False(t, a.Open())
	caller, err := a.Authenticate("")
	require.NoError(t, err)
	assert.Zero(t, caller)
}

func TestABadKeysFileIsRefusedWithoutShowingAKey(t *testing.T) {
	const (
		list  = "keys:\n  - "
		entry = list + "name: a\n    role: admin\n"
		whole = entry + "    key: KEY\n"
	)
	refuses := func(path, want string) {
		_, err := auth.New(t.Context(), auth.Config{AdminKeys: []string{oldAdminKey}, KeysFile: path}, slog.New(slog.DiscardHandler))
		require.ErrorContains(t, err, "--keys-file: "+want)
		assert.NotRegexp(t, "zq|qz|aaa", err.Error())
	}
	refuses(filepath.Join(t.TempDir(), fileKey), "cannot read the file")
	for _, bad := range []struct{ text, want string }{
		{"", "the file is empty"},
		{"# KEY\n---\n", "the file is empty"},
		{"keys:\n", `line 1: "keys" must be a list`},
		{"{}", `line 1: "keys" must be a list`},
		{"keys: KEY", `line 1: "keys" must be a list`},
		{"KEY", `line 1: expected "keys:"`},
		{"KEY: admin", "line 1: unknown field at column 1"},
		{list + "KEY", `line 2: expected "name:", "role:", "key:", "prefix:"`},
		{whole + "---\n" + whole, "line 5: a second document"},
		{whole + whole, `line 5: "keys" is given twice`},
		{whole + "    key: KEY2", `line 5: "key" is given twice`},
		{whole + "    prefixes: eu", "line 5: unknown field at column 5"},
		{whole + "prefix: eu", "line 5: unknown field at column 1"},
		{list + "{name: a, role: admin, key:KEY}", "line 2: unknown field at column 28"},
		{list + "{name: a, role: admin, key: KEY,KEY}", "line 2: unknown field"},
		{list + "{role: admin, key: KEY}", `line 2: "name" is missing`},
		{list + "{name: a, key: KEY}", `line 2: "role" is missing`},
		{entry, `line 2: "key" is missing`},
		{list + `{name: "KEY\n", role: admin, key: KEY}`, "line 2: the name must be one line"},
		{list + "{name: a, role: player, key: KEY}", "line 2: the role must be admin, moderator or server"},
		{list + "{name: a, role: KEY, key: admin}", "line 2: the role must be"},
		{list + "{name: admin-1, role: admin, key: KEY}", "line 2: the name is that of the key given by --admin-key"},
		{whole + "  - {name: a, role: server, key: KEY2}", "line 5: the name is that of the key on line 2"},
		{whole + "  - {name: b, role: server, key: KEY}", "line 5: the key is the same as the one on line 2"},
		{entry + "    key: " + oldAdminKey, "line 2: the key is the same as the one given by --admin-key"},
		{entry + "    key: " + fileKey[1:], "line 4: the key has 31 characters"},
		{entry + "    key: KEY KEY", "line 4: the key has a space"},
		{entry + "    key: [KEY]", `line 4: "key" must be one piece of text`},
		{entry + "    key: *KEY", "line 4: a value that starts with * needs quotes"},
		{entry + "    key: &KEY", `line 4: "key" is empty`},
		{entry + "    key: !KEY", `line 4: "key" is empty`},
		{entry + "    key: #KEY", `line 4: "key" is empty`},
		{entry + "    key: @KEY", "not valid YAML: line 4"},
		{entry + `    key: "KEY`, "not valid YAML: line 4"},
		{"keys:\n\t- {name: a, role: admin, key: KEY}", "not valid YAML: line 2"},
		{whole + "    prefix:", `line 5: "prefix" is empty`},
		{whole + "    prefix: null", `line 5: "prefix" is empty`},
		{whole + `    prefix: ""`, `line 5: "prefix" is empty`},
		{whole + "    prefix: [eu, us]", `line 5: "prefix" must be one piece of text`},
		{whole + "    prefix: level:", "not valid YAML: line 5"},
		{whole + "    prefix: KEY*", "line 5: no board's name can start with this prefix"},
	} {
		refuses(keysFile(t, bad.text), bad.want)
	}
}
