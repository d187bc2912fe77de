package inspector_test

import (
	"archive/tar"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/dandyscope/dandyscope/inspector"
)

// A piece is a token of a generated log, or the marks between two.
type piece struct {
	text string
	role role
}

type role int

const (
	marks role = iota
	word
	value
	counter
	noise
)

type line struct {
	pieces     []piece
	file       int  // of a folder
	rolledBack bool // a later version replaces it
	banner     bool
}

// say makes a line. In its format, %v is a value, %f the frame, %w a word and %t a time; other words are tokens too.
func say(format string, args ...any) (l line) {
	for format != "" {
		end := strings.IndexFunc(format, func(r rune) bool { return (r|0x20 < 'a' || r|0x20 > 'z') && r != '_' })
		switch {
		case format[0] == '%':
			l.pieces = append(l.pieces, piece{fmt.Sprint(args[0]), map[byte]role{'v': value, 'f': counter, 'w': word, 't': noise}[format[1]]})
			args, format = args[1:], format[2:]
		case end == 0:
			l.pieces, format = append(l.pieces, piece{format[:1], marks}), format[1:]
		default:
			if end < 0 {
				end = len(format)
			}
			l.pieces, format = append(l.pieces, piece{format[:end], word}), format[end:]
		}
	}
	return l
}

func (l line) then(format string, args ...any) line {
	l.pieces = slices.Concat(l.pieces, say(format, args...).pieces)
	return l
}

func (l line) String() (text string) {
	for _, p := range l.pieces {
		text += p.text
	}
	return text
}

type thing struct {
	kind   string
	id, hp int
	x      string
	hit    bool // logged only when it holds
}

// A moment is a frame of a generated game.
type moment struct {
	frame  int
	time   string
	hash   string
	things []thing
}

// A dialect is one way to log moments.
type dialect struct {
	name       string
	top, end   []line
	write      func(m moment) []line
	opts       inspector.OpenOptions
	framed     bool // it numbers its frames by name, and so may roll back and have banners
	guessed    bool // it may have banners
	namelessOK bool // things may lack ids
	folder     bool
}

func each(m moment, write func(t thing) line) (lines []line) {
	for _, t := range m.things {
		lines = append(lines, write(t))
	}
	return lines
}

func sparse(t thing, l line, format string) line {
	if t.hit {
		return l.then(format, 1)
	}
	return l
}

func name(t thing) string {
	if t.id < 0 {
		return t.kind
	}
	return fmt.Sprint(t.kind, "_", t.id)
}

func bodies(m moment, l line) line {
	for i, t := range m.things {
		if i > 0 {
			l = l.then(",")
		}
		l = sparse(t, l.then(`{"id":%v,"x":%v,"hp":%v`, t.id, t.x, t.hp), `,"hit":%v`).then("}")
	}
	return l
}

