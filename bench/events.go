package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"time"
)

// eventRows is the most that PLAYERS_PASSED can cover.
const eventRows = 100

// events compares a score on a board whose receiver hangs with one on a board without events. On a large board
// few scores cause an event. On one of eventRows players every score that gains a place does, which is the worst case.
func (b *bench) events(ctx context.Context) error {
	rules := fmt.Sprintf(`events: {kinds: [LEADER_CHANGED, PLAYERS_PASSED], top: %d}`, eventRows)
	pairs := [][2]fixture{
		{{name: "large-events", settings: rules, players: b.TablePlayers}, {name: "large", players: b.TablePlayers}},
		{{name: "small-events", settings: rules, players: eventRows}, {name: "small", players: eventRows}},
	}
	receiver, called := startHangingReceiver()
	defer receiver.Close()
	s, err := b.startOwn(ctx, append(pairs[0][:], pairs[1][:]...)...)
	if err != nil {
		return err
	}
	defer s.close()

	// The fill has left events to deliver.
	s.flags = []string{"--webhook-url", receiver.URL, "--webhook-secret", "whsec_" + (rand.Text() + rand.Text())[:32]}
	if err := s.restartServer(ctx); err != nil {
		return err
	}
	select {
	case <-called:
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(patience):
		return errors.New("no event reached the receiver")
	}

	for _, pair := range pairs {
		scores := func(label string, f fixture) side {
			return side{label, func() (sample, error) { return b.scoresWithBacklog(ctx, s, f) }}
		}
		title := fmt.Sprintf("A score among %d players, with a receiver that hangs", pair[0].players)
		if _, err := b.compare(title, scores("Events", pair[0]), scores("No events", pair[1])); err != nil {
			return err
		}
	}
	return nil
}

// scoresWithBacklog also reports how many of the board's events wait afterwards: some, unless the board is plain.
func (b *bench) scoresWithBacklog(ctx context.Context, s *system, f fixture) (sample, error) {
	measured, err := b.throughput(ctx, s.among(0, f.players), submitTo(f.name, entryField, 1))
	if err != nil {
		return nil, err
	}
	base, err := s.keyBase(ctx, f.name)
	if err != nil {
		return nil, err
	}
	waiting, err := s.client.ZCard(ctx, base+"outbox").Result()
	if err == nil && (waiting == 0) != (f.settings == "") {
		return nil, fmt.Errorf("%d events wait on %s", waiting, f.name)
	}
	return append(measured, figure{"waiting", float64(waiting)}), err
}

// startHangingReceiver listens on loopback, and holds each request until its sender gives up.
func startHangingReceiver() (_ *httptest.Server, called <-chan struct{}) {
	ctx, markCalled := context.WithCancel(context.Background())
	return httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // only then does net/http notice a closed connection
		markCalled()
		<-r.Context().Done()
	})), ctx.Done()
}
