package recipe

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// inlinePrefix begins an input that is a .pad file itself, in URL-safe base 64.
const inlinePrefix = "pad:"

// A flag is one of a recipe's settings as text. An empty text stands for the default.
type flag struct {
	name string
	get  func(*Recipe) string
	set  func(*Recipe, string) error
}

var flags = []flag{
	textFlag("engine", func(r *Recipe) *string { return &r.Engine }),
	{"input", (*Recipe).inputText, func(r *Recipe, s string) error { r.Input = s; return nil }},
	{"seed", func(r *Recipe) string { return strconv.FormatUint(uint64(r.Seed), 10) }, (*Recipe).setSeed},
	numberFlag("stage", func(r *Recipe) *int { return &r.Stage }),
	numberFlag("frames", func(r *Recipe) *int { return &r.Frames }),
	numberFlag("spes", func(r *Recipe) *int { return &r.SPEs }),
	textFlag("schedule", func(r *Recipe) *string { return &r.Schedule }),
	textFlag("collisions", func(r *Recipe) *string { return &r.Collisions }),
	textFlag("fault", func(r *Recipe) *string { return &r.Fault }),
	textFlag("clock", func(r *Recipe) *string { return &r.Clock }),
	{"uptime", (*Recipe).uptimeText, (*Recipe).setUptime},
	{"video", (*Recipe).videoText, (*Recipe).setVideo},
}

func textFlag(name string, field func(*Recipe) *string) flag {
	return flag{name, func(r *Recipe) string { return *field(r) }, func(r *Recipe, s string) error { *field(r) = s; return nil }}
}

func numberFlag(name string, field func(*Recipe) *int) flag {
	return flag{name, func(r *Recipe) string { return strconv.Itoa(*field(r)) }, func(r *Recipe, s string) (err error) {
		if *field(r), err = strconv.Atoi(s); err != nil {
			return errors.New("give a whole number")
		}
		return nil
	}}
}

func (r *Recipe) inputText() string {
	if r.Input == "" && r.Capture != nil {
		return inlinePrefix + base64.RawURLEncoding.EncodeToString(r.Capture.Encode())
	}
	return r.Input
}

func (r *Recipe) setSeed(s string) error {
	seed, err := strconv.ParseUint(s, 10, 32)
	if err != nil {
		return fmt.Errorf("give a whole number from 0 to %d", uint32(math.MaxUint32))
	}
	r.Seed = uint32(seed)
	return nil
}

func (r *Recipe) uptimeText() string {
	s := strings.Replace(r.Uptime.String(), "m0s", "m", 1)
	return strings.Replace(s, "h0m", "h", 1)
}

// setUptime reads Go's durations, and days before them, as in 6d or 6d12h.
func (r *Recipe) setUptime(s string) error {
	const day = 24 * time.Hour
	errForm := errors.New("give a duration such as 90s, 5h or 6d12h")
	days, rest, hasDays := strings.Cut(s, "d")
	if !hasDays {
		days, rest = "0", s
	}
	n, errDays := strconv.ParseFloat(days, 64)
	d, errRest := time.ParseDuration(cmp.Or(rest, "0"))
	if errDays != nil || errRest != nil || !(n >= 0) {
		return errForm
	}
	if n > float64(MaxUptime/day) || d > MaxUptime {
		return fmt.Errorf("the limit is %dd", MaxUptime/day)
	}
	r.Uptime = time.Duration(n*float64(day)) + d
	return nil
}

func (r *Recipe) videoText() string {
	if r.Width == 0 && r.Height == 0 {
		return "none"
	}
	return fmt.Sprintf("%dx%d", r.Width, r.Height)
}

func (r *Recipe) setVideo(s string) error {
	if s == "none" {
		r.Width, r.Height = 0, 0
		return nil
	}
	w, h, _ := strings.Cut(strings.NewReplacer("X", "x", "×", "x").Replace(s), "x")
	width, errWidth := strconv.Atoi(w)
	height, errHeight := strconv.Atoi(h)
	if errWidth != nil || errHeight != nil || width == 0 || height == 0 {
		return errors.New("give none or a size such as 640x480")
	}
	r.Width, r.Height = width, height
	return nil
}

