package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dandyscope/dandyscope/game/internal/input"
)

// Saved is what a player keeps from one run to the next. It enters a run as the
// input of frame 0, so a capture holds it as it holds all else that came from outside.
type Saved struct {
	Options Options
	Table   [TableRows]Record
}

// loadButtons marks such a frame. They are the bits that no pad has.
const loadButtons = ^input.AllButtons

// A frame's pointers hold sixteen words: the options, and per row a name and two halves of a score.
const savedWords = 2 * input.MaxPointers

// nameLetters numbers the letters of a name from 1. Three of them fit a word.
const nameLetters = "-ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

var savedSettings = []*setting{difficultySetting, shipsSetting, autofireSetting, soundSetting, musicSetting, hitboxesSetting, invincibleSetting}

// Saved returns the present options and scores.
func (s *Status) Saved() Saved { return Saved{s.Options, s.Table} }

// Input returns the frame that loads s.
func (s Saved) Input() input.Frame {
	var options int32
	for _, setting := range savedSettings {
		options = options*(setting.high+1) + *setting.value(&s.Options)
	}
	words := append(make([]int16, 0, savedWords), int16(options))
	for _, r := range s.Table {
		name := 0
		for _, letter := range r.Name.String() {
			name = name*(len(nameLetters)+1) + 1 + strings.IndexRune(nameLetters, letter)
		}
		words = append(words, int16(name), int16(r.Score>>16), int16(r.Score))
	}
	in := input.Frame{Buttons: loadButtons}
	for i := range in.Pointers {
		in.Pointers[i] = input.Pointer{X: words[2*i], Y: words[2*i+1], Down: true}
	}
	return in
}

// SavedIn undoes [Saved.Input]. Whatever the pointers hold gives options in range and a table in order.
func SavedIn(in *input.Frame) (Saved, bool) {
	if in.Buttons != loadButtons {
		return Saved{}, false
	}
	var s Saved // declared after the return above: it lives on the heap
	words := make([]int32, 0, savedWords)
	for _, p := range in.Pointers {
		words = append(words, int32(uint16(p.X)), int32(uint16(p.Y)))
	}
	for _, setting := range slices.Backward(savedSettings) {
		setting.set(&s.Options, words[0]%(setting.high+1))
		words[0] /= setting.high + 1
	}
	for i := range s.Table {
		row, name := words[1+3*i:], ""
		for rest := int(row[0]); rest > 0 && len(name) < NameLength; rest /= len(nameLetters) + 1 {
			name = string(nameLetters[max(rest%(len(nameLetters)+1), 1)-1]) + name
		}
		s.Table[i] = Record{nameOf(name), max(row[1]<<16|row[2], 0)}
	}
	slices.SortStableFunc(s.Table[:], func(a, b Record) int { return cmp.Compare(b.Score, a.Score) })
	return s, true
}

// With returns s with what a run changed between before and after: its options, and its new scores.
func (s Saved) With(before, after Saved) Saved {
	for _, setting := range savedSettings {
		if value := *setting.value(&after.Options); value != *setting.value(&before.Options) {
			setting.set(&s.Options, value)
		}
	}
	for _, r := range after.Table {
		at := slices.IndexFunc(s.Table[:], func(other Record) bool { return r.Score > other.Score })
		if at >= 0 && !slices.Contains(before.Table[:], r) {
			copy(s.Table[at+1:], s.Table[at:])
			s.Table[at] = r
		}
	}
	return s
}

// load takes on what the first frame's input holds, if it is such a frame.
func (g *Game) load() bool {
	if g.Frames != 1 {
		return false
	}
	saved, ok := SavedIn(&g.Input)
	if ok {
		g.Options, g.Table = saved.Options, saved.Table
		if g.Scene == ScenePlay {
			g.Lives = g.Options.Ships
		}
	}
	return ok
}
