// Package serve is the default command: it puts the store, the hub, the schema and the edge together.
package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"reflect"
	"runtime"
	"syscall"

	"github.com/alecthomas/kong"
	"go.opentelemetry.io/otel/trace"

	"github.com/tiebreak/tiebreak/internal/edge/wire"
	"github.com/tiebreak/tiebreak/internal/redisconn"
)

// gcHeadroom is how much more garbage may gather between two collections than Go would allow.
const gcHeadroom = 48 << 20

// Command holds the server's flags.
type Command struct {
	Listen    string `default:"127.0.0.1:8080" help:"The address to serve on."`
	Demo      bool   `help:"Add sample boards, and simulate players."`
	LogFormat string `default:"text" enum:"text,json" help:"Or json."`

	RedisURL      string `group:"Store" name:"redis-url" placeholder:"URL" help:"redis[s]:// or valkey[s]://; else embedded."`
	RedisMode     string `group:"Store" default:"standalone" enum:"standalone,sentinel,cluster" help:"Or sentinel, or cluster."`
	RedisReplicas uint8  `group:"Store" default:"0" help:"Replicas that must hold each write."`
	KeyPrefix     string `group:"Store" default:"tiebreak" help:"Lets several games share a Redis."`
	DataDir       string `group:"Store" default:"tiebreak-data" help:"Where the embedded store is saved."`

	AdminKey           []string `group:"Access" sep:"none" placeholder:"KEY" help:"May do everything. 32 characters or more."`
	ServerKey          []string `group:"Access" sep:"none" placeholder:"KEY" help:"May read, and submit for any player."`
	KeysFile           string   `group:"Access" placeholder:"FILE" help:"Named keys. SIGHUP reads it again."`
	JWTSecret          string   `group:"Access" name:"jwt-secret" placeholder:"SECRET" help:"Verifies players' HS256 tokens."`
	JWKSURL            string   `group:"Access" name:"jwks-url" placeholder:"URL" help:"An identity provider's public keys."`
	JWTIssuer          string   `group:"Access" name:"jwt-issuer" placeholder:"ISS" help:"The issuer that tokens must name."`
	JWTAudience        string   `group:"Access" name:"jwt-audience" placeholder:"AUD" help:"The audience that tokens must name."`
	JWTSubjectClaim    string   `group:"Access" name:"jwt-subject-claim" placeholder:"sub" help:"The claim with the player's id."`
	JWTAudienceClaim   string   `group:"Access" name:"jwt-audience-claim" placeholder:"aud" help:"The claim with the audience."`
	PlayersEditProfile bool     `group:"Access" help:"Let players set their own profile."`
	AllowedOrigins     []string `group:"Access" placeholder:"ORIGIN" help:"Other sites whose pages may call the API."`
	RateLimit          uint32   `group:"Access" default:"50" help:"Operations a second per player or address."`
	TrustedProxies     []string `group:"Access" placeholder:"CIDR" help:"Proxies whose X-Forwarded-For counts."`
	MaxConnections     uint32   `group:"Access" default:"50000" help:"Open websockets and event streams."`

	WebhookURL    string `group:"Webhooks" name:"webhook-url" placeholder:"URL" help:"Where boards' events are posted."`
	WebhookSecret string `group:"Webhooks" placeholder:"SECRET" help:"Signs them: whsec_ and base64."`

	// Timeouts is for tests. What it leaves zero takes the default.
	Timeouts wire.Timeouts `kong:"-"`
	// StartTracing returns a nil provider if tracing is off. It is handed in so that only the binary links an exporter.
	StartTracing func(*slog.Logger) (_ trace.TracerProvider, stop func()) `kong:"-"`
}

// Help is shown above the flags.
func (*Command) Help() string {
	return `Examples:

	tiebreak --demo
	tiebreak --listen :8080 --redis-url redis://db:6379 --admin-key "$KEY"`
}

// Validate refuses a setting that is given but empty, which is usually an unset variable. Taken as absent,
// it would quietly open the server, drop a check, or put the boards in the embedded store.
func (c *Command) Validate(k *kong.Context) error {
	for _, flag := range k.Flags() {
		if flag.Set && flag.Target.Kind() == reflect.String && flag.Target.IsZero() {
			return fmt.Errorf("--%s is empty: give it a value, or leave it and its variable out", flag.Name)
		}
	}
	if c.MaxConnections == 0 {
		return errors.New("--max-connections must be at least 1")
	}
	return nil
}

// Run serves until ctx ends.
func (c *Command) Run(ctx context.Context, stdout io.Writer) error {
	logger := slog.New(slog.NewTextHandler(os.Stderr, nil))
	if c.LogFormat == "json" {
		logger = slog.New(slog.NewJSONHandler(os.Stderr, nil))
	}
	redisconn.LogTo(logger)
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		// The live heap is a few megabytes, so by default a busy server would do little but collect.
		// This block raises the target and, never touched, takes no memory itself. A higher GOGC would
		// also multiply the memory of every socket.
		defer runtime.KeepAlive(make([]byte, gcHeadroom))
	}
	hangups := make(chan os.Signal, 1)
	if c.KeysFile != "" {
		// Before the start, so that a signal sent meanwhile waits and does not end the process.
		signal.Notify(hangups, syscall.SIGHUP)
		defer signal.Stop(hangups)
	}
	server, err := c.Start(ctx, logger)
	if err != nil {
		return err
	}
	go server.reloadKeysOn(ctx, hangups)
	if c.Demo {
		fmt.Fprintf(stdout, "\n  Dashboard   %[1]s/\n  Playground  %[1]s/playground\n\n", server.URL)
	}
	return server.Wait()
}
