package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"sync/atomic"
	"time"
)

const topTenQuery = `subscription($board: String!) { entriesChanged(leaderboard: $board, first: 10) { nodes ` + rowFields + ` } }`

// view is a subscription to a top 10, and the player who leads it.
type view struct {
	operation string
	leader    int
}

var topTen = view{operation: operation(topTenQuery, "")}

// announce returns the request that makes a server tell its sockets that the leader has this score.
type announce func(score int) string

func announceToTiebreak(score int) string {
	return graphQL(serverKey, submitQuery(entryField), fmt.Sprintf(`,"player":%q,"score":%d`, playerID(0), score))
}

// broadcast compares one top 10 on many sockets with a bare server that sends the same bytes.
// Each run has a new server process, so that its growth is the cost of the sockets.
func (b *bench) broadcast(ctx context.Context) error {
	title := fmt.Sprintf("%d sockets on one top 10", b.Sockets)
	onTiebreak := func(s *system) (sample, error) {
		if err := s.restartServer(ctx); err != nil {
			return nil, err
		}
		return b.fanOut(ctx, s.server, announceToTiebreak, topTen)
	}
	if b.baseline != nil {
		return b.againstPeer(title, onTiebreak)
	}

	binary, err := build(ctx, b.dir, module+"/bench/broadcast")
	if err != nil {
		return err
	}
	message, err := b.topTenMessage(ctx)
	if err != nil {
		return err
	}
	announceToBare := func(score int) string {
		body := bytes.Replace(message, []byte(`"score":`+strconv.Itoa(scoreRange)), []byte(`"score":`+strconv.Itoa(score)), 1)
		return httpRequest("POST /publish", "", string(body))
	}

	_, err = b.compare(title,
		side{b.tiebreak.name, func() (sample, error) { return onTiebreak(b.tiebreak) }},
		side{"Bare gorilla", func() (sample, error) {
			bare, err := start(ctx, serverReady, os.Stderr, binary)
			if err != nil {
				return nil, err
			}
			defer bare.close()
			return b.fanOut(ctx, bare, announceToBare, topTen)
		}})
	return err
}

// topTenMessage puts a leader above every random score, and returns what Tiebreak then sends.
func (b *bench) topTenMessage(ctx context.Context) (message []byte, err error) {
	if _, err := b.tiebreak.server.call(ctx, announceToTiebreak(scoreRange)); err != nil {
		return nil, err
	}
	keep := subscription{topTen.operation, func(received []byte) error {
		message = slices.Clone(received)
		return nil
	}}
	err = withSockets(ctx, b.tiebreak.server.addr, []subscription{keep}, func(context.Context) error { return nil })
	return message, err
}

// audience records when each socket learns the leader's latest score.
type audience struct {
	score    atomic.Int64
	arrivals chan time.Time
}

func (a *audience) subscription(v view) subscription {
	var c checker
	last := 0
	return subscription{v.operation, func(message []byte) error {
		now := time.Now()
		if err := c.check(message, request{rows: 10}, nil); err != nil {
			return err
		}
		if leader := c.rows[0].player; leader != v.leader {
			return fmt.Errorf("wrong answer, %s leads instead of %s", playerID(leader), playerID(v.leader))
		}
		score := c.rows[0].score
		if want := int(a.score.Load()); score != want || score == last {
			return fmt.Errorf("wrong answer, the leader has %d after %d, and should have %d once", score, last, want)
		}
		if last != 0 {
			a.arrivals <- now
		}
		last = score
		return nil
	}}
}

const cpuPerMessage = "server µs/message"

// fanOut changes the leader's score once a second, and times its arrival on every socket. The sockets take the views in turn.
func (b *bench) fanOut(ctx context.Context, server process, change announce, views ...view) (measured sample, err error) {
	a := audience{arrivals: make(chan time.Time, b.Sockets)}
	a.score.Store(scoreRange)
	if _, err := server.call(ctx, change(scoreRange)); err != nil {
		return nil, err
	}
	subscriptions := make([]subscription, b.Sockets)
	for i := range subscriptions {
		subscriptions[i] = a.subscription(views[i%len(views)])
	}

	_, residentEmpty := server.usage()
	err = withSockets(ctx, server.addr, subscriptions, func(ctx context.Context) error {
		cpuBefore, residentIdle := server.usage()
		var sinceAck, sinceSent []time.Duration
		interval := min(time.Second, b.Duration)
		sent := time.Now()
		for range b.Duration / interval {
			if err := sleep(ctx, interval-time.Since(sent)); err != nil {
				return err
			}
			sent = time.Now()
			if _, err := server.call(ctx, change(int(a.score.Add(1)))); err != nil {
				return err
			}
			acknowledged, timeout := time.Now(), time.After(patience)
			for received := range b.Sockets {
				select {
				case at := <-a.arrivals:
					sinceAck, sinceSent = append(sinceAck, max(at.Sub(acknowledged), 0)), append(sinceSent, at.Sub(sent))
				case <-timeout:
					return fmt.Errorf("a change reached only %d of %d sockets", received, b.Sockets)
				case <-ctx.Done():
					return ctx.Err()
				}
			}
		}
		cpu, _ := server.usage()
		measured = sample{
			{"p99 ms", percentile(sinceAck, 99)},
			{"p50 ms", percentile(sinceAck, 50)},
			{"p99 ms from send", percentile(sinceSent, 99)}, // a late acknowledgement would flatter the other two
			{cpuPerMessage, (cpu - cpuBefore) * 1e6 / float64(len(sinceAck))},
			{"KB/idle socket", (residentIdle - residentEmpty) / 1e3 / float64(b.Sockets)},
		}
		return nil
	})
	return measured, err
}
