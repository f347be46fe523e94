package admit

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestABalancerThatAppendsItsOwnAddressMustBeTrustedByThatToo(t *testing.T) {
	const claimed, client, balancer = "192.0.2.9", "198.51.100.7", "203.0.113.10"
	r := &http.Request{RemoteAddr: "35.191.0.5:4000", Header: http.Header{"X-Forwarded-For": {claimed + "," + client + "," + balancer}}}
	for want, trusted := range map[string][]string{balancer: {"35.191.0.0/16"}, client: {"35.191.0.0/16", balancer}} {
		proxies, err := ParseProxies(trusted)
		require.NoError(t, err)
		require.Equal(t, want, networkOf(r, proxies).String())
	}
}
