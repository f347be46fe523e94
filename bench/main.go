// Command bench measures Tiebreak against Podium, bare Redis and websocket servers, or another Tiebreak binary.
// docs/benchmark.md describes the method. It reads CPU time and memory from /proc, so it needs Linux.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/url"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

type options struct {
	Only           []string      `enum:"${workloads}" default:"${workloads}" placeholder:"NAME" help:"Workloads to run, from ${workloads}. All by default."`
	Players        int           `default:"1000000" help:"Players on the board, and in period, search and embedded."`
	LargePlayers   int           `default:"10000000" help:"Players on the second board of scale."`
	TablePlayers   int           `default:"100000" help:"Players in followers, leagues, teams, table-reads, table-memory, keep-runs and events; runs in runs, void-erase and run-memory."`
	Connections    int           `default:"64" help:"Connections that send requests."`
	Sockets        int           `default:"10000" help:"Websockets in broadcast, watchers and league-sockets."`
	WriteRate      int           `default:"1000" help:"Scores a second in mixed and watchers."`
	FriendLists    int           `default:"150" help:"Subscribers in friends, each with a list of its own."`
	FriendRows     int           `default:"1" help:"Rows that each of them shows, up to 100."`
	Rounds         int           `default:"3" help:"Runs of each side of a comparison."`
	Duration       time.Duration `default:"3s" help:"Length of one run."`
	Server         string        `type:"existingfile" placeholder:"FILE" help:"A tiebreak binary to use instead of building one."`
	Baseline       bool          `help:"Compare every workload with the last release, built from git history."`
	BaselineServer string        `type:"existingfile" placeholder:"FILE" help:"Compare every workload with this tiebreak binary instead."`
	Redis          string        `placeholder:"HOST:PORT" help:"A running Redis to use instead of starting one. It stays filled for the next time."`
	PodiumURL      *url.URL      `and:"podium" placeholder:"URL" help:"A running Podium to compare with."`
	PodiumRedis    string        `and:"podium" placeholder:"HOST:PORT" help:"Podium's Redis, to fill keys that start with ${board}."`
	PodiumPID      int           `name:"podium-pid" placeholder:"PID" help:"Podium's process, to report its CPU and memory."`
	Chart          string        `type:"path" placeholder:"FILE" help:"Write the frontend workloads' ratios to Podium as an SVG chart."`
}

// Validate is called by kong.
func (o *options) Validate() error {
	targets := []string{o.Redis, o.PodiumRedis}
	if o.PodiumURL != nil {
		if o.PodiumURL.Scheme != "http" || o.PodiumURL.Host == "" {
			return errors.New("--podium-url must look like http://127.0.0.1:8880")
		}
		targets = append(targets, o.PodiumURL.Host)
	}
	for _, addr := range targets {
		if addr != "" && !isLoopback(addr) {
			return fmt.Errorf("%s is not a loopback host and port; the benchmark loads only this machine", addr)
		}
	}
	switch {
	case o.hasBaseline() && o.PodiumURL != nil:
		return errors.New("a baseline is the only peer: remove --podium-url")
	case o.Chart != "" && o.PodiumURL == nil:
		return errors.New("--chart draws the ratios to Podium, so it needs --podium-url")
	case min(o.Connections, o.Sockets, o.WriteRate, o.FriendLists, o.FriendRows, o.Rounds) < 1 || o.Duration <= 0:
		return errors.New("--connections, --sockets, --write-rate, --friend-lists, --friend-rows, --rounds and --duration must be positive")
	case min(o.Players, o.LargePlayers) < max(listSize, pacedConnections, o.Connections) || max(o.Players, o.LargePlayers) > maxPlayers:
		return fmt.Errorf("--players and --large-players must be from %d to %d", max(listSize, pacedConnections, o.Connections), maxPlayers)
	case o.TablePlayers < minTablePlayers || o.TablePlayers > maxTablePlayers:
		return fmt.Errorf("--table-players must be from %d to %d", minTablePlayers, maxTablePlayers)
	case o.hasBaseline() && !o.usesPlainBoard():
		return errors.New("the workloads on other tables have baselines of their own: remove --baseline and --baseline-server")
	}
	return nil
}

func isLoopback(addr string) bool {
	host, _, err := net.SplitHostPort(addr)
	return err == nil && (host == "localhost" || net.ParseIP(host).IsLoopback())
}

func newParser(o *options) *kong.Kong {
	return kong.Must(o, kong.Name("bench"), kong.Description("Measures Tiebreak. Run it from inside the module."), kong.Vars{
		"workloads": "screen,player-top100,player-around,player-submit," +
			"memory,submit,rank,around,top10,top100,mixed,lists,broadcast,watchers,friends,scale," +
			"followers,leagues,teams,table-reads,period,league-sockets,table-memory," +
			"runs,keep-runs,events,void-erase,erase-boards,run-memory,search,embedded,cluster-feeds",
		"board": board,
	})
}

func main() {
	var o options
	parser := newParser(&o)
	_, err := parser.Parse(os.Args[1:])
	parser.FatalIfErrorf(err)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = run(ctx, o, os.Stdout)
	stop()
	parser.FatalIfErrorf(err)
}

// bench is one run of the benchmark.
type bench struct {
	options
	out      io.Writer
	dir      string  // holds the binaries that the run builds
	tiebreak *system // nil if no workload needs the plain board
	podium   *system // nil without --podium-url
	baseline *system // nil without --baseline or --baseline-server
	frontend frontend
	bars     []bar
	outcomes []outcome
}

func run(ctx context.Context, o options, out io.Writer) error {
	dir, err := os.MkdirTemp("", "tiebreak-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	b := &bench{options: o, out: out, dir: dir}
	defer b.frontend.close()
	if b.Server == "" {
		if b.Server, err = build(ctx, dir, module); err != nil {
			return err
		}
	}
	if o.usesPlainBoard() {
		if b.tiebreak, err = startTiebreak(ctx, "Tiebreak", b.Server, o.Redis, o.Players); err != nil {
			return err
		}
		defer b.tiebreak.close()
	}
	if o.PodiumURL != nil {
		if b.podium, err = b.attachPodium(ctx); err != nil {
			return err
		}
		defer b.podium.close()
	}
	if o.hasBaseline() {
		if b.baseline, err = b.startBaseline(ctx); err != nil {
			return err
		}
		defer b.baseline.close()
	}

	for _, name := range o.Only {
		if o.hasBaseline() && isOnOtherTables(name) {
			continue // The release has none.
		}
		log.Printf("running %s", name)
		if err := b.runWorkload(ctx, name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	switch {
	case b.baseline != nil:
		return b.summarise()
	case o.Chart != "":
		return writeChart(o.Chart, b.bars)
	}
	return nil
}

func (b *bench) runWorkload(ctx context.Context, name string) error {
	if isOnOtherTables(name) {
		return tableWorkloads[name](b, ctx)
	}
	if w, found := named(name, frontendWorkloads); found {
		return b.asPlayers(ctx, w)
	}
	if w, found := named(name, workloads); found {
		return b.againstPeer(w.title, func(s *system) (sample, error) { return b.throughput(ctx, s, s.request(w)) })
	}
	return map[string]func(context.Context) error{
		"memory":    b.memory,
		"mixed":     b.mixed,
		"lists":     b.lists,
		"broadcast": b.broadcast,
		"watchers":  b.watchers,
		"friends":   b.friends,
		"scale":     b.scale,
	}[name](ctx)
}
