package main

import (
	"context"
	"errors"
	"net"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const clusterMasters, clusterSlots = 3, 16384

// cluster is the masters of a Redis Cluster, in the order of their slots.
type cluster []*system

// startCluster needs Redis 7, which lets the bus have any port.
func (b *bench) startCluster(ctx context.Context) (c cluster, err error) {
	for i := range clusterMasters {
		master, busPort, err := b.startMaster(ctx)
		if err != nil {
			c.close()
			return nil, err
		}
		host, port, _ := net.SplitHostPort(master.redis.addr)
		err = errors.Join(
			master.client.Do(ctx, "CLUSTER", "SET-CONFIG-EPOCH", i+1).Err(),
			master.client.ClusterAddSlotsRange(ctx, i*clusterSlots/clusterMasters, (i+1)*clusterSlots/clusterMasters-1).Err())
		for _, earlier := range c {
			err = errors.Join(err, earlier.client.Do(ctx, "CLUSTER", "MEET", host, port, busPort).Err())
		}
		if c = append(c, master); err != nil {
			c.close()
			return nil, err
		}
	}
	if err := c.awaitServing(ctx); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (b *bench) startMaster(ctx context.Context) (_ *system, busPort string, err error) {
	dir, err := os.MkdirTemp(b.dir, "master")
	if err != nil {
		return nil, "", err
	}
	if busPort, err = freePort(); err != nil {
		return nil, "", err
	}
	redis, err := startRedis(ctx, "--dir", dir, "--cluster-enabled", "yes", "--cluster-port", busPort)
	if err != nil {
		return nil, "", err
	}
	master, err := openSystem(ctx, "master", redis.addr, 0)
	if err != nil {
		redis.close()
		return nil, "", err
	}
	master.redis = redis
	return master, busPort, nil
}

func (c cluster) awaitServing(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, master := range c {
		for !strings.Contains(master.client.ClusterInfo(ctx).Val(), "cluster_state:ok") {
			if err := sleep(ctx, 20*time.Millisecond); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c cluster) close() {
	for _, master := range c {
		master.close()
	}
}

// count returns each master's sum of the counters in INFO commandstats and CLUSTER INFO that the pattern's group finds.
func (c cluster) count(ctx context.Context, counters *regexp.Regexp) (sums [clusterMasters]float64) {
	for i, master := range c {
		stats := master.client.Info(ctx, "commandstats").Val() + master.client.ClusterInfo(ctx).Val()
		for _, match := range counters.FindAllStringSubmatch(stats, -1) {
			n, _ := strconv.ParseFloat(match[1], 64) // the group is digits
			sums[i] += n
		}
	}
	return sums
}

func (c cluster) cpu(ctx context.Context) (seconds float64) {
	for _, master := range c {
		seconds += master.redisCPU(ctx)
	}
	return seconds
}
