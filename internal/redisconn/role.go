package redisconn

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
)

// IsReplica reports whether the client's commands go to a replica. It may unlink unusedKey.
// It asks with HELLO, which every user may run, where INFO and ROLE are often forbidden.
func IsReplica(ctx context.Context, client redis.UniversalClient, unusedKey string) (bool, error) {
	if _, ok := client.(*redis.ClusterClient); ok {
		return false, nil // It finds the masters through any node.
	}
	hello := redis.NewMapStringInterfaceCmd(ctx, "hello")
	if err := client.Process(ctx, hello); isSilence(err) {
		return false, err
	}
	role := hello.Val()["role"]
	if role == "master" {
		return false, nil
	}
	// A write tells where a proxy has no HELLO. Its refusal also makes go-redis drop the connection,
	// without which a server that gets no traffic would never follow a host name to the new master.
	err := client.Unlink(ctx, unusedKey).Err()
	if isSilence(err) {
		return false, err
	}
	return role == "replica" || redis.IsReadOnlyError(err), nil
}

// IsAnswer reports whether err came from Redis, and not from the way there.
func IsAnswer(err error) bool {
	_, ok := errors.AsType[redis.Error](err)
	return ok
}

func isSilence(err error) bool { return err != nil && !IsAnswer(err) }
