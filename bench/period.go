package main

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	// fullLeague puts a million players in about 30,000 leagues.
	fullLeague = 33
	week       = 7 * 24 * time.Hour
)

// period measures how long Redis is blocked when a period that is full of leagues ends, expires or is reset.
func (b *bench) period(ctx context.Context) error {
	f := fixture{name: "weekly", settings: weeklyLeagues(fullLeague), players: b.Players}
	s, err := b.startOwn(ctx, f)
	if err != nil {
		return err
	}
	defer s.close()
	base, err := s.keyBase(ctx, f.name)
	if err != nil {
		return err
	}
	p := leaguePeriod{s, f, base}

	return b.runOnce(fmt.Sprintf("A period of %d entries in leagues of %d", f.players, fullLeague),
		side{"Ends", func() (sample, error) { return s.blocking(ctx, p.end) }},
		side{"Expires", func() (sample, error) { return s.blocking(ctx, p.expire) }},
		side{"Is reset", func() (sample, error) {
			if err := s.submitAll(ctx, f, firstScores(f.players)); err != nil {
				return nil, err
			}
			return s.blocking(ctx, p.reset)
		}})
}

// leaguePeriod takes a weekly board that keeps one ended period through its steps.
type leaguePeriod struct {
	*system
	board fixture
	base  string
}

func (p leaguePeriod) end(ctx context.Context) error {
	if err := p.travel(ctx, week); err != nil {
		return err
	}
	const lastWeek = `query($board: String!) { leaderboard(name: $board, periodsAgo: 1) { totalCount } }`
	return p.checkCount(ctx, post(serverKey, operationOn(p.board.name, lastWeek, "")), p.board.players)
}

func (p leaguePeriod) expire(ctx context.Context) error {
	if err := p.travel(ctx, 2*week); err != nil {
		return err
	}
	return p.awaitSize(ctx, "periods", 2) // the current one, and the one that is kept
}

func (p leaguePeriod) reset(ctx context.Context) error {
	if err := p.system.reset(ctx, p.board.name); err != nil {
		return err
	}
	if err := p.checkCount(ctx, boardQuery(p.board.name, "totalCount"), 0); err != nil {
		return err
	}
	return p.awaitSize(ctx, "discarded", 0)
}

// travel moves the board's clock, which is never before its version, and has some players return and take new seats.
func (p leaguePeriod) travel(ctx context.Context, ahead time.Duration) error {
	if err := p.client.HSet(ctx, p.base+"marked", "version", time.Now().Add(ahead).UnixMicro()).Err(); err != nil {
		return err
	}
	if err := p.submitAll(ctx, p.board, firstScores(listSize)); err != nil {
		return err
	}
	return p.checkCount(ctx, boardQuery(p.board.name, "totalCount"), listSize)
}

// awaitSize watches an index that the sweep empties last. The API does not show how far a sweep has come.
func (p leaguePeriod) awaitSize(ctx context.Context, index string, want int64) error {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if size, err := p.client.ZCard(ctx, p.base+index).Result(); err != nil || size == want {
			return err
		}
	}
	return errors.New("the sweep did not finish")
}