type setting struct{ name, value string }

// settings lists the engine, and all else that is neither a default nor held by the capture.
func (r Recipe) settings() []setting {
	plain := Default()
	if seed, stage, captured := r.captured(); captured {
		plain.Seed = seed
		if r.Stage == stage {
			plain.Stage = stage
		}
	}
	var list []setting
	for _, f := range flags {
		if value := f.get(&r); f.name == "engine" || value != "" && value != f.get(&plain) {
			list = append(list, setting{f.name, value})
		}
	}
	return list
}

// Flags returns the recipe as arguments for "dandy run".
func (r Recipe) Flags() []string {
	var args []string
	for _, s := range r.settings() {
		args = append(args, "--"+s.name, s.value)
	}
	return args
}

// ParseFlags reads what [Recipe.Flags] writes, and also the form --name=value.
// It loads a capture that is named by its path with readFile, which may be nil.
func ParseFlags(args []string, readFile func(path string) ([]byte, error)) (Recipe, error) {
	var list []setting
	for i := 0; i < len(args); i++ {
		name, isFlag := strings.CutPrefix(args[i], "--")
		if !isFlag {
			return Recipe{}, fmt.Errorf("a recipe is made of flags, and %.40q is not one", args[i])
		}
		name, value, joined := strings.Cut(name, "=")
		if !joined {
			if i++; i == len(args) {
				return Recipe{}, fmt.Errorf("--%.40s needs a value", name)
			}
			value = args[i]
		}
		list = append(list, setting{name, value})
	}
	return parse(list, readFile)
}

func parse(list []setting, readFile func(string) ([]byte, error)) (Recipe, error) {
	r := Default()
	given := map[string]bool{}
	for _, s := range list {
		i := slices.IndexFunc(flags, func(f flag) bool { return f.name == s.name })
		if i < 0 {
			return Recipe{}, fmt.Errorf("a recipe has no setting %.40q; if a newer Dandyscope wrote it, upgrade", s.name)
		}
		if err := flags[i].set(&r, s.value); err != nil {
			return Recipe{}, fmt.Errorf("--%s %.40q: %w", s.name, s.value, err)
		}
		given[s.name] = true
	}
	if given["frames"] && r.Frames <= 0 {
		return Recipe{}, fmt.Errorf("--frames %d would run nothing: give 1 or more", r.Frames)
	}
	if err := r.loadCapture(readFile); err != nil {
		return Recipe{}, err
	}
	seed, stage, captured := r.captured()
	if captured && given["stage"] && r.Stage != stage {
		return Recipe{}, r.contradiction("stage", int64(r.Stage), int64(stage))
	}
	if r.Capture != nil {
		r.Stage = stage
		if !given["seed"] {
			r.Seed = seed
		}
	}
	if err := r.Validate(); err != nil {
		return Recipe{}, err
	}
	return r, nil
}

func (r *Recipe) loadCapture(readFile func(string) ([]byte, error)) (err error) {
	if slices.Contains(inputs, r.Input) {
		return nil
	}
	var file []byte
	name := r.Input
	if encoded, inline := strings.CutPrefix(r.Input, inlinePrefix); inline {
		r.Input, name = "", "the recipe's input"
		if file, err = base64.RawURLEncoding.DecodeString(encoded); err != nil {
			return fmt.Errorf("%s is damaged or cut short: %w", name, err)
		}
	} else if readFile == nil {
		return oneOf("input", r.Input, inputs)
	} else if file, err = readFile(r.Input); err != nil {
		return fmt.Errorf("--input takes a .pad file or one of %s: %w", strings.Join(inputs, ", "), err)
	}
	if r.Input == "-" {
		// Standard input cannot be read again, so the recipe must carry what came from it.
		r.Input, name = "", "standard input"
	}
	if r.Capture, err = ReadCapture(file); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
