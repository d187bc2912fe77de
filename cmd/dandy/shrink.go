//go:build !js

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dandyscope/dandyscope/game"
)

var _ = register[shrinkCommand]("shrink", "Reduce a failing recipe to the least that still fails.")

type shrinkCommand struct {
	Output  string        `short:"o" required:"" placeholder:"DIR" help:"Folder for the capture, both traces, a link and a Go test."`
	Timeout time.Duration `placeholder:"D" help:"Stop after this long with the smallest recipe so far, as Ctrl-C does."`
	Site    string        `default:"http://127.0.0.1:8080" placeholder:"URL" help:"Where the link finds the inspector."`
	JSON    bool          `name:"json" help:"Print the result as JSON."`
	recipeFlags
}

func (*shrinkCommand) Help() string {
	return `Finds the fewest frames, input changes, SPEs and schedule perturbations that still
fail in the same way. "dandy verify" and "dandy soak" print recipes to give it.

Example:
  dandy shrink --input bot --fault stale-bullets -o small`
}

type shrinkResult struct {
	Frames        int      `json:"frames"`
	InputChanges  int      `json:"input_changes"`
	SPEs          int      `json:"spes"`
	Perturbations int      `json:"perturbations"`
	Kind          string   `json:"kind"`
	Class         string   `json:"class,omitempty"`
	Summary       string   `json:"summary"`
	Minimal       bool     `json:"minimal"` // false if it was stopped early
	Recipe        []string `json:"recipe"`
	Link          string   `json:"link"`
}

func (c *shrinkCommand) Run(con *console) error {
	r, err := c.recipe(con)
	if err != nil {
		return err
	}
	if c.Output == "" || c.Output == "-" {
		return errors.New("-o names a folder")
	}
	if err := checkSite(c.Site); err != nil {
		return err
	}
	_, errAbsent := os.Stat(c.Output)
	if err := os.MkdirAll(c.Output, 0o777); err != nil {
		return writeError(c.Output, err)
	}
	if errAbsent != nil {
		defer os.Remove(c.Output) // succeeds only if nothing was written
	}
	small, err := c.shrink(con, r)
	switch {
	case errors.Is(err, game.ErrNoFailure):
		return fmt.Errorf(`%w: "dandy verify --schedules 50" looks for a schedule under which it does`, err)
	case small == nil:
		return err
	case err != nil:
		con.warnf("stopped early (%v), so the recipe may not be the smallest", err)
	}
	result := shrinkResult{
		Frames: small.Recipe.Frames, InputChanges: small.InputChanges, SPEs: small.Recipe.SPEs, Perturbations: small.Perturbations,
		Kind: small.Kind, Class: small.Class, Summary: small.Summary, Minimal: err == nil, Link: recipeLink(c.Site, small.Recipe),
	}
	if result.Recipe, err = c.save(con, small, result.Link); err != nil {
		return err
	}
	if c.JSON {
		return con.printJSON(result)
	}
	_, err = fmt.Fprintf(con.stdout, "%s\nframes %d, input changes %d, SPEs %d, perturbations %d\n\nRepeat:  %s\nInspect: %s\nLink:    %s\nGo test: %s\n",
		result.Summary, result.Frames, result.InputChanges, result.SPEs, result.Perturbations, commandLine("verify", result.Recipe),
		commandLine("open", []string{c.path("a.trace"), c.path("b.trace")}), c.path("link.txt"), c.path("shrunk_test.go"))
	return err
}

func (c *shrinkCommand) shrink(con *console, r game.Recipe) (*game.Shrunk, error) {
	ctx := con.ctx
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.Timeout)
		defer cancel()
	}
	progress := con.progress()
	defer progress.clear()
	return game.Shrink(ctx, r, func(best *game.Shrunk, runs int) {
		progress.showf("run %d: frames %d, input changes %d", runs, best.Recipe.Frames, best.InputChanges)
	})
}

func checkSite(site string) error {
	if u, err := url.Parse(site); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return fmt.Errorf("--site %.80q is not an address that begins with http:// or https://", site)
	}
	return nil
}

// recipeLink opens a recipe beside its reference. Recipes as text need no escaping.
func recipeLink(site string, r game.Recipe) string {
	return fmt.Sprintf("%s/inspect.html#a=run:%s&b=run:%s", strings.TrimSuffix(site, "/"), r.Reference().Text(), r.Text())
}

func (c *shrinkCommand) path(name string) string { return filepath.Join(c.Output, name) }

// save writes the folder, and returns flags that name the capture in it.
func (c *shrinkCommand) save(con *console, small *game.Shrunk, link string) ([]string, error) {
	text := func(content string) func(io.Writer) error {
		return func(w io.Writer) error {
			_, err := io.WriteString(w, content)
			return err
		}
	}
	record := func(r game.Recipe) func(io.Writer) error {
		return func(w io.Writer) error {
			// These runs are short, and are wanted after Ctrl-C too.
			_, err := game.Run(context.WithoutCancel(con.ctx), r, game.Options{Trace: w})
			if small.Kind == "panic" {
				return nil // the trace ends where the engine did
			}
			return err
		}
	}
	r := small.Recipe
	r.Input = c.path("shrunk.pad")
	return r.Flags(), errors.Join(
		con.writeFile(r.Input, text(string(r.Capture.Encode()))),
		con.writeFile(c.path("a.trace"), record(small.Recipe.Reference())),
		con.writeFile(c.path("b.trace"), record(small.Recipe)),
		con.writeFile(c.path("link.txt"), text(link+"\n")),
		con.writeFile(c.path("shrunk_test.go"), text(small.Test())),
	)
}
