//go:build !js

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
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
	Against string `placeholder:"LINK" help:"Compare with the trace or stream of this link or id, under its options."`
	readFlags
}

func (*streamCommand) Help() string {
	return `Reads a trace or a log in any supported format from standard input. Prints the live
link at once, and the hosted trace's when the input has ended. The server keeps what
cannot be read too, and a warning says so as soon as it shows.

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
	sides, keys, err := c.against()
	if err != nil {
		return err
	}
	if err := c.checkPattern(); err != nil {
		return err
	}
	w, err := stream.Dial(con.ctx, c.Server, stream.Options{Name: c.Name, Token: c.Token, Reading: c.uploadKeys()})
	if err != nil {
		return err
	}
	printLink := func() error {
		_, err := fmt.Fprintln(con.stdout, strings.Replace(w.Link(), "#a=", sides, 1)+keys)
		return err
	}
	if err := printLink(); err != nil {
		return cmp.Or(err, w.Close())
	}

	check := newStreamCheck(con, c.openOptions())
	copied := make(chan error, 1)
	go func() {
		_, err := io.Copy(io.MultiWriter(w, check), con.stdin)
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
	err = cmp.Or(err, w.Close())
	if check.finish(); err != nil {
		return err
	}
	return printLink()
}

// against returns what --against puts before and after the stream's own link. Reading flags
// that were not given are taken from its link.
func (c *streamCommand) against() (sides, keys string, err error) {
	if c.Against == "" {
		return "#a=", "", nil
	}
	found := hostedSource.FindStringSubmatch(c.Against)
	if found == nil {
		return "", "", fmt.Errorf("--against %q is not a hosted or live link, nor a trace's id", c.Against)
	}
	_, fragment, _ := strings.Cut(c.Against, "#")
	link, _ := url.ParseQuery(fragment) // whatever part of it makes sense
	c.fillFrom(link)
	kept := url.Values{}
	for _, key := range []string{"ignore", "only", "tolerance", "range", "offset", "strict"} {
		addKeys(kept, key, link.Get(key))
	}
	entries := link.Get("entries")
	addKeys(kept, "entries", entries[strings.LastIndex(entries, ",")+1:])
	if len(kept) > 0 {
		keys = "&" + kept.Encode()
	}
	return "#a=" + found[1] + "&b=", keys, nil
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
