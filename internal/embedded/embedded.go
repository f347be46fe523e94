// Package embedded is the store that the server uses when it is given no Redis. It runs the same scripts behind
// the same client, in this process. Its data is in memory, and nothing leaves it before it is saved to a folder.
package embedded

import (
	"context"
	"log/slog"
	"net"
	"sync"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/tiebreak/tiebreak/internal/embedded/disk"
	"github.com/tiebreak/tiebreak/internal/embedded/keyspace"
)

// connections is more than the engine's calls at a time usually are. Writes share a sync only if each has one.
const connections = 256

// Store is an open embedded store.
type Store struct {
	engine *engine
	client *redis.Client
	close  func() error
}

// Holds reports whether a store has been saved in dir.
func Holds(dir string) bool { return disk.HoldsStore(dir) }

// Open starts the store with the data saved in dir, which it creates if need be and locks until
// Close. It refuses a damaged file rather than start without it.
func Open(dir string, logger *slog.Logger) (*Store, error) {
	keys := keyspace.New()
	folder, err := disk.Open(dir, keys, logger)
	if err != nil {
		return nil, err
	}
	return start(keys, folder, logger), nil
}

func start(keys *keyspace.Keyspace, to folder, logger *slog.Logger) *Store {
	s := &Store{engine: newEngine(keys)}
	s.client = redis.NewClient(&redis.Options{
		Addr:                  "embedded",
		Dialer:                func(context.Context, string, string) (net.Conn, error) { return newConn(s.engine), nil },
		Protocol:              2,
		PoolSize:              connections,
		ContextTimeoutEnabled: true,
		DisableIdentity:       true,
		// For these, go-redis would look the address up in DNS.
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	})
	stop, stopped := make(chan struct{}), make(chan error)
	go func() { stopped <- newSaver(s.engine, to, logger).run(stop) }()
	s.close = sync.OnceValue(func() error {
		_ = s.client.Close() // fails only if its user closed it first
		close(stop)
		return <-stopped
	})
	return s
}

// Client returns the store's client. Close closes it.
func (s *Store) Client() *redis.Client { return s.client }

// Err returns an error while the store refuses writes, as it cannot save them.
func (s *Store) Err() error { return s.engine.writeError() }

// Close brings the snapshot up to date, and unlocks the folder. Further calls return the same result.
func (s *Store) Close() error { return s.close() }
