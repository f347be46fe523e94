package edge_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/servertest"
	"github.com/tiebreak/tiebreak/ranking"
)

func TestABadCredentialIsNeverAnonymous(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Secured()...)
	expired := servertest.Token(t, "kim", -time.Minute)
	for _, credential := range []string{servertest.AdminKey + "x", expired} {
		each(t, servertest.Transports, func(t *testing.T, transport servertest.Transport) {
			resp := s.For(t).As(credential).Do(transport, typename, nil)
			if transport == servertest.WS || transport == servertest.LegacyWS {
				assert.Equal(t, 4403, resp.CloseCode)
				return
			}
			assert.Equal(t, http.StatusUnauthorized, resp.Status)
			assert.Equal(t, ranking.Unauthenticated, resp.Code())
		})
		_, resp := s.Handshake(servertest.WS, http.Header{"Authorization": {"Bearer " + credential}})
		assert.Equal(t, http.StatusUnauthorized, resp.Status)
	}
	withArcade(s)
	for _, secret := range []string{servertest.AdminKey, servertest.ServerKey, servertest.JWTSecret, expired} {
		assert.NotContains(t, s.Log(), secret)
	}
}

func TestASocketTakesItsCredentialFromTheHeaderOrThePayload(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Secured()...)
	admin, server := "Bearer "+servertest.AdminKey, "Bearer "+servertest.ServerKey
	each(t, servertest.Subprotocols, func(t *testing.T, subprotocol servertest.Transport) {
		for _, c := range []struct {
			header  string
			payload any
			want    ranking.Code
		}{
			{"", nil, ranking.Unauthenticated},
			{"", servertest.Vars{"authorization": nil, "Authorization": ""}, ranking.Unauthenticated},
			{admin, nil, ""},
			{"", servertest.Vars{"AUTHORIZATION": admin}, ""},
			{admin, servertest.Vars{"authorization": server}, ranking.Forbidden},
		} {
			socket, _ := s.For(t).Handshake(subprotocol, http.Header{"Authorization": {c.header}})
			socket.Send(servertest.Vars{"type": "connection_init", "payload": c.payload})
			require.Equal(t, "connection_ack", socket.Receive().Type)
			socket.Start("1", createArcade, nil)
			assert.Equal(t, c.want, socket.Receive().Code(), "%+v", c)
		}
	})
}

func TestAnOpenServerOnlyAnswersItsOwnMachine(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, "--allowed-origins", "https://game.example")
	for _, c := range []struct {
		host, origin string
		allowed      bool
	}{
		{"127.0.0.1:8080", "", true},
		{"LOCALHOST:8080", "http://localhost:5173", true},
		{"[::1]:8080", "http://[::1]:3000", true},
		{"localhost", "https://game.example", true},
		{"game.example", "https://game.example", true},
		{"localhost", "https://other.example", false},
		{"localhost", "null", false},
		{"localhost", "http://localhost.other.example", false},
		{"other.example:8080", "", false},
		{"other.example:8080", "http://other.example:8080", false},
		{"127.0.0.1.other.example", "", false},
	} {
		header := http.Header{"Host": {c.host}}
		req := postBody(s.Client, `{"query":"{__typename}"}`)
		req.Host = c.host
		if c.origin != "" {
			req.Header.Set("Origin", c.origin)
			header.Set("Origin", c.origin)
		}
		resp := s.Fetch(req)
		socket, refusal := s.Handshake(servertest.WS, header)
		if c.allowed {
			assert.Equal(t, typenameAnswer, resp.JSON())
			assert.Equal(t, c.origin, resp.Header.Get("Access-Control-Allow-Origin"))
			assert.NotNil(t, socket, "%+v", c)
		} else {
			assert.Equal(t, []int{403, 403}, []int{resp.Status, refusal.Status}, "%+v", c)
			assert.Equal(t, ranking.Forbidden, resp.Code())
		}
	}
}

func TestOnlyListedSitesMayCallFromABrowser(t *testing.T) {
	t.Parallel()
	s := servertest.Start(t, servertest.Secured("--allowed-origins", "https://Game.example:443/, https://*.preview.example")...)
	for origin, allowed := range map[string]bool{
		"https://game.example":               true,
		"https://pr-7.preview.example":       true,
		"http://game.example":                false,
		"https://game.example.other.example": false,
		"https://xpreview.example":           false,
		"http://localhost:5173":              false,
	} {
		preflight := s.NewRequest(http.MethodOptions, "/graphql", nil)
		preflight.Header = http.Header{
			"Origin": {origin}, "Access-Control-Request-Method": {"POST"}, "Access-Control-Request-Headers": {"authorization,content-type"},
		}
		refused := postBody(s.As("wrong"), `{}`)
		refused.Header.Set("Origin", origin)
		for _, req := range []*http.Request{preflight, refused} {
			assert.Equal(t, allowed, s.Fetch(req).Header.Get("Access-Control-Allow-Origin") == origin, "%s %s", req.Method, origin)
		}
		socket, _ := s.Handshake(servertest.WS, http.Header{"Origin": {origin}})
		assert.Equal(t, allowed, socket != nil, origin)
	}
	socket, _ := s.Handshake(servertest.WS, http.Header{"Origin": {s.URL}})
	assert.NotNil(t, socket, "the dashboard's own socket")
}
