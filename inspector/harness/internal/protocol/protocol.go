//go:build !js

// Package protocol exchanges lines with a game in another process: a command
// goes in, and any number of lines and then "ok" come out.
package protocol

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dandyscope/dandyscope/inspector/harness/internal/child"
)

const (
	// maxAnswer is the state of some half a million objects.
	maxAnswer = 64 << 20
	// endlessLines in an answer that runs out of time are a loop that prints, and no hang.
	endlessLines = 1000
	// tick is how often the watchdog looks for progress.
	tick = 10 * time.Millisecond
	// quietTicks without an answer make it worth asking why.
	quietTicks = 3
	// exitGrace is the time that a game has to exit at the end of its input.
	exitGrace = 500 * time.Millisecond

	keptLines, keptWidth = 12, 160
)

// A Conn is a running game. It is not safe for concurrent use.
type Conn struct {
	hurried bool
	ctx     context.Context
	process *child.Process
	stdin   *os.File
	stdout  *os.File
	lines   *bufio.Scanner
	queue   chan []byte
	pending [][]byte // what has been sent, from the command that is answered next

	// The watchdog counts its own ticks rather than time, so that a suspended machine is no hang.
	answers atomic.Int64 // counts the beginning and the end of each
	limit   atomic.Int64 // for the answer under way; 0 between answers
	expired atomic.Bool
	stopped atomic.Bool // it did not end by itself

	recent [keptLines][]byte
	count  int
}

// Start runs a game, which is killed when ctx ends. Close it when done. To hurry
// spares the time that it takes to tell a hang from a missing flush, and to get its stack.
func Start(ctx context.Context, args, env []string, hurry bool) (*Conn, error) {
	c := &Conn{hurried: hurry, ctx: ctx, queue: make(chan []byte, 1)}
	theirIn, ourIn, errIn := os.Pipe()
	ourOut, theirOut, errOut := os.Pipe()
	err := errors.Join(errIn, errOut)
	if err == nil {
		c.process, err = child.Start(ctx, args, env, theirIn, theirOut)
	}
	closeAll(theirIn, theirOut)
	if err != nil {
		closeAll(ourIn, ourOut)
		return nil, err
	}
	c.stdin, c.stdout, c.lines = ourIn, ourOut, bufio.NewScanner(ourOut)
	c.lines.Buffer(make([]byte, 64<<10), maxAnswer)
	go func() {
		for commands := range c.queue {
			_, _ = c.stdin.Write(commands) // the reader learns of the game's end
		}
	}()
	go c.watch()
	return c, nil
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // a pipe holds nothing back, and may be nil or closed already
	}
}

// watch ends the input of a game that is silent for too long. One that was only waiting for more then exits.
func (c *Conn) watch() {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var seen int64
	var since time.Time
	var starved time.Duration
	for quiet := 0; ; {
		if answers := c.answers.Load(); answers != seen || c.limit.Load() == 0 {
			seen, quiet = answers, 0
		} else if quiet++; quiet == quietTicks {
			since, starved = time.Now(), c.process.Starved()
		} else if waited := time.Duration(quiet) * tick; quiet > quietTicks && waited > time.Duration(c.limit.Load()) {
			// The time for which the game could not get a processor is not its own.
			if time.Since(since)-(c.process.Starved()-starved) > time.Duration(c.limit.Load()) && c.answers.Load() == seen {
				break
			}
		}
		select {
		case <-ticker.C:
		case <-c.process.Ended():
			// Something that has left the game's process group may still hold the pipe.
			_ = c.stdout.SetReadDeadline(time.Now().Add(time.Minute))
			return
		}
	}
	c.expired.Store(true)
	closeAll(c.stdin)
	switch {
	case c.hurried:
		c.stopped.Store(true)
		c.process.Kill()
	case !c.process.EndsWithin(exitGrace):
		c.stopped.Store(true)
		c.process.Quit()
	}
}

// Send queues whole lines of commands, which it keeps, and does not wait for the game.
func (c *Conn) Send(commands []byte) {
	c.pending = append(c.pending, commands)
	c.queue <- commands
}

// An Ending is an answer that never came, because the game died or hung.
type Ending struct {
	Hung   bool
	Status string // such as "exit status 3" or "signal: segmentation fault"
	Stderr string
	Lines  string // the last that were exchanged
}

func (e *Ending) Error() string {
	what := "ended with " + e.Status
	if e.Hung {
		what = "hung"
	}
	return "the game " + what + e.Evidence()
}

