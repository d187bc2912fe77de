package sound

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

const beatsInBar = 4

// divisions are the numbers of marks that a bar may have. Any other is a miscount.
var divisions = []int{1, 2, 4, 8, 12, 16}

// eachLine hands over the words of every line that is neither blank nor a comment.
func eachLine(text string, use func(words []string) error) error {
	for i, line := range strings.Split(text, "\n") {
		if words := strings.Fields(line); len(words) > 0 && !strings.HasPrefix(words[0], "#") {
			if err := use(words); err != nil {
				return fmt.Errorf("line %d: %w", i+1, err)
			}
		}
	}
	return nil
}

func parseVoices(text string) (map[string]voice, error) {
	voices := map[string]voice{}
	return voices, eachLine(text, func(words []string) error {
		var t tone
		columns := []*float64{&t.from, &t.to, &t.start, &t.decay, &t.volume, &t.sustain, &t.vibrato}
		if len(words) != 2+len(columns) && len(words) != len(columns) {
			return fmt.Errorf("a row has 7 or 9 columns, not %d", len(words))
		}
		w := slices.Index(waveNames, words[1])
		if w < 0 {
			return fmt.Errorf("unknown wave %q", words[1])
		}
		t.wave = wave(w)
		for i, word := range words[2:] {
			var err error
			if *columns[i], err = strconv.ParseFloat(word, 64); err != nil {
				return err
			}
		}
		voices[words[0]] = append(voices[words[0]], t)
		return nil
	})
}

// A chord is the semitones above C of its steps 1, 3, 5 and 8.
type chord map[string]int

type part struct {
	name string
	bars [][]string
}

type score struct {
	bar    float64 // seconds
	once   bool
	chords []chord
	parts  []part
}

func parseTune(text string, instruments, drums map[string]voice) (*Piece, error) {
	var s score
	if err := eachLine(text, s.read); err != nil {
		return nil, err
	}
	if s.bar <= 0 || len(s.chords) == 0 {
		return nil, errors.New("a tune needs a tempo and chords")
	}
	piece := new(Piece)
	if !s.once {
		piece.period = s.bar * float64(len(s.chords))
	}
	for _, p := range s.parts {
		tones, err := s.perform(p, instruments, drums)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.name, err)
		}
		piece.tones = append(piece.tones, tones...)
	}
	return piece, nil
}

func (s *score) read(words []string) error {
	name, rest := words[0], strings.Join(words[1:], " ")
	switch name {
	case "once":
		s.once = true
	case "tempo":
		tempo, err := strconv.ParseFloat(rest, 64)
		s.bar = beatsInBar * 60 / tempo
		return err
	case "chords":
		for _, word := range words[1:] {
			root, quality, ok := pitchClass(strings.ToLower(word))
			if !ok || quality != "" && quality != "m" {
				return fmt.Errorf("unknown chord %q", word)
			}
			s.chords = append(s.chords, chord{"1": root, "3": root + 4 - len(quality), "5": root + 7, "8": root + 12})
		}
	default:
		i := slices.IndexFunc(s.parts, func(p part) bool { return p.name == name })
		if i < 0 {
			i, s.parts = len(s.parts), append(s.parts, part{name: name})
		}
		for bar := range strings.SplitSeq(rest, "|") {
			marks := strings.Fields(bar)
			if !slices.Contains(divisions, len(marks)) {
				return fmt.Errorf("the bar %q has %d marks", strings.TrimSpace(bar), len(marks))
			}
			s.parts[i].bars = append(s.parts[i].bars, marks)
		}
	}
	return nil
}

func (s *score) perform(p part, instruments, drums map[string]voice) (tones []tone, err error) {
	name, octave, _ := strings.Cut(p.name, "@")
	if len(s.chords)%len(p.bars) != 0 {
		return nil, fmt.Errorf("its %d bars do not fit %d chords", len(p.bars), len(s.chords))
	}
	var sounding []tone
	for bar, chord := range s.chords {
		marks := p.bars[bar%len(p.bars)]
		length := s.bar / float64(len(marks))
		for i, mark := range marks {
			if mark == "-" {
				for i := range sounding {
					sounding[i].held += length
				}
				continue
			}
			tones, sounding = append(tones, sounding...), nil
			if mark == "." {
				continue
			}
			v, hz, ok := drums[mark], 1.0, true
			if name != "drums" {
				v = instruments[name]
				hz, ok = pitch(mark, chord, octave)
			}
			if v == nil || !ok {
				return nil, fmt.Errorf("bar %d: cannot play %q", bar+1, mark)
			}
			sounding = v.play(float64(bar)*s.bar+float64(i)*length, hz, length-release)
		}
	}
	return append(tones, sounding...), nil
}

// pitch returns the Hz of a note, or of a chord's step in the given octave.
func pitch(mark string, c chord, octave string) (hz float64, ok bool) {
	semitone, ok := c[mark]
	if !ok {
		semitone, octave, ok = pitchClass(mark)
	}
	n, err := strconv.Atoi(octave)
	const a4, a4Hz = 4*12 + 9, 440
	return a4Hz * math.Exp2(float64(n*12+semitone-a4)/12), ok && err == nil
}

// pitchClass reads a letter with its sharp or flat, as semitones above C.
func pitchClass(word string) (semitone int, rest string, ok bool) {
	semitone, rest = strings.IndexByte("c d ef g a b", word[0]), word[1:]
	ok = semitone >= 0
	if after, sharp := strings.CutPrefix(rest, "#"); sharp {
		return semitone + 1, after, ok
	}
	if after, flat := strings.CutPrefix(rest, "b"); flat {
		return semitone - 1, after, ok
	}
	return semitone, rest, ok
}
