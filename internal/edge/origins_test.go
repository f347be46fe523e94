package edge_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tiebreak/tiebreak/internal/servertest"
)

func TestOriginsOfNoSiteAreAllowedOnlyByName(t *testing.T) {
	t.Parallel()
	for listed, allowed := range map[string][]string{
		"*": nil, "file://*,*://localhost": nil, "file://": {"file://"}, "null": {"null"}, "*, null, file://": {"null", "file://"},
	} {
		for _, isOpen := range []bool{true, false} {
			flags := []string{"--allowed-origins", listed}
			if !isOpen {
				flags = servertest.Secured(flags...)
			}
			s := servertest.Start(t, flags...)
			for _, origin := range []string{"null", "NULL", "file://", "file://localhost", "file://" + s.URL[len("http://"):]} {
				want, about := slices.Contains(allowed, origin), fmt.Sprintf("%s under %s, open: %t", origin, listed, isOpen)
				preflight, post := s.NewRequest(http.MethodOptions, "/graphql", nil), postBody(s.Client, `{"query": "{ __typename }"}`)
				preflight.Header.Set("Access-Control-Request-Method", http.MethodPost)
				for _, req := range []*http.Request{preflight, post} {
					req.Header.Set("Origin", origin)
					resp := s.Fetch(req)
					assert.Equal(t, want, resp.Header.Get("Access-Control-Allow-Origin") == origin, about)
					assert.Equal(t, isOpen && !want, resp.Status == http.StatusForbidden, about)
				}
				socket, _ := s.Handshake(servertest.WS, http.Header{"Origin": {origin}})
				if assert.Equal(t, want, socket != nil, about); socket != nil {
					socket.Close()
				}
			}
			s.Stop()
		}
	}
}
