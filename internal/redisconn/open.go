// Package redisconn turns a URL into a Redis client that fails and recovers quickly, and warns
// about settings of that Redis which could lose data.
package redisconn

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// A URL's own parameters, such as dial_timeout, take precedence over these.
const (
	// One short attempt: go-redis would take five of 5 s each, far past a request's deadline.
	dialTimeout  = 2 * time.Second
	dialAttempts = 1

	// A cluster client asks again who owns the slots when it is redirected, but a master that went
	// silent redirects nobody. By default it would go on calling that master for a minute.
	slotMapLifetime = time.Second
)

var errReplicaReads = errors.New("the Redis URL asks to read from replicas, which could miss an acknowledged score; " +
	"remove read_only, replica_only, route_by_latency and route_randomly")

// schemes maps those that a URL may have to the two that go-redis knows.
var schemes = map[string]string{"redis": "redis", "rediss": "rediss", "valkey": "redis", "valkeys": "rediss"}

// Open returns a client for a redis://, rediss://, valkey:// or valkeys:// URL. The mode is "standalone" (or empty),
// "sentinel" or "cluster". It does not connect, and its errors never quote a password.
func Open(rawURL, mode string) (redis.UniversalClient, error) {
	u, err := parse(rawURL)
	if err != nil {
		return nil, err
	}
	switch mode {
	case "", "standalone":
		return openStandalone(u)
	case "sentinel":
		return openSentinel(u)
	case "cluster":
		return openCluster(u)
	default:
		return nil, fmt.Errorf("unknown Redis mode %q; use standalone, sentinel or cluster", mode)
	}
}

func parse(rawURL string) (*url.URL, error) {
	// A bare / ? or # in a password ends the host early, and can still parse: the password's start
	// becomes a port, and the rest a path, an option's name or a fragment.
	u, err := url.Parse(rawURL)
	if err != nil || strings.Contains(rawURL, "#") || strings.Contains(u.Path, "@") ||
		strings.Contains(u.RawQuery, "@") && !strings.Contains(u.RawQuery, "password=") {
		return nil, errors.New("the Redis URL is malformed; write it as redis://user:password@host:6379/0, " +
			"and percent-encode any of / ? # % @ in the password")
	}
	if u.Scheme = schemes[u.Scheme]; u.Scheme == "" || u.Opaque != "" {
		return nil, errors.New("the Redis URL must start with redis:// or valkey://; or, for TLS, rediss:// or valkeys://")
	}
	return u, nil
}

// refused words go-redis's complaint about a URL's path or parameters, which quotes them.
func refused(u *url.URL, mode string, cause error) error {
	detail := strings.TrimPrefix(cause.Error(), "redis: ")
	if strings.Contains(u.RawQuery, "password") {
		detail = "a parameter is unknown or malformed, or the password needs percent-encoding"
	}
	return fmt.Errorf("the Redis URL does not suit --redis-mode %s: %s", mode, detail)
}

func openStandalone(u *url.URL) (redis.UniversalClient, error) {
	o, err := redis.ParseURL(u.String())
	if err != nil {
		return nil, refused(u, "standalone", err)
	}
	o.ContextTimeoutEnabled = true
	o.DialTimeout = cmp.Or(o.DialTimeout, dialTimeout)
	o.DialerRetries = cmp.Or(o.DialerRetries, dialAttempts)
	o.MaintNotificationsConfig = noMaintenanceNotices()
	return redis.NewClient(o), nil
}

func openSentinel(u *url.URL) (redis.UniversalClient, error) {
	o, err := redis.ParseFailoverURL(u.String())
	switch {
	case err != nil:
		return nil, refused(u, "sentinel", err)
	case o.MasterName == "":
		return nil, errors.New("the Redis URL names no master for the sentinels to find; add ?master_name=NAME")
	case o.ReplicaOnly || o.RouteByLatency || o.RouteRandomly:
		return nil, errReplicaReads
	}
	if o.TLSConfig != nil {
		// go-redis would hold every sentinel and master to the first sentinel's name.
		o.TLSConfig.ServerName = ""
	}
	o.ContextTimeoutEnabled = true
	o.DialTimeout = cmp.Or(o.DialTimeout, dialTimeout)
	o.DialerRetries = cmp.Or(o.DialerRetries, dialAttempts)
	return redis.NewFailoverClient(o), nil
}

func openCluster(u *url.URL) (redis.UniversalClient, error) {
	o, err := redis.ParseClusterURL(u.String())
	switch database := strings.Trim(u.Path, "/"); {
	case err != nil:
		return nil, refused(u, "cluster", err)
	case database != "" && database != "0":
		return nil, errors.New("a Redis Cluster has only database 0; remove the URL's path, and tell games apart by --key-prefix")
	case o.ReadOnly || o.RouteByLatency || o.RouteRandomly:
		return nil, errReplicaReads
	}
	o.ContextTimeoutEnabled = true
	o.DialTimeout = cmp.Or(o.DialTimeout, dialTimeout)
	o.DialerRetries = cmp.Or(o.DialerRetries, dialAttempts)
	o.MaintNotificationsConfig = noMaintenanceNotices()
	o.ClusterStateReloadInterval = slotMapLifetime
	return redis.NewClusterClient(o), nil
}

// noMaintenanceNotices turns off a Redis Enterprise handshake that lengthens timeouts.
func noMaintenanceNotices() *maintnotifications.Config {
	return &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
}
