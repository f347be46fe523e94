package redisconn

import (
	"context"
	"errors"
	"strings"

	"github.com/redis/go-redis/v9"
)

// Connect is [Open] for a command without --redis-mode. It tells Sentinel by the URL and a cluster by asking, and fails unless Redis answers.
func Connect(ctx context.Context, rawURL string) (redis.UniversalClient, error) {
	u, err := parse(rawURL)
	if err != nil {
		return nil, err
	}
	mode := "standalone"
	switch query := u.Query(); {
	case query.Has("master_name"):
		mode = "sentinel"
	case query.Has("addr"), query.Has("max_redirects"):
		mode = "cluster"
	}
	client, err := reach(ctx, rawURL, mode)
	if err != nil || mode != "standalone" {
		return client, err
	}
	if mode = modeOf(ctx, client); mode != "cluster" && mode != "sentinel" {
		return client, nil
	}
	_ = client.Close()
	return reach(ctx, rawURL, mode)
}

func reach(ctx context.Context, rawURL, mode string) (redis.UniversalClient, error) {
	client, err := Open(rawURL, mode)
	if err != nil {
		return nil, errors.New(strings.Replace(err.Error(), "--redis-mode", "the mode", 1))
	}
	if err := client.Ping(ctx).Err(); err != nil {
		_ = client.Close()
		return nil, err
	}
	return client, nil
}

// modeOf asks with HELLO, which every user may run. A proxy that lacks it stands for one Redis.
func modeOf(ctx context.Context, client redis.UniversalClient) string {
	hello := redis.NewMapStringInterfaceCmd(ctx, "hello")
	_ = client.Process(ctx, hello)
	mode, _ := hello.Val()["mode"].(string)
	return mode
}
