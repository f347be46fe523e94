package redistest

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

// Server is one redis-server process.
type Server struct {
	*Process
	Addr string // host:port, the same after a restart
	Dir  string // where it keeps its files

	t      testing.TB
	args   []string
	tls    *tls.Config
	admin  *redis.Client
	madeAt time.Time
}

// Start runs an empty redis-server without persistence and waits until it answers. The arguments
// are added to its command line, as in Start(t, "--appendonly", "yes").
func Start(t testing.TB, redisArgs ...string) *Server {
	t.Helper()
	s := newServer(t)
	s.run(redisArgs...)
	return s
}

func newServer(t testing.TB) *Server {
	t.Helper()
	binary(t)
	return &Server{Addr: FreeAddr(t), Dir: t.TempDir(), t: t, madeAt: time.Now()}
}

func (s *Server) run(redisArgs ...string) {
	s.t.Helper()
	s.launch(slices.Concat([]string{
		"--bind", "127.0.0.1", "--port", portOf(s.Addr), "--dir", s.Dir,
		"--save", "", "--repl-diskless-sync-delay", "0",
	}, redisArgs))
}

func (s *Server) launch(args []string) {
	s.t.Helper()
	s.args = args
	s.admin = closeWithTest(s.t, redis.NewClient(&redis.Options{
		Addr: s.Addr, TLSConfig: s.tls, MaxRetries: -1, ReadTimeout: patience,
	}))
	s.t.Cleanup(func() {
		if s.Process != nil {
			s.Kill()
		}
	})
	s.Restart()
}

// URL returns the server's redis:// or rediss:// URL.
func (s *Server) URL() string {
	if s.tls != nil {
		return "rediss://" + s.Addr
	}
	return "redis://" + s.Addr
}

// Client returns a new client, which is closed when the test ends.
func (s *Server) Client() *redis.Client {
	return closeWithTest(s.t, redis.NewClient(&redis.Options{Addr: s.Addr, TLSConfig: s.tls, ContextTimeoutEnabled: true}))
}

// Restart kills the server if it runs, starts it on the same address and files, and waits until it
// has loaded them.
func (s *Server) Restart() {
	s.t.Helper()
	if s.Process != nil {
		s.Kill()
	}
	logPath := filepath.Join(s.Dir, "redis.log")
	log, err := os.Create(logPath)
	require.NoError(s.t, err)
	defer log.Close()

	cmd := exec.Command(binary(s.t), s.args...)
	cmd.Stdout, cmd.Stderr = log, log
	s.Process = spawn(s.t, cmd)
	await(s.t, "redis-server to answer", func() error {
		if !s.Running() {
			output, _ := os.ReadFile(logPath)
			s.t.Fatalf("redis-server %q ended:\n%s", s.args, output)
		}
		return s.answers()
	})
}

// answers avoids the admin client until the port is open: go-redis logs failed dials and backs off.
func (s *Server) answers() error {
	conn, err := net.Dial("tcp", s.Addr)
	if err != nil {
		return err
	}
	conn.Close()
	err = s.admin.Ping(s.t.Context()).Err()
	if _, refused := errors.AsType[redis.Error](err); refused && !redis.IsLoadingError(err) {
		return nil // It wants a password, say.
	}
	return err
}

// Do runs a command that must succeed, and returns its reply.
func (s *Server) Do(args ...any) any {
	s.t.Helper()
	reply, err := s.admin.Do(s.t.Context(), args...).Result()
	require.NoError(s.t, err, "%v", args)
	return reply
}

// AddUser creates an ACL user from rules such as "~* +@all", and returns a URL that logs in as it.
func (s *Server) AddUser(name, password, rules string) string {
	s.t.Helper()
	args := []any{"ACL", "SETUSER", name, "reset", "resetchannels", "on", ">" + password}
	for rule := range strings.FieldsSeq(rules) {
		args = append(args, rule)
	}
	s.Do(args...)
	return strings.Replace(s.URL(), "://", "://"+url.UserPassword(name, password).String()+"@", 1)
}

// StartReplica runs a replica of s and waits until it acknowledges writes.
func (s *Server) StartReplica(redisArgs ...string) *Server {
	s.t.Helper()
	replica := Start(s.t, append([]string{"--replicaof", "127.0.0.1", portOf(s.Addr)}, redisArgs...)...)
	replica.AwaitReplicating(s)
	return replica
}

// AwaitReplicating waits until s is a replica of master and has all that master has written so far.
func (s *Server) AwaitReplicating(master *Server) {
	s.t.Helper()
	await(s.t, "the replica to connect", func() error {
		return errors.Join(
			s.reports("master_port:"+portOf(master.Addr)+"\r", "INFO", "replication"),
			s.reports("master_link_status:up", "INFO", "replication"),
			master.reports("port="+portOf(s.Addr)+",state=online", "INFO", "replication"),
		)
	})
	// A new replica is sent no writes until its first acknowledgement, so equal offsets at zero
	// would prove nothing. A script's PUBLISH moves the offset, in a cluster too, and leaves no key.
	master.Do("EVAL", "return redis.call('PUBLISH', 'redistest', '')", 0)
	written := master.offset()
	await(s.t, "the replica to catch up", func() error {
		if held := s.offset(); held < written {
			return fmt.Errorf("it has %d of %d bytes", held, written)
		}
		return nil
	})
}

func (s *Server) offset() int {
	info := s.admin.InfoMap(s.t.Context(), "replication")
	offset, err := strconv.Atoi(info.Item("Replication", "master_repl_offset"))
	require.NoError(s.t, errors.Join(info.Err(), err))
	return offset
}

// reports returns nil if the command's reply contains want.
func (s *Server) reports(want string, command ...any) error {
	reply, err := s.admin.Do(s.t.Context(), command...).Result()
	if err != nil {
		return err
	}
	if text := fmt.Sprint(reply); !strings.Contains(text, want) {
		return fmt.Errorf("%v at %s has no %q:\n%s", command, s.Addr, want, text)
	}
	return nil
}
