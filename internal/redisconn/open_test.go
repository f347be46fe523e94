package redisconn_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"os"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tiebreak/tiebreak/internal/redisconn"
	"github.com/tiebreak/tiebreak/internal/redistest"
)

func open(t *testing.T, url, mode string) redis.UniversalClient {
	t.Helper()
	client, err := redisconn.Open(url, mode)
	require.NoError(t, err)
	t.Cleanup(func() { client.Close() })
	return client
}

func TestBadURLNamesTheCauseButNeverThePassword(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ url, mode, want string }{
		{"localhost:6379", "", "must start with redis://"},
		{"127.0.0.1:6379", "", "write it as redis://"},
		{"http://:hunter2@localhost", "", "must start with redis://"},
		{"redis:localhost", "", "must start with redis://"},
		{"redis://:hunter2%@localhost", "", "percent-encode"},
		{"redis://:hunter2/x@localhost", "", "percent-encode"},
		{"redis://user:123/hunter2@localhost", "", "percent-encode"},
		{"redis://user:123?hunter2@localhost", "", "percent-encode"},
		{"redis://user:123#hunter2@localhost", "", "percent-encode"},
		{"redis://:hunter2@localhost/first", "", `invalid database number: "first"`},
		{"redis://:hunter2@localhost?master_name=main", "", "does not suit --redis-mode standalone: unexpected option: master_name"},
		{"redis://:hunter2@localhost", "replica", "use standalone, sentinel or cluster"},
		{"redis://:hunter2@localhost", "sentinel", "add ?master_name=NAME"},
		{"redis://localhost?master_name=main&password=a&hunter2", "sentinel", "percent-encoding"},
		{"redis://localhost?master_name=main&replica_only=true", "sentinel", "could miss an acknowledged score"},
		{"redis://localhost?route_randomly=true", "cluster", "could miss an acknowledged score"},
		{"redis://:hunter2@localhost/1", "cluster", "only database 0"},
	} {
		_, err := redisconn.Open(c.url, c.mode)
		if assert.ErrorContains(t, err, c.want, c.url) {
			assert.NotContains(t, err.Error(), "hunter2")
		}
	}
}

func TestURLPicksTheUserAndTheDatabase(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	url := server.AddUser("game", "p/a?s#s%w@rd", "~* +@all")

	info, err := open(t, url+"/3", "standalone").ClientInfo(t.Context()).Result()
	require.NoError(t, err)
	assert.Equal(t, "game", info.User)
	assert.Equal(t, 3, info.DB)

	err = open(t, "redis://game:wrong@"+server.Addr, "").Ping(t.Context()).Err()
	assert.ErrorContains(t, err, "WRONGPASS")
}

func TestTLSVerifiesTheCertificate(t *testing.T) {
	t.Parallel()
	server, certFile := redistest.StartTLS(t)
	require.ErrorContains(t, open(t, server.URL(), "").Ping(t.Context()).Err(), "certificate")

	cert, err := os.ReadFile(certFile)
	require.NoError(t, err)
	roots := x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM(cert))
	trusting := open(t, server.URL(), "").(*redis.Client)
	trusting.Options().TLSConfig.RootCAs = roots
	require.NoError(t, trusting.Ping(t.Context()).Err())
}

func TestDeadlineEndsACallToASilentRedis(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	client := open(t, server.URL()+"?read_timeout=1h", "")
	require.NoError(t, client.Ping(t.Context()).Err())

	server.Freeze()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	require.Error(t, client.Ping(ctx).Err())
}

func TestSentinelURLFindsTheMasterAndLogsInToIt(t *testing.T) {
	t.Parallel()
	sentinel := redistest.StartSentinel(t)
	sentinel.Master.AddUser("game", "secret", "~* +@all")
	sentinel.Sentinels[0].Kill()

	info, err := open(t, sentinel.URL()+"&username=game&password=secret", "sentinel").ClientInfo(t.Context()).Result()
	require.NoError(t, err)
	assert.Equal(t, sentinel.Master.Addr, info.LAddr)
	assert.Equal(t, "game", info.User)
}

func TestClusterURLReachesEveryMasterFromOne(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t, 0)
	client := open(t, cluster.Nodes[0].URL(), "cluster")
	for _, key := range []string{"a", "b", "c"} { // One on each master.
		require.NoError(t, client.Set(t.Context(), key, "v", 0).Err())
	}
	for _, node := range cluster.Nodes {
		assert.Equal(t, int64(1), node.Do("DBSIZE"))
	}
}

func TestEverySchemeInEveryMode(t *testing.T) {
	t.Parallel()
	for mode, rest := range map[string]string{"standalone": "?", "sentinel": "?master_name=main&", "cluster": "?"} {
		configOf := func(url string) *tls.Config {
			client := open(t, url, mode)
			if cluster, ok := client.(*redis.ClusterClient); ok {
				return cluster.Options().TLSConfig
			}
			return client.(*redis.Client).Options().TLSConfig
		}
		rest = "://" + redistest.FreeAddr(t) + rest
		for _, scheme := range []string{"redis", "valkey"} {
			assert.Nil(t, configOf(scheme+rest), mode)
			assert.False(t, configOf(scheme+"s"+rest).InsecureSkipVerify, mode)
			assert.True(t, configOf(scheme+"s"+rest+"skip_verify=true").InsecureSkipVerify, mode)
		}
	}
}

func TestSkipVerifyTakesAnUnknownCertificate(t *testing.T) {
	t.Parallel()
	server, _ := redistest.StartTLS(t)
	require.NoError(t, open(t, "valkeys://"+server.Addr+"?skip_verify=true", "").Ping(t.Context()).Err())
}
