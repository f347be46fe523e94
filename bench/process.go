package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/procfs"
)

const (
	module = "github.com/tiebreak/tiebreak"
	// patience bounds every wait, so that a stuck system fails the run instead of hanging it.
	patience = time.Minute
)

var (
	serverReady = regexp.MustCompile(`http://(127\.0\.0\.1:\d+)`)
	redisReady  = regexp.MustCompile(`(Ready) to accept connections`)
)

// process is a server whose CPU and memory are measured.
type process struct {
	pid  int    // 0 if unknown
	addr string // host:port
	stop func() // nil unless the benchmark started it
	kill func() // stop, by SIGKILL
}

func build(ctx context.Context, dir, pkg string) (string, error) {
	binary := filepath.Join(dir, path.Base(pkg))
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", binary, pkg).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w: %s", pkg, err, out)
	}
	return binary, nil
}

// start runs a program until it prints a line that matches ready, whose first group becomes addr.
// What it prints after that goes to logs.
func start(ctx context.Context, ready *regexp.Regexp, logs io.Writer, program string, args ...string) (process, error) {
	ctx, cancel := context.WithCancel(ctx)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = patience // a large embedded store is saved on the way out
	output, err := cmd.StdoutPipe()
	if err == nil {
		cmd.Stderr = cmd.Stdout
		err = cmd.Start()
	}
	if err != nil {
		cancel()
		return process{}, err
	}
	stop := func() {
		cancel()
		_ = cmd.Wait() // reports only the interruption
	}
	kill := func() {
		_ = cmd.Process.Kill() // fails only if it has ended
		stop()
	}
	defer time.AfterFunc(patience, cancel).Stop()

	var printed strings.Builder
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if match := ready.FindStringSubmatch(lines.Text()); match != nil {
			go func() { _, _ = io.Copy(logs, output) }()
			return process{pid: cmd.Process.Pid, addr: match[1], stop: stop, kill: kill}, nil
		}
		printed.WriteString("\n" + lines.Text())
	}
	stop()
	return process{}, fmt.Errorf("%s did not start:%s", program, &printed)
}

func freePort() (string, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return "", err
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), nil
}

// startRedis runs a redis-server on a free port, without persistence unless the settings ask for it.
func startRedis(ctx context.Context, settings ...string) (process, error) {
	port, err := freePort()
	if err != nil {
		return process{}, err
	}
	args := []string{"--bind", "127.0.0.1", "--port", port, "--save", "", "--appendonly", "no"}
	p, err := start(ctx, redisReady, io.Discard, "redis-server", append(args, settings...)...)
	p.addr = net.JoinHostPort("127.0.0.1", port)
	return p, err
}

func (p process) close() {
	if p.stop != nil {
		p.stop()
	}
}

// usage returns the CPU seconds used so far and the resident bytes, or NaNs for an unknown process.
func (p process) usage() (cpu, resident float64) {
	proc, err := procfs.NewProc(p.pid)
	if err != nil {
		return math.NaN(), math.NaN()
	}
	stat, err := proc.Stat()
	if err != nil {
		return math.NaN(), math.NaN()
	}
	return stat.CPUTime(), float64(stat.ResidentMemory())
}
