// Tiebreak is a GraphQL leaderboard server on Redis, with first-come ties and live ranks.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	_ "time/tzdata" // Schedules name time zones, which a bare container does not have.

	"github.com/alecthomas/kong"

	"github.com/tiebreak/tiebreak/graph/schema"
	"github.com/tiebreak/tiebreak/internal/apply"
	"github.com/tiebreak/tiebreak/internal/auth"
	"github.com/tiebreak/tiebreak/internal/migrate"
	"github.com/tiebreak/tiebreak/internal/serve"
	"github.com/tiebreak/tiebreak/internal/storecopy"
	"github.com/tiebreak/tiebreak/internal/tracing/otlp"
	"github.com/tiebreak/tiebreak/internal/transfer"
)

const description = `A GraphQL leaderboard server on Redis, with first-come ties and live ranks.
Every flag is also an environment variable: --redis-url is TIEBREAK_REDIS_URL.

Examples:

	tiebreak --demo
	tiebreak --redis-url redis://127.0.0.1:6379
	tiebreak serve --help`

type cli struct {
	Serve   serve.Command          `cmd:"" default:"withargs" help:"Run the server. This is the default command."`
	Apply   apply.Command          `cmd:"" help:"Create and update boards to match a YAML file."`
	Import  transfer.ImportCommand `cmd:"" help:"Load scores from a file or a sorted set into a board."`
	Export  transfer.ExportCommand `cmd:"" help:"Write a board to stdout, as CSV or JSON Lines."`
	Migrate migrate.Command        `cmd:"" help:"Convert a plain sorted set to COMPOSITE, in place."`
	Copy    storecopy.Command      `cmd:"" help:"Copy a whole store between data folders and Redis."`
	Schema  schemaCommand          `cmd:"" help:"Print the GraphQL schema, for client code generators."`
	Version versionCommand         `cmd:"" help:"Print the version."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	if err := run(ctx, os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "tiebreak:", strings.ReplaceAll(err.Error(), "\n", "; "))
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout io.Writer) error {
	parser := kong.Must(&cli{Serve: serve.Command{StartTracing: otlp.Start}},
		kong.Name("tiebreak"),
		kong.Description(description),
		kong.DefaultEnvars("TIEBREAK"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 120}),
		// The description gives the rule for variables once, where kong would name one after each flag.
		kong.ValueFormatter(func(value *kong.Value) string { return value.Help }),
		kong.Writers(stdout, os.Stderr),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.BindTo(stdout, (*io.Writer)(nil)),
	)
	command, err := parser.Parse(args)
	if err != nil {
		return usageError(err, args)
	}
	return command.Run()
}

// usageError points to the help that lists the flags in question.
func usageError(err error, args []string) error {
	help := "tiebreak --help"
	if failure, ok := errors.AsType[*kong.ParseError](err); ok && failure.Context != nil && failure.Context.Selected() != nil &&
		slices.Contains(args, failure.Context.Selected().Name) { // a mistyped command selects the default one
		help = "tiebreak " + failure.Context.Selected().Name + " --help"
	} else if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		help = "tiebreak serve --help"
	}
	return fmt.Errorf("%s; see `%s`", withoutSecrets(err.Error(), args), help)
}

// withoutSecrets hides each argument that could be a key, or a URL with a password.
func withoutSecrets(message string, args []string) string {
	for _, arg := range args {
		if _, value, hasValue := strings.Cut(arg, "="); hasValue && strings.HasPrefix(arg, "--") {
			arg = value
		}
		if len(arg) >= auth.MinSecretLength || strings.Contains(arg, "@") {
			message = strings.ReplaceAll(message, arg, "***")
		}
	}
	return message
}

type schemaCommand struct{}

func (schemaCommand) Help() string { return "Example:\n\n\ttiebreak schema > schema.graphql" }

func (schemaCommand) Run(stdout io.Writer) error {
	_, err := io.WriteString(stdout, schema.SDL())
	return err
}

type versionCommand struct{}

func (versionCommand) Help() string { return "Example:\n\n\ttiebreak version" }

// Run prints what the Go toolchain recorded: a tag, or the commit's date and hash.
func (versionCommand) Run(stdout io.Writer) error {
	info, _ := debug.ReadBuildInfo() // always present in a module's binary
	_, err := fmt.Fprintln(stdout, "tiebreak", info.Main.Version, info.GoVersion)
	return err
}
