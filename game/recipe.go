package game

import (
	"time"

	"github.com/dandyscope/dandyscope/game/internal/capture"
	"github.com/dandyscope/dandyscope/game/internal/input"
	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/inspector/harness"
)

// A Recipe is all that decides a run. Begin with [DefaultRecipe]. Each field is
// the flag of "dandy run" that has its name.
type Recipe struct {
	Engine        string        // "task", "seq" or "threads"
	Input         string        // "paper", "bot", "monkey", "mixed" or "none"; with a Capture, its path or ""
	Capture       *Capture      // input to replay; see [Recipe.WithCapture]
	Seed          uint32        // of the game's generator, the bot and the monkey
	Stage         int           // where play starts; 0 is the title, or the capture's stage
	Frames        int           // how many to run; 0 is until the input or the game ends
	SPEs          int           // 0 to 8; 0 is the PPE alone
	Schedule      string        // a seed, or a schedule as text
	Collisions    string        // "serial", the paper's fix, or "parallel"
	Fault         string        // a name from [Faults], or ""
	Clock         string        // the design of the game's clock, such as "ticks" or "float32"
	Uptime        time.Duration // how long the game has been on at frame 0
	Width, Height int           // of the video; zero draws nothing
}

func (r Recipe) inner() recipe.Recipe { return recipe.Recipe(r) }

// DefaultRecipe returns the recipe of "dandy run" without flags: the paper's
// experiment on Task Dandy with six SPEs.
func DefaultRecipe() Recipe { return Recipe(recipe.Default()) }

// ParseFlags reads a recipe from flags for "dandy run". It loads a capture that
// is named by its path with readFile; if that is nil, such a recipe is refused.
func ParseFlags(args []string, readFile func(path string) ([]byte, error)) (Recipe, error) {
	r, err := recipe.ParseFlags(args, readFile)
	return Recipe(r), err
}

// ParseRecipe reads what [Recipe.Text] writes. It opens no file.
func ParseRecipe(text string) (Recipe, error) {
	r, err := recipe.ParseText(text)
	return Recipe(r), err
}

// Flags returns the recipe as flags for "dandy run". A capture without a path
// is written out in full, as "pad:" and URL-safe base 64.
func (r Recipe) Flags() []string { return r.inner().Flags() }

// Text returns the recipe, capture included, as one word that is safe in a
// link, such as "schedule.3~fault.stale-bullets".
func (r Recipe) Text() string { return r.inner().Text() }

// WithCapture returns the recipe that replays c, from c's seed and stage.
func (r Recipe) WithCapture(c *Capture) Recipe { return Recipe(r.inner().WithCapture(c)) }

// WithoutInput returns the recipe with the default input, seed and stage, for
// a link that carries one capture for two recipes.
func (r Recipe) WithoutInput() Recipe { return Recipe(r.inner().WithoutInput()) }

// Reference returns the same run on the sequential engine. It keeps a fault of
// the interface, which touches every engine, and drops a fault of the tasks.
func (r Recipe) Reference() Recipe { return Recipe(r.inner().Reference()) }

// An Input is the state of the pad and of eight pointers during one frame. It
// is the only way into the simulation.
type Input = input.Frame

// A Capture is the content of a .pad file: the input of a run in Frames, with
// the Seed, Stage and Rules version under which it was played. Its method
// Encode returns the file.
type Capture = capture.Capture

// MaxCaptureBytes is the size of the largest .pad file that [ReadCapture] takes.
const MaxCaptureBytes = harness.MaxCaptureBytes

// ReadCapture decodes a .pad file, and refuses one that this build cannot replay.
func ReadCapture(file []byte) (*Capture, error) { return recipe.ReadCapture(file) }