// Evidence gives the last lines exchanged and the end of standard error, each after a line end.
func (e *Ending) Evidence() string {
	text := "\nThe last lines exchanged:\n" + e.Lines
	if stderr := strings.TrimSpace(e.Stderr); stderr != "" {
		lines := strings.Split(stderr, "\n")
		text += "\nThe end of its standard error:\n  " + strings.Join(lines[max(0, len(lines)-keptLines):], "\n  ")
	}
	return text
}

// A Breach is a game's failure to keep to the protocol.
type Breach struct{ text string }

func (b *Breach) Error() string { return b.text }

// Breach describes one, with the last lines exchanged.
func (c *Conn) Breach(format string, args ...any) error {
	return &Breach{fmt.Sprintf(format, args...) + c.Evidence()}
}

// Evidence is that of an [Ending] at this moment.
func (c *Conn) Evidence() string {
	return (&Ending{Stderr: c.process.Stderr(), Lines: c.Lines()}).Evidence()
}

// Answer reads the answer to the oldest command that has none, and shows each of
// its lines to take. Its error is an [*Ending], a [*Breach] or the context's.
// first says that the game has never been sent that command, nor any since.
func (c *Conn) Answer(limit time.Duration, first bool, take func(line []byte)) error {
	command, rest, _ := bytes.Cut(c.pending[0], []byte{'\n'})
	if c.pending[0] = rest; len(rest) == 0 {
		c.pending = c.pending[1:]
	}
	c.remember("> ", command)
	verb, _, _ := bytes.Cut(command, []byte{' '})
	c.answers.Add(1)
	c.limit.Store(int64(limit))
	defer c.limit.Store(0)
	defer c.answers.Add(1)

	size, lines, answered := 0, 0, false
	for !answered && size <= maxAnswer && c.lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(c.lines.Bytes(), []byte("\ufeff")))
		c.remember("< ", line)
		if answered = string(line) == "ok"; !answered {
			size, lines = size+len(line)+1, lines+1
			take(line)
		}
	}
	late := c.expired.Load()
	if answered && !late {
		return nil
	}
	if size > maxAnswer || errors.Is(c.lines.Err(), bufio.ErrTooLong) {
		return c.Breach("the game's answer to %q has no end: it is past %d MB without the line \"ok\"", verb, maxAnswer>>20)
	}
	if !c.process.EndsWithin(exitGrace+time.Second) && !late {
		return c.Breach("the game closed its standard output during %q", verb)
	}
	c.process.Kill()
	state := c.process.State()
	switch exited := state.Success() && !c.stopped.Load(); {
	case c.ctx.Err() != nil:
		return c.ctx.Err()
	case late && !answered && lines > endlessLines && !exited:
		return c.Breach("the game's answer to %q has no end: it printed %d lines in %v without the line \"ok\"", verb, lines, limit)
	case late && answered && exited && first:
		return c.Breach("the game's answer to %q came only when its input ended: it must flush its standard output after each \"ok\"", verb)
	case late && !answered && exited:
		return c.Breach("the game did not end its answer to %q, or to an earlier command, with the line \"ok\"", verb)
	case !late && exited:
		return c.Breach("the game exited during %q: it must go on until its input ends, and may print {\"over\":true} to end a run", verb)
	}
	return &Ending{Hung: late, Status: strings.TrimSuffix(state.String(), " (core dumped)"), Stderr: c.process.Stderr(), Lines: c.Lines()}
}

func (c *Conn) remember(direction string, line []byte) {
	slot := &c.recent[c.count%keptLines]
	*slot = append(append((*slot)[:0], direction...), line[:min(len(line), keptWidth)]...)
	c.count++
}

// Lines returns the last lines exchanged, indented, with ">" before a command and "<" before an answer.
func (c *Conn) Lines() string {
	var lines []string
	for i := max(0, c.count-keptLines); i < c.count; i++ {
		lines = append(lines, "  "+strings.ToValidUTF8(string(c.recent[i%keptLines]), ""))
	}
	return strings.Join(lines, "\n")
}

// Close ends the game: by ending its input if it has answered everything, and else by force.
func (c *Conn) Close() {
	close(c.queue)
	closeAll(c.stdin)
	if len(c.pending) == 0 {
		c.process.EndsWithin(exitGrace)
	}
	c.process.Kill()
	closeAll(c.stdout)
}
