package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
)

const (
	// onlinePlayers send the requests, each with a token of their own.
	onlinePlayers = 2000

	namedRow = "{ playerId rank score player { name } }"
	ownEntry = "entry(playerId: $player) " + namedRow
)

// frontendWorkloads are what a game's screens send. Podium checks no credential and has no names.
var frontendWorkloads = []workload{
	{"screen", "Top 10 and my own entry",
		request{top: 10, rows: 11, wire: playerQueryBody(board, topRows(10)+" "+ownEntry)},
		request{inputs: 1, top: 10, rows: 10, wire: top(10).podium.wire, then: &rank.podium},
	},
	{"player-top100", "Top 100",
		request{top: 100, rows: 100, wire: boardQueryBody(board, topRows(100))},
		top(100).podium,
	},
	{"player-around", "10 around me",
		request{rows: 10, wire: playerQueryBody(board, "around(playerId: $player, size: 10) { nodes "+namedRow+" }")},
		around.podium,
	},
	{"player-submit", "Submit my own score",
		request{rows: 1, writes: true, wire: submitBody(board, "entry "+namedRow)},
		submit.podium,
	},
}

func topRows(size int) string { return fmt.Sprintf("entries(first: %d) { nodes %s }", size, namedRow) }

// frontend is what the frontend workloads of a run share.
type frontend struct {
	provider *provider
	// systems are Tiebreak, and then the baseline if there is one.
	systems []*system
}

// asPlayers compares one of frontendWorkloads, and sets up for them all if it is the first.
func (b *bench) asPlayers(ctx context.Context, w workload) error {
	if b.frontend.systems == nil {
		if err := b.startFrontend(ctx); err != nil {
			return err
		}
	}
	tokens := b.frontend.provider.tokens
	w.tiebreak.inputs, w.tiebreak.hasNames, w.tiebreak.tokens = 1, true, tokens
	w.tiebreak.wire = post(strings.Repeat(tokenFiller, len(tokens[0])), w.tiebreak.wire)
	title := w.title + ", as players"
	ratio, err := b.compare(title, sidesOf(func(s *system) (sample, error) {
		return b.throughput(ctx, s.among(0, len(tokens)), s.request(w))
	}, append(slices.Clone(b.frontend.systems), b.podium)...)...)
	b.bars = append(b.bars, bar{w.title, ratio})
	return err
}

// startFrontend uses a Redis of its own, as names would count towards the plain board's memory.
func (b *bench) startFrontend(ctx context.Context) (err error) {
	f := &b.frontend
	if f.provider, err = startProvider(min(onlinePlayers, b.Players)); err != nil {
		return err
	}
	start := func(name, binary, redisAddr string) (*system, error) {
		s, err := openSystem(ctx, name, redisAddr, b.Players)
		if err != nil {
			return nil, err
		}
		s.flags = f.provider.flags()
		if s, err = s.serving(ctx, binary, fixture{name: board, settings: "playersCanSubmit: true", players: b.Players}); err == nil {
			f.systems = append(f.systems, s)
		}
		return s, err
	}
	s, err := start("Tiebreak", b.Server, "")
	if err != nil {
		return err
	}
	if b.baseline != nil {
		_, err = start(b.baseline.name, b.baseline.binary, s.redis.addr)
	}
	log.Printf("naming %d players", s.players)
	return errors.Join(err, s.storeNames(ctx))
}

func (f *frontend) close() {
	for _, s := range slices.Backward(f.systems) {
		s.close()
	}
	if f.provider != nil {
		f.provider.Close()
	}
}
