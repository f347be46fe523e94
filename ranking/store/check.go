package store

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/ranking"
	"github.com/tiebreak/tiebreak/ranking/internal/link"
	"github.com/tiebreak/tiebreak/ranking/internal/scripts"
)

// Check reports whether this release can use the store: it must not be of a newer format, and the
// Redis user must be allowed its keys, channels and scripts. [ranking.Unavailable] means that Redis did not answer.
func (s *Store) Check(ctx context.Context) error {
	space, l := s.boards.Keys, s.boards.Link
	_, err := s.boards.Locate(ctx, "")
	if err == nil {
		_, err = l.Read(ctx, scripts.For(&scripts.Describe{State: space.Board("check 0").State()}))
	}
	if err == nil {
		_, err = link.Ask(ctx, l, s.checkChannels)
	}
	if cause := errors.Unwrap(err); link.IsDenied(cause) {
		return ranking.Errorf(ranking.Forbidden,
			"Redis refused this user (%v); check the password, and give it the ACL rules ~%s:* &%[2]s:* +@all -@dangerous", cause, space.Prefix)
	}
	return err
}

func (s *Store) checkChannels(ctx context.Context, client redis.UniversalClient) (any, error) {
	channel := s.boards.Keys.Channel("check")
	if err := client.Publish(ctx, channel, "").Err(); err != nil {
		return nil, err
	}
	conn := client.Subscribe(ctx, channel)
	defer conn.Close()
	return conn.Receive(ctx)
}

// Ping reports whether Redis answers.
func (s *Store) Ping(ctx context.Context) error {
	return s.boards.Link.Ping(ctx, s.boards.Keys.Registry())
}
