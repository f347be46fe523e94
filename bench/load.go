package main

import (
	"context"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// pacedConnections carry 1,000 scores a second as long as one takes under 100 ms.
const pacedConnections = 100

// load repeats one request on several connections, each waiting for its answer before it sends again.
type load struct {
	system      *system
	request     request
	connections int
	duration    time.Duration
	rate        int // requests a second over all connections; 0 is as fast as they are answered
}

// run returns the time that each request took, and how many were answered in a second.
func (l load) run(ctx context.Context) (latencies []time.Duration, rate float64, err error) {
	conns := make([]*conn, l.connections)
	for i := range conns {
		if conns[i], err = dial(ctx, l.system.server.addr, l.request); err != nil {
			return nil, 0, err
		}
		defer conns[i].Close()
	}

	each := make([][]time.Duration, len(conns))
	group, ctx := errgroup.WithContext(ctx)
	start := time.Now()
	for i, c := range conns {
		group.Go(func() (err error) {
			each[i], err = l.repeat(ctx, c, i, start)
			return err
		})
	}
	err = group.Wait()
	elapsed := max(time.Since(start), l.duration)
	latencies = slices.Concat(each...)
	return latencies, float64(len(latencies)) / elapsed.Seconds(), err
}

func (l load) repeat(ctx context.Context, c *conn, index int, start time.Time) (latencies []time.Duration, err error) {
	if err := c.SetDeadline(start.Add(l.duration + patience)); err != nil {
		return nil, err
	}
	inputs := make([]row, l.request.inputs)
	for turn := index; ctx.Err() == nil; turn += l.connections {
		if l.rate > 0 {
			due := time.Duration(turn) * time.Second / time.Duration(l.rate)
			if due >= l.duration {
				break
			}
			time.Sleep(due - time.Since(start))
		}
		sent := time.Since(start)
		if sent >= l.duration && len(latencies) > 0 {
			break
		}
		for i := range inputs {
			inputs[i] = row{player: l.playerFor(index), score: rand.IntN(scoreRange)}
		}
		if err := c.exchange(inputs); err != nil {
			return nil, err
		}
		latencies = append(latencies, time.Since(start)-sent)
	}
	return latencies, ctx.Err()
}

// playerFor keeps the connections' players apart, or Podium's submit, which is not atomic, could return another's score.
func (l load) playerFor(connection int) int {
	if l.system.isShared {
		return l.system.firstPlayer
	}
	return l.system.firstPlayer + rand.IntN((l.system.players-connection-1)/l.connections+1)*l.connections + connection
}

// pacedScores is the steady stream of writes behind mixed and watchers.
func (b *bench) pacedScores(s *system) load {
	return load{system: s, request: s.request(submit), connections: pacedConnections, duration: b.Duration, rate: b.WriteRate}
}

// throughput runs a request at full speed, and reports what one cost each process.
func (b *bench) throughput(ctx context.Context, s *system, r request) (sample, error) {
	cpu := func() (server, redis, self float64) {
		server, _ = s.server.usage()
		self, _ = process{pid: os.Getpid()}.usage()
		return server, s.redisCPU(ctx), self
	}
	serverBefore, redisBefore, selfBefore := cpu()
	latencies, rate, err := load{system: s, request: r, connections: min(b.Connections, s.players), duration: b.Duration}.run(ctx)
	if err != nil {
		return nil, err
	}
	server, redis, self := cpu()
	_, resident := s.server.usage()
	microsEach := 1e6 / float64(len(latencies))
	return sample{
		{"requests/s", rate},
		{"p50 ms", percentile(latencies, 50)},
		{"p99 ms", percentile(latencies, 99)},
		{"server µs", (server - serverBefore) * microsEach},
		{"Redis µs", (redis - redisBefore) * microsEach},
		{"load µs", (self - selfBefore) * microsEach},
		{"server MB", resident / 1e6},
	}, nil
}

// percentile sorts the times and returns the one at that nearest rank, in milliseconds.
func percentile(times []time.Duration, percent float64) float64 {
	slices.Sort(times)
	return times[int(math.Ceil(float64(len(times))*percent/100))-1].Seconds() * 1000
}