var dialects = []dialect{
	{name: "JSON Lines", framed: true, namelessOK: true, write: func(m moment) []line {
		return append(each(m, func(t thing) line {
			return sparse(t, say(`{"frame":%f,"object":"%w","x":%v,"hp":%v`, m.frame, name(t), t.x, t.hp), `,"hit":%v`).then("}")
		}), say(`{"frame":%f,"hash":"%v"}`, m.frame, m.hash))
	}},
	{name: "JSON after a logger's prefix", framed: true, write: func(m moment) []line {
		return each(m, func(t thing) line {
			return sparse(t, say(`%t %t {"tick":%f,"type":"%w","id":%v,"x":%v`, m.time, "INFO", m.frame, t.kind, t.id, t.x), `,"hit":%v`).then("}")
		})
	}},
	{name: "JSON with lists", framed: true, write: func(m moment) []line {
		return []line{bodies(m, say(`{"step":%f,"world":{"seed":"%v","bodies":[`, m.frame, m.hash)).then("]}}")}
	}},
	{name: "a JSON list for each frame", write: func(m moment) []line { return []line{bodies(m, say("[")).then("]")} }},
	{name: "one JSON document", top: []line{say(`{"map":%v,"frames":[`, 7)}, end: []line{say(`{"over":%v}],"score":%v}`, 1, 5)}, write: func(m moment) []line {
		return []line{bodies(m, say(`{"bodies":[`)).then("]},")}
	}},
	{name: "CSV", framed: true, namelessOK: true, top: []line{say("frame,object,x,hp,hit")}, write: func(m moment) []line {
		return each(m, func(t thing) line { return sparse(t, say("%f,%w,%v,%v,", m.frame, name(t), t.x, t.hp), "%v") })
	}},
	{name: "CSV with two keys", framed: true, top: []line{say("Turn;Type;Slot;X;State")}, write: func(m moment) []line {
		return each(m, func(t thing) line { return say("%f;%w;%v;%v;%v", m.frame, t.kind, t.id/2, t.x, m.hash) })
	}},
	{name: "a table among prose", framed: true, top: []line{say("Step Temp Press")}, write: func(m moment) []line {
		return []line{say("   %f   %v   %v", m.frame, m.things[0].x, m.things[0].hp)}
	}},
	{name: "checksums", framed: true, write: func(m moment) []line { return []line{say("%f %v", m.frame, m.hash)} }},
	{name: "names and values", framed: true, namelessOK: true, write: func(m moment) []line {
		return append(each(m, func(t thing) line {
			return sparse(t, say("[%t] frame %f: %w pos=(%v, %v) PC:%v", m.time, m.frame, name(t), t.x, t.hp, m.hash[:4]), " hit=%v")
		}), say("[%t] frame %f: crc=%v", m.time, m.frame, m.hash))
	}},
	{name: "sentences", framed: true, write: func(m moment) []line {
		return each(m, func(t thing) line {
			return sparse(t, say("tick %f unit %v moved to %v with %v left", m.frame, t.id, t.x, t.hp), " and took %v")
		})
	}},
	{name: "headings and indents", framed: true, namelessOK: true, write: func(m moment) []line {
		lines := []line{say("--- turn %f ---", m.frame)}
		for _, t := range m.things {
			lines = append(lines, say("%w:", name(t)), say("  x: %v", t.x), sparse(t, say("  hp = %v", t.hp), " hit = %v"))
		}
		return lines
	}},
	{name: "a counter in hex", guessed: true, write: func(m moment) []line {
		return []line{say("[%t] sync: %f; %v; %v", m.time, fmt.Sprintf("%08x", m.frame+0xb1a00), m.things[0].hp, m.hash)}
	}},
	{name: "a counter in the prefix", guessed: true, namelessOK: true, write: func(m moment) []line {
		return each(m, func(t thing) line {
			return say("[%t][%f]%t: [%w] X=%v", m.time, fmt.Sprintf("%3d", (m.frame+990)%1000), "LogTemp", name(t), t.x)
		})
	}},
	{name: "a line that begins each step", write: func(m moment) []line {
		return append([]line{say("World::Update: dt: %v", "3c888889")}, each(m, func(t thing) line { return say("Move: id: %v to: %v %v", t.id, t.x, m.hash) })...)
	}},
	{name: "lines without frames", write: func(m moment) []line {
		return each(m, func(t thing) line {
			return sparse(t, say("A:%v PC:%v %w %v", t.hp, m.hash[:4], t.kind, t.x), " IRQ:%v")
		})
	}},
	{name: "nested tags", namelessOK: true, write: func(m moment) []line {
		lines := []line{say("[side]")}
		for _, t := range m.things {
			lines = append(lines, say("  [%w]", t.kind), sparse(t, say("    x=%v", t.x), " hit=%v"), say("  [/%t]", t.kind))
		}
		return append(lines, say("[/%t]", "side"))
	}},
	{name: "a folder", folder: true, namelessOK: true, write: func(m moment) []line {
		return each(m, func(t thing) line { return sparse(t, say("%w x=%v hp=%v", name(t), t.x, t.hp), " hit=%v") })
	}},
	{name: "a pattern", framed: true, opts: inspector.OpenOptions{Pattern: `at (?P<frame>\d+) (?P<object>\w+) is (?P<x>\S+) and (?P<hp>\S+)`}, write: func(m moment) []line {
		return each(m, func(t thing) line { return say("at %f %w is %v and %v", m.frame, name(t), t.x, t.hp) })
	}},
	{name: "the paper's log", guessed: true, write: func(m moment) (lines []line) {
		for _, t := range m.things {
			lines = append(lines, say("%f: DELETE [NAME]%w", fmt.Sprint("F", m.frame), name(t)), say("[COORD]x= %v  y= %v", t.x, t.hp))
		}
		return lines
	}},
}

func randomMoment(r *rand.Rand, frame, things int, nameless bool) moment {
	m := moment{frame: frame, time: fmt.Sprintf("2025-03-01 10:%02d:%02d.%03d", frame/60, frame%60, r.IntN(1000)), hash: fmt.Sprintf("%08x", r.Uint32())}
	for id := range things {
		t := thing{kind: []string{"ship", "rock"}[id%2], id: id, hp: 10 + r.IntN(90), x: fmt.Sprintf("%.3f", r.NormFloat64()*50), hit: r.IntN(8) == 0}
		if nameless {
			t.id = -1
		}
		m.things = append(m.things, t)
	}
	return m
}

// generate logs a game, as far as the dialect allows with banners, things that share a name, a rollback and a restart.
func (d *dialect) generate(r *rand.Rand) (lines []line) {
	chatter := func(l line) {
		if l.banner = true; (d.framed || d.guessed) && r.IntN(2) == 0 {
			lines = append(lines, l)
		}
	}
	chatter(say("Rocket engine, build %v", r.IntN(9000)))
	lines = append(lines, d.top...)
	first, frames, things, nameless := r.IntN(3), 8+r.IntN(20), 2+r.IntN(4), d.namelessOK && r.IntN(3) == 0
	play := func(from, to int, rolledBack bool) {
		for frame := from; frame < to; frame++ {
			for _, l := range d.write(randomMoment(r, frame, things, nameless)) {
				l.file, l.rolledBack = frame, rolledBack
				lines = append(lines, l)
			}
		}
	}
	middle := first + 4 + r.IntN(frames-6)
	play(first, middle, false)
	if d.framed && r.IntN(3) == 0 {
		play(middle, middle+2, true)
	}
	play(middle, first+frames, false)
	if d.framed && r.IntN(4) == 0 {
		play(first, first+frames, false)
	}
	return append(lines, d.end...)
}

func (d *dialect) file(lines []line) string {
	var out strings.Builder
	if !d.folder {
		for _, l := range lines {
			out.WriteString(l.String() + "\n")
		}
		return out.String()
	}
	files := map[string]string{}
	for _, l := range lines {
		files[fmt.Sprintf("dump_%04d.txt", l.file)] += l.String() + "\n"
	}
	return folderOf(files)
}

func folderOf(files map[string]string) string {
	var out strings.Builder
	archive := tar.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_ = archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name]))})
		_, _ = archive.Write([]byte(files[name]))
	}
	_ = archive.Close()
	return out.String()
}
