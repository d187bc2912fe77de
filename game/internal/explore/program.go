//go:build !js

// Package explore is the game as a soak plays it. It turns seeds into worlds,
// schedules and players, and a failed run into a recipe.
package explore

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/game/internal/clock"
	"github.com/dandyscope/dandyscope/game/internal/recipe"
	"github.com/dandyscope/dandyscope/game/internal/rules"
	"github.com/dandyscope/dandyscope/game/internal/trial"
	"github.com/dandyscope/dandyscope/game/internal/ui"
	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/harness"
	"github.com/dandyscope/dandyscope/inspector/harness/monkey"
	"github.com/dandyscope/dandyscope/spe"
)

const (
	// One run in checkShare looks for hazards, which takes several times as long.
	checkShare = 6
	// An uptime is a minute doubled up to uptimeDoublings times, which is past a year.
	uptimeDoublings = 20
)

var settable = []string{"--input", "--stage", "--spes", "--schedule", "--collisions", "--fault", "--clock", "--uptime"}

type program struct {
	settings []string
	fixed    map[string]bool // the flags among them
	recipe   recipe.Recipe
}

// New returns the game with some flags of its recipe fixed.
func New(settings []string) (inspector.SoakProgram, error) {
	p := &program{settings: settings, fixed: map[string]bool{}}
	for pair := range slices.Chunk(settings, 2) {
		if !slices.Contains(settable, pair[0]) {
			return nil, fmt.Errorf("a soak cannot fix %.40q: it takes %s", pair[0], strings.Join(settable, ", "))
		}
		if _, known := styleNames[pair[len(pair)-1]]; pair[0] == "--input" && !known {
			return nil, fmt.Errorf("a soak generates its input, so --input is monkey, mixed, bot or none, and not %.40q", pair[len(pair)-1])
		}
		p.fixed[pair[0]] = true
	}
	var err error
	if p.recipe, err = recipe.ParseFlags(append([]string{"--input", recipe.None}, settings...), nil); err != nil {
		return nil, err
	}
	return harness.SoakProgram(p), nil
}

// The heat maps are the touches in each scene, and then the ship in each stage.
func touchMap(scene rules.Scene) int { return int(scene) }
func shipMap(stage int32) int        { return int(rules.Scenes) + int(stage) - 1 }

func (p *program) Subject() inspector.SoakSubject {
	s := inspector.SoakSubject{Settings: p.settings, Rate: clock.Rate, Features: rules.Features(), Width: rules.Width, Height: rules.Height}
	for scene := range rules.Scenes {
		m := inspector.SoakHeatMap{Group: "Touches", Name: scene.String()}
		for _, w := range (&rules.Status{Scene: scene}).Screen() {
			if w.Role.Focusable() || w.Role == ui.Icon {
				m.Boxes = append(m.Boxes, [4]int{w.X, w.Y, w.W, w.H})
			}
		}
		s.Maps = append(s.Maps, m)
	}
	for stage := 1; stage <= rules.Stages; stage++ {
		s.Maps = append(s.Maps, inspector.SoakHeatMap{Group: "Ship positions", Name: fmt.Sprintf("stage %d, %s", stage, rules.StageName(stage))})
	}
	return s
}

func (p *program) Setup(world, engine uint64) (_ harness.Setup, hazards bool) {
	r := p.recipe
	p.varyWorld(&r, monkey.NewRand(world))
	chance := monkey.NewRand(engine)
	p.varyEngine(&r, chance)
	return trial.Setup{Recipe: r}, chance.IntN(checkShare) == 0
}

func (p *program) varyWorld(r *recipe.Recipe, chance *monkey.Rand) {
	r.Seed = uint32(1 + chance.IntN(1<<30))
	if !p.fixed["--stage"] {
		r.Stage = max(0, chance.IntN(rules.Stages+3)-2) // the title three times in eight
	}
	if p.fixed["--clock"] && !p.fixed["--uptime"] {
		minutes := 1 << chance.IntN(uptimeDoublings)
		r.Uptime = time.Duration(minutes-1+chance.IntN(minutes)) * time.Minute
	}
}

func (p *program) varyEngine(r *recipe.Recipe, chance *monkey.Rand) {
	if !p.fixed["--spes"] && chance.IntN(2) == 0 {
		r.SPEs = chance.IntN(spe.MaxSPEs + 1)
	}
	if !p.fixed["--schedule"] {
		r.Schedule = cerium.NthSchedule(chance.IntN(1<<20), r.SPEs).String()
	}
	if !p.fixed["--collisions"] && chance.IntN(4) == 0 {
		parallel := *r
		if parallel.Collisions = recipe.Parallel; parallel.Validate() == nil {
			*r = parallel
		}
	}
}
