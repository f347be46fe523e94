package edge_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

// keyedServer has the board arcade, and a keys file beside the flags' keys.
type keyedServer struct {
	*servertest.Server
	file string
}

// secretOf pads a word to the length of a key.
func secretOf(word string) string { return word + strings.Repeat("-", 32) }

// fileKey is an entry of a keys file, whose secret is secretOf(word).
func fileKey(word, fields string) string { return fmt.Sprintf("{key: %s, %s}", secretOf(word), fields) }

func startWithKeys(t *testing.T, flags []string, entries ...string) keyedServer {
	s := keyedServer{file: filepath.Join(t.TempDir(), "keys.yaml")}
	s.write(t, entries)
	s.Server = withArcade(servertest.Start(t, append(servertest.Secured(flags...), "--keys-file", s.file)...))
	return s
}

func (s keyedServer) write(t *testing.T, entries []string) {
	require.NoError(t, os.WriteFile(s.file, []byte("keys: ["+strings.Join(entries, ",\n")+"]"), 0o600))
}

func (s keyedServer) reload(t *testing.T, entries ...string) {
	s.write(t, entries)
	s.ReloadKeys()
}

// handshakeAs opens a socket whose credential is in the header.
func handshakeAs(t *testing.T, s keyedServer, credential string) *servertest.Socket {
	socket, _ := s.For(t).Handshake(servertest.WS, http.Header{"Authorization": {"Bearer " + credential}})
	require.NotNil(t, socket)
	return socket
}

// watchEveryWay subscribes to moves over each transport, and on a socket with the credential in its header.
func watchEveryWay(t *testing.T, s keyedServer, credential string) map[servertest.Transport]*servertest.Stream {
	socket := handshakeAs(t, s, credential)
	_, ok := socket.Init()
	require.True(t, ok)
	socket.Start("1", moves, nil)
	require.Equal(t, "SYNC", moveOf(socket.Receive().Response).Kind)
	streams := map[servertest.Transport]*servertest.Stream{"header": {Next: func() servertest.Response { return socket.Receive().Response }}}
	for _, transport := range servertest.Streaming {
		streams[transport] = watch(t, s.As(credential), transport)
	}
	return streams
}

func TestAReloadEndsOnlyTheStreamsOfKeysThatAreGoneOrChanged(t *testing.T) {
	t.Parallel()
	kept := fileKey("kept", "name: kept, role: moderator")
	s := startWithKeys(t, nil, kept,
		fileKey("gone", "name: gone, role: admin"), fileKey("role", "name: role, role: admin"), fileKey("name", "name: name, role: admin"),
		fileKey("prefix", "name: prefix, role: admin"), fileKey("secret", "name: secret, role: admin"))
	var ending, staying []map[servertest.Transport]*servertest.Stream
	for _, word := range []string{"gone", "role", "name", "prefix", "secret"} {
		ending = append(ending, watchEveryWay(t, s, secretOf(word)))
	}
	for _, credential := range []string{secretOf("kept"), servertest.AdminKey, servertest.Token(t, "kim", time.Hour)} {
		staying = append(staying, watchEveryWay(t, s, credential))
	}

	s.reload(t,
		fileKey("role", "name: role, role: server"), fileKey("name", "name: renamed, role: admin"),
		fileKey("prefix", "name: prefix, role: admin, prefix: arc"), fileKey("rotated", "name: secret, role: admin"), kept)
	assert.Contains(t, s.Log(), `msg="reloaded --keys-file" keys=5 withdrawn="[gone role name prefix secret]"`)
	for _, streams := range ending {
		for way, stream := range streams {
			want := 4403
			if way == servertest.SSE {
				want = 1006 // no complete event
			}
			assert.Equal(t, want, stream.Next().CloseCode, way)
		}
	}
	submit(s.Server, "zoe", 1)
	for _, streams := range staying {
		for way, stream := range streams {
			assert.Equal(t, "zoe", moveOf(stream.Next()).PlayerID, way)
		}
	}
	for word, want := range map[string]int{"gone": 401, "secret": 401, "rotated": 200, "role": 200, "kept": 200} {
		assert.Equal(t, want, s.As(secretOf(word)).Post(typename, nil).Status, word)
	}

	s.reload(t)
	assert.Equal(t, 4403, staying[0][servertest.WS].Next().CloseCode, "a key that outlived one reload")
}

func TestABadFileLeavesTheOldKeysInForce(t *testing.T) {
	t.Parallel()
	s := startWithKeys(t, nil, fileKey("old", "name: old, role: admin"))
	stream := watch(t, s.As(secretOf("old")), servertest.WS)

	s.reload(t, fileKey("new", "name: new, role: admin"), fileKey("bad", "name: bad, role: owner"))
	require.NoError(t, os.Remove(s.file))
	s.ReloadKeys()
	assert.Regexp(t, `ERROR .*old keys stay.*line 2: the role must be.*\n.*ERROR .*old keys stay.*cannot read the file`, s.Log())

	submit(s.Server, "zoe", 1)
	assert.Equal(t, "zoe", moveOf(stream.Next()).PlayerID)
	assert.Equal(t, http.StatusOK, s.As(secretOf("old")).Post(typename, nil).Status)
	assert.Equal(t, http.StatusUnauthorized, s.As(secretOf("new")).Post(typename, nil).Status)
}

func TestAReloadReachesAConnectionThatIsStillOpening(t *testing.T) {
	t.Parallel()
	s := startWithKeys(t, nil, fileKey("old", "name: game, role: admin"))
	silent, switching := handshakeAs(t, s, secretOf("old")), handshakeAs(t, s, secretOf("old"))

	// The server asks for the body only once it has accepted the key.
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, conn.SetDeadline(time.Now().Add(servertest.Patience)))
	body, answers := fmt.Sprintf(`{"query": %q}`, moves), bufio.NewReader(conn)
	fmt.Fprintf(conn, "POST /graphql HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nAccept: text/event-stream\r\n"+
		"Content-Type: application/json\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n", secretOf("old"), len(body))
	proceed, err := http.ReadResponse(answers, nil)
	require.NoError(t, err)
	defer proceed.Body.Close()
	require.Equal(t, http.StatusContinue, proceed.StatusCode)

	s.reload(t, fileKey("new", "name: game, role: admin"))

	refusal, _ := silent.Init()
	assert.Equal(t, 4403, refusal.CloseCode)
	switching.Send(servertest.Vars{"type": "connection_init", "payload": servertest.Vars{"authorization": "Bearer " + secretOf("new")}})
	assert.Equal(t, "connection_ack", switching.Receive().Type)
	switching.Start("1", typename, nil)
	assert.Equal(t, typenameAnswer, switching.Receive().JSON(), "the payload's key replaced the header's")

	fmt.Fprint(conn, body)
	stream, err := http.ReadResponse(answers, nil)
	require.NoError(t, err)
	defer stream.Body.Close()
	events, err := io.ReadAll(stream.Body)
	require.NoError(t, err)
	assert.Contains(t, string(events), "connect again")
	assert.NotContains(t, string(events), "event:")
}
