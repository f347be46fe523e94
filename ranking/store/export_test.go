package store

import (
	"log/slog"

	"github.com/redis/go-redis/v9"
)

// NewLater returns the store of a later release, whose boards with the title "later" use a feature of its own.
func NewLater(client redis.UniversalClient) *Store {
	return must(newStore(client, Config{Logger: slog.New(slog.DiscardHandler)}, append(features[:len(features):len(features)], nextFeature)))
}
