//go:build !js

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/dandyscope/dandyscope/game"
	"github.com/dandyscope/dandyscope/server/stream"
)

var _ = register[streamCommand]("stream", "Send a running program's log to a server, to be followed live.")

// lastWords is how long a program that got the same Ctrl-C has to finish its log.
const lastWords = 2 * time.Second

type streamCommand struct {
	serverFlags
	Name    string `default:"stream" help:"What the server's library calls it."`
	Against string `placeholder:"LINK" help:"Compare with the trace or stream of this link or id."`
	readFlags
}

func (*streamCommand) Help() string {
	return `Reads a trace or a log in any supported format from standard input. Prints the live
link at once, and the hosted trace's when the input has ended.

Examples:
  ./mygame | dandy stream --name "peer 1"
  ./mygame | dandy stream --server https://tools.example.com/dandy --against "$GOLDEN"`
}

// hostedSource finds the last side of a link, or takes a bare id.
var hostedSource = regexp.MustCompile(`^(?:.*[#&][ab]=)?([0-9a-f]{64}|live:[0-9a-f]{32})(?:&.*)?$`)

func (c *streamCommand) Run(con *console) error {
	if f, ok := con.stdin.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		return errors.New("stream reads standard input; pipe a program into it, as in ./mygame | dandy stream")
	}
	sides := "#a="
	if c.Against != "" {
		found := hostedSource.FindStringSubmatch(c.Against)
		if found == nil {
			return fmt.Errorf("--against %q is not a hosted or live link, nor a trace's id", c.Against)
		}
		sides = "#a=" + found[1] + "&b="
	}
	if err := c.checkPattern(); err != nil {
		return err
	}
	w, err := stream.Dial(con.ctx, c.Server, stream.Options{Name: c.Name, Token: c.Token, Reading: c.linkKeys()})
	if err != nil {
		return err
	}
	printLink := func() error {
		_, err := fmt.Fprintln(con.stdout, strings.Replace(w.Link(), "#a=", sides, 1))
		return err
	}
	if err := printLink(); err != nil {
		return cmp.Or(err, w.Close())
	}

	copied := make(chan error, 1)
	go func() {
		_, err := io.Copy(w, con.stdin)
		copied <- err
	}()
	select {
	case err = <-copied:
	case <-con.ctx.Done():
		select {
		case err = <-copied:
		case <-time.After(lastWords):
		}
	}
	if err := cmp.Or(err, w.Close()); err != nil {
		return err
	}
	return printLink()
}

// checkPattern refuses a bad pattern now, which the server would do only at the stream's end.
func (c *streamCommand) checkPattern() error {
	if _, err := regexp.Compile(c.Pattern); err != nil {
		return fmt.Errorf("--pattern: %w", err)
	}
	return nil
}

// streaming calls play with the stream of "dandy run --stream", or with nil if
// there is none, and returns the link to the hosted trace.
func (c *runCommand) streaming(con *console, r game.Recipe, play func(live io.Writer) error) (link string, err error) {
	if c.Stream == "" {
		return "", play(nil)
	}
	name := cmp.Or(strings.Join(r.Flags(), " "), "--engine "+r.Engine)
	w, err := stream.Dial(con.ctx, c.Stream, stream.Options{Name: "dandy run " + name, Token: c.Token})
	if err != nil {
		return "", err
	}
	fmt.Fprintln(con.stderr, "live at", w.Link())
	err = cmp.Or(play(w), w.Close())
	return w.Link(), err
}
