package storecopy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"regexp"

	"github.com/redis/go-redis/v9"

	"github.com/tiebreak/tiebreak/internal/embedded"
	"github.com/tiebreak/tiebreak/internal/redisconn"
)

var errSame = errors.New("--from and --to are the same store")

// place is a data folder or a Redis URL. A URL may hold a password, and is never printed.
type place string

// urlPattern also takes a mistyped URL and a bare host:port, which must not become the name of a folder.
var urlPattern = regexp.MustCompile(`://|^(?i:redis|valkey)s?[:;]|:.*@|password=|^[\w.-]+:\d{4,5}(/\d*)?$`)

func (p place) isURL() bool { return urlPattern.MatchString(string(p)) }

// checkPlaces refuses what it can before a folder is opened, which would create it.
func checkPlaces(from, to place) error {
	switch {
	case from == "" || to == "":
		return errors.New("--from and --to each need a data folder or a Redis URL")
	case !from.isURL() && !embedded.Holds(string(from)):
		return fmt.Errorf("--from: there is no store in the folder %q; name a server's --data-dir, or a redis:// URL", from)
	case from == to || isSameFolder(from, to):
		return errSame
	}
	return nil
}

func isSameFolder(a, b place) bool {
	first, firstErr := os.Stat(string(a))
	second, secondErr := os.Stat(string(b))
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func (p place) open(ctx context.Context, stderr io.Writer) (_ redis.UniversalClient, closer func() error, _ error) {
	if p.isURL() {
		client, err := redisconn.Connect(ctx, string(p))
		if err != nil {
			return nil, nil, err
		}
		return client, client.Close, nil
	}
	folder, err := embedded.Open(string(p), slog.New(slog.NewTextHandler(stderr, &slog.HandlerOptions{Level: slog.LevelWarn})))
	if err != nil {
		return nil, nil, err
	}
	return folder.Client(), folder.Close, nil
}
