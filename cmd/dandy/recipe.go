//go:build !js

package main

import (
	"io"
	"os"
	"reflect"
	"regexp"
	"strings"

	"github.com/dandyscope/dandyscope/game"
)

// recipeFlags are the flags that decide a run. They stay text here, so that the
// command line, links and traces all go through the game's one parser.
type recipeFlags struct {
	Input      *string `name:"input" group:"Input" placeholder:"F.pad" help:"A capture, monkey (your game's default) or none; or the file for {input}. Dandy also takes paper (its default), bot and mixed."`
	Seed       *string `name:"seed" group:"Input" placeholder:"1" help:"Seed of the game and of its player."`
	Frames     *string `name:"frames" group:"Input" placeholder:"N" help:"Run this many frames (default: until the input or the game ends; 3600 for monkey, mixed and none)."`
	Engine     *string `name:"engine" group:"Dandy" placeholder:"task" help:"task (the emulated Cell), seq (plain loops) or threads (real cores)."`
	Stage      *string `name:"stage" group:"Dandy" placeholder:"N" help:"Start in this stage, 1 to 5, and not at the title."`
	SPEs       *string `name:"spes" group:"Dandy" placeholder:"6" help:"Number of SPEs, 0 to 8; 0 is the PPE alone."`
	Schedule   *string `name:"schedule" group:"Dandy" placeholder:"0" help:"A seed, or a schedule as text; 0 is the plain order."`
	Collisions *string `name:"collisions" group:"Dandy" placeholder:"serial" help:"serial (all on one SPE, the paper's fix) or parallel."`
	Fault      *string `name:"fault" group:"Dandy" placeholder:"NAME" help:"Plant a mistake from the catalogue (dandy faults lists it)."`
	Clock      *string `name:"clock" group:"Dandy" placeholder:"ticks" help:"ticks, float32, float32-spu, float32-reset, kahan, float64, millis or timestamp."`
	Uptime     *string `name:"uptime" group:"Dandy" placeholder:"0s" help:"Start as if the game had been on this long, such as 5h or 6d."`
	Video      *string `name:"video" group:"Dandy" placeholder:"none" help:"Draw every frame at a size such as 640x480."`
}

func (f *recipeFlags) recipe(con *console) (game.Recipe, error) {
	var args []string
	for field, value := range reflect.ValueOf(*f).Fields() {
		if !value.IsNil() {
			args = append(args, "--"+field.Tag.Get("name"), value.Elem().String())
		}
	}
	return game.ParseFlags(args, con.readCapture)
}

// readCapture reads just enough of an oversized file for it to be refused.
func (con *console) readCapture(path string) ([]byte, error) {
	from := con.stdin
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		from = f
	}
	return await(con.ctx, func() ([]byte, error) { return io.ReadAll(io.LimitReader(from, game.MaxCaptureBytes+1)) })
}

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// commandLine spells a command so that it can be pasted into a POSIX shell.
func commandLine(verb string, args []string) string {
	words := []string{"dandy", verb}
	for _, arg := range args {
		if !shellSafe.MatchString(arg) {
			arg = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		words = append(words, arg)
	}
	return strings.Join(words, " ")
}
