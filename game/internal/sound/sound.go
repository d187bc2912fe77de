// Package sound synthesises the game's effects and music from the text files
// beside it, each of which begins by explaining its notation.
//
// A sample depends only on its position, so a tune can be rendered in pieces of
// any size, at any rate, while it plays.
package sound

import (
	"embed"
	"fmt"
	"math"
	"path"
	"strings"
	"sync"
)

//go:embed effects.txt instruments.txt music/*.txt
var sources embed.FS

// A Piece is an effect or a tune.
type Piece struct {
	tones  []tone
	period float64 // seconds after which it repeats; 0 if it does not
}

// Named returns the effect or tune with this name.
func Named(name string) (*Piece, error) {
	all, err := pieces()
	if err != nil {
		return nil, err
	}
	if p := all[name]; p != nil {
		return p, nil
	}
	return nil, fmt.Errorf("there is no sound %q", name)
}

var pieces = sync.OnceValues(func() (map[string]*Piece, error) {
	effects, err := load("effects.txt", parseVoices)
	if err != nil {
		return nil, err
	}
	instruments, err := load("instruments.txt", parseVoices)
	if err != nil {
		return nil, err
	}
	all := map[string]*Piece{}
	for name, v := range effects {
		all[name] = &Piece{tones: v.play(0, 1, 0)}
	}
	tunes, err := sources.ReadDir("music")
	if err != nil {
		return nil, err
	}
	parse := func(text string) (*Piece, error) { return parseTune(text, instruments, effects) }
	for _, file := range tunes {
		if all[strings.TrimSuffix(file.Name(), ".txt")], err = load(path.Join("music", file.Name()), parse); err != nil {
			return nil, err
		}
	}
	return all, nil
})

func load[T any](name string, parse func(string) (T, error)) (parsed T, err error) {
	text, err := sources.ReadFile(name)
	if err == nil {
		parsed, err = parse(string(text))
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return parsed, err
}

// Seconds returns how long the piece lasts, which is infinite if it repeats.
func (p *Piece) Seconds() (seconds float64) {
	if p.period > 0 {
		return math.Inf(1)
	}
	for _, t := range p.tones {
		seconds = max(seconds, t.start+t.seconds())
	}
	return seconds
}

// Render fills out with the mono samples from number first on, at rate samples a second.
func (p *Piece) Render(out []float32, first int, rate float64) {
	clear(out)
	rounds := [2]float64{0, 0}
	if p.period > 0 {
		// The round before may still be ringing.
		rounds[0] = max(0, math.Floor(float64(first)/rate/p.period)-1)
		rounds[1] = math.Floor(float64(first+len(out)) / rate / p.period)
	}
	for round := rounds[0]; round <= rounds[1]; round++ {
		for i := range p.tones {
			t := &p.tones[i]
			t.add(out, int(math.Round((round*p.period+t.start)*rate))-first, rate)
		}
	}
}
