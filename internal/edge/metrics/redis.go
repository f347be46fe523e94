package metrics

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/internal/redisconn"
)

var (
	// detours are answers that tell the client how to send the command instead.
	detours = []string{"NOSCRIPT", "MOVED ", "ASK "}
	// probes are commands that Redis is free to refuse. A wrong password also fails the command that needed the connection.
	probes = []string{"hello", "client", "command", "cluster shards", "info", "pubsub"}
)

// WatchRedis times a client's round trips, or those of each node of a cluster, as some calls go straight to a node.
func (m *Metrics) WatchRedis(client redis.UniversalClient) {
	if cluster, ok := client.(*redis.ClusterClient); ok {
		cluster.OnNewNode(func(node *redis.Client) { node.AddHook(redisHook{m}) })
	} else {
		client.AddHook(redisHook{m})
	}
}

type redisHook struct{ metrics *Metrics }

func (redisHook) DialHook(next redis.DialHook) redis.DialHook { return next }

func (h redisHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		start := time.Now()
		err := next(ctx, cmd)
		h.record(cmd.Name(), start, isFailure(cmd, err))
		return err
	}
}

func (h redisHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		start := time.Now()
		err := next(ctx, cmds)
		// A pipeline's own error is only its first, and a cluster sets its commands' later if there was no answer.
		h.record(pipeline, start, slices.ContainsFunc(cmds, func(cmd redis.Cmder) bool {
			return isFailure(cmd, cmd.Err()) || !redisconn.IsAnswer(err) && isFailure(cmd, err)
		}))
		return err
	}
}

func (h redisHook) record(command string, start time.Time, failed bool) {
	h.metrics.redisCalls.WithLabelValues(command).Observe(time.Since(start).Seconds())
	if failed {
		h.metrics.redisFailure.WithLabelValues(command).Inc()
	}
}

// isFailure is false for whatever a healthy Redis causes, a caller that hangs up included.
func isFailure(cmd redis.Cmder, err error) bool {
	if err == nil || errors.Is(err, redis.Nil) || errors.Is(err, context.Canceled) {
		return false
	}
	isDetour := slices.ContainsFunc(detours, func(prefix string) bool { return redis.HasErrorPrefix(err, prefix) })
	isProbe := slices.Contains(probes, cmd.Name()) || slices.Contains(probes, cmd.FullName())
	return !redisconn.IsAnswer(err) || !isDetour && !isProbe
}
