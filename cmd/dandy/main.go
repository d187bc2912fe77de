//go:build !js

// Dandy finds the first frame where two runs of a game part, shows both side
// by side and proves why. Run "dandy --help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"reflect"
	"slices"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

// Exit statuses, on which scripts rely.
const (
	exitFine   = 0
	exitFound  = 1
	exitUnable = 2
)

// errFound is what a command returns after it has reported a difference or a failure.
var errFound = errors.New("a difference or failure was found")

// A console is a command's view of the outside, so that tests can stand in for it.
// Kong passes it to each command's Run(*console) error.
type console struct {
	ctx    context.Context // ends on Ctrl-C
	stdin  io.Reader
	stdout io.Writer // results
	stderr io.Writer // warnings and progress
}

// A command is one verb. Each registers itself from its own file. Its flags
// are a kong struct whose Help() string method gives an example.
type command struct {
	name, summary string
	flags         func() any
}

var commands []command

// helpOrder lists the commands as a new user meets them.
var helpOrder = []string{
	"serve", "run", "verify", "faults", "shrink", "soak", "worker",
	"diff", "hazards", "info", "open", "repeat", "why", "export", "drift", "push", "stream",
	"version", "completion",
}

func register[Flags any](name, summary string) bool {
	commands = append(commands, command{name, summary, func() any { return new(Flags) }})
	return true
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a clean stop; the second ends the process.
	context.AfterFunc(ctx, stop)
	// A closed pipe becomes an error, so that a command can still remove its drafts.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(execute(&console{ctx, os.Stdin, os.Stdout, os.Stderr}, os.Args[1:]))
}

// execute runs one command line and returns its exit status.
func execute(con *console, args []string) int {
	helped := false
	parser, err := newParser(con, func(int) { helped = true })
	if err != nil {
		return con.fail(err)
	}
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help":
		args = slices.Concat(args[1:], []string{"--help"})
	case args[0] == "--version":
		args = slices.Concat([]string{"version"}, args[1:])
	}
	parsed, err := parser.Parse(args)
	switch {
	case helped:
		return exitFine
	case err != nil:
		return con.fail(fmt.Errorf("%w (see --help)", err))
	}
	switch err := parsed.Run(con); {
	case errors.Is(err, errFound):
		return exitFound
	case err != nil:
		return con.fail(err)
	}
	return exitFine
}

func newParser(con *console, exit func(int)) (*kong.Kong, error) {
	options := []kong.Option{
		kong.Name("dandy"),
		kong.Description("Dandyscope finds the first frame where two runs of a game part, and proves why."),
		kong.Writers(con.stdout, con.stderr),
		kong.Exit(exit),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.TypeMapper(reflect.TypeFor[time.Duration](), kong.MapperFunc(decodeDuration)),
		kong.WithHyphenPrefixedParameters(true),
	}
	ordered := slices.SortedFunc(slices.Values(commands), func(a, b command) int {
		return slices.Index(helpOrder, a.name) - slices.Index(helpOrder, b.name)
	})
	for _, c := range ordered {
		options = append(options, kong.DynamicCommand(c.name, c.summary, "", c.flags()))
	}
	return kong.New(&struct{}{}, options...)
}

func (con *console) fail(err error) int {
	if _, toFile := errors.AsType[*fs.PathError](err); toFile && errors.Is(err, syscall.EPIPE) {
		return exitUnable // the reader has had enough, as head does
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	fmt.Fprintln(con.stderr, "dandy:", err)
	return exitUnable
}
