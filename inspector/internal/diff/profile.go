package diff

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// A Profile says where two runs spend their time. Times are in seconds.
type Profile struct {
	Spans   []SpanTimes // the greatest change in total time first
	Hitches []Hitch     // the greatest first
}

// SpanTimes sums up the spans of one name on each side.
type SpanTimes struct {
	Name    string
	Count   [2]int
	Total   [2]float64 // a span within another of its name counts once
	Longest [2]float64
	Frame   [2]int64 // of the longest
}

// Change is how much longer they take in B.
func (s *SpanTimes) Change() float64 { return s.Total[1] - s.Total[0] }

// A Hitch is the spans of one name that hold up a lane far longer in one side's frame, by their own time.
type Hitch struct {
	Frame int64
	Side  int        // where they are slow
	Name  string     // the outermost span round them that grew by about as much
	Inner string     // their own name
	Times [2]float64 // of all the frame's spans called Name
	gain  float64
}

const (
	// A hitch is at least hitchRatio times its twin, and adds hitchShare to the other side's frame and hitchSeconds.
	hitchRatio, hitchShare, hitchSeconds = 2, 0.5, 0.002
	// nearlyAll is the share of a span's growth that must be the hitch, for that to be named after it.
	nearlyAll  = 0.8
	maxHitches = 3
)

// A cost is what the spans of one name take in one frame.
type cost struct {
	total   float64
	own     map[uint16]float64 // per lane, without their children
	most    float64            // the greatest own time of one span
	parents []string           // of that span, the outermost first
}

// holdUp is the most own time on any lane. Spans that run side by side delay nothing by their sum.
func (c *cost) holdUp() (most float64) {
	for _, own := range c.own {
		most = max(most, own)
	}
	return most
}

type frameProfile struct {
	seconds float64 // from its first span's start to the last one's end, or to the next frame
	costs   map[string]*cost
}

func (f *frameProfile) cost(name string) *cost { return cmp.Or(f.costs[name], &noCost) }

var noCost cost

// A profiler reads one side.
type profiler struct {
	side   int
	rate   float64
	keeps  func(name string) bool
	spans  map[string]*SpanTimes
	frames map[int64]*frameProfile
	open   map[uint16][]openSpan // per lane, the innermost last; a span may outlast its frame
}

type openSpan struct {
	name            string
	start, end, own int64
	cost            *cost // nil for a name that is left out
}

// Profile compares the time that the runs' spans take. It is empty unless both are measured.
func (p *Pair) Profile(ctx context.Context) (*Profile, error) {
	spans, profile := map[string]*SpanTimes{}, &Profile{}
	var frames [2]map[int64]*frameProfile
	if !p.runs[0].Measured() || !p.runs[1].Measured() {
		return profile, nil
	}
	for i, run := range p.runs {
		side := &profiler{
			side: i, rate: 1e9, spans: spans, frames: map[int64]*frameProfile{}, open: map[uint16][]openSpan{},
			keeps: func(name string) bool { return p.keeps(&trace.Record{Name: name}, "") },
		}
		if run.trace != nil && run.trace.Header().TimeRate > 0 {
			side.rate = float64(run.trace.Header().TimeRate)
		}
		if err := side.read(ctx, p.sides[i].Run, p.from, p.to); err != nil {
			return nil, fmt.Errorf("%s: %w", run.Name, err)
		}
		frames[i] = side.frames
	}
	for _, s := range spans {
		if s != nil {
			profile.Spans = append(profile.Spans, *s)
		}
	}
	slices.SortFunc(profile.Spans, func(a, b SpanTimes) int {
		return cmp.Or(cmp.Compare(math.Abs(b.Change()), math.Abs(a.Change())), cmp.Compare(b.Total[0], a.Total[0]), strings.Compare(a.Name, b.Name))
	})
	profile.Hitches = findHitches(frames)
	return profile, nil
}

// Measured reports whether r has spans that were timed by a clock.
func (r *Run) Measured() bool {
	return r.Totals.Spans > 0 && (r.trace == nil || !r.trace.Header().Modelled)
}

func (p *profiler) read(ctx context.Context, run *Run, from, to int64) error {
	works := run.ScanWork()
	var order []int
	var before *frameProfile
	var began int64
	for i, _ := run.Find(from); i < run.Len && run.Number(i) <= to; i++ {
		w, err := works(i)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		s := &w.Spans
		order = order[:0]
		for n, kind := range s.Kind {
			if s.Task[n] != trace.NoTask && (kind == trace.Run || kind == trace.Unfinished || kind == trace.Async) {
				order = append(order, n)
			}
		}
		if len(order) == 0 {
			continue
		}
		slices.SortStableFunc(order, func(a, b int) int {
			return cmp.Or(cmp.Compare(s.Start[a], s.Start[b]), cmp.Compare(s.End[b], s.End[a]))
		})
		start := s.Start[order[0]]
		if before != nil && start > began {
			before.seconds = min(before.seconds, float64(start-began)/p.rate)
		} else {
			p.closeAll() // each frame counts time from its own start
		}
		frame := &frameProfile{float64(slices.Max(s.End)-start) / p.rate, map[string]*cost{}}
		p.frames[run.Number(i)], before, began = frame, frame, start
		for _, n := range order {
			p.add(frame, run.Number(i), w.Tasks[s.Task[n]].Kind, s.At(n))
		}
	}
	p.closeAll()
	return nil
}

func (p *profiler) add(frame *frameProfile, number int64, name string, span trace.Span) {
	times, known := p.spans[name]
	if !known {
		if p.keeps(name) {
			times = &SpanTimes{Name: name}
		}
		p.spans[name] = times
	}
	seconds, nested := float64(span.End-span.Start)/p.rate, false
	spent := frame.costs[name]
	if times != nil && spent == nil {
		spent = &cost{own: map[uint16]float64{}}
		frame.costs[name] = spent
	}
	if span.Kind != trace.Async {
		open := p.closeBefore(span.Lane, span.Start)
		if len(open) > 0 {
			parent := &open[len(open)-1]
			parent.own -= min(span.End, parent.end) - span.Start
		}
		nested = slices.ContainsFunc(open[max(len(open)-deepestSearched, 0):], func(o openSpan) bool { return o.name == name && o.end >= span.End })
		p.open[span.Lane] = append(open, openSpan{name, span.Start, span.End, span.End - span.Start, spent})
	}
	if times == nil {
		return
	}
	if times.Count[p.side]++; !nested {
		times.Total[p.side] += seconds
		spent.total += seconds
	}
	if times.Count[p.side] == 1 || seconds > times.Longest[p.side] {
		times.Longest[p.side], times.Frame[p.side] = seconds, number
	}
}

// deepestSearched keeps the time linear where spans nest without end.
const deepestSearched = 256

// closeBefore takes the spans that have ended by a time off a lane's stack.
func (p *profiler) closeBefore(lane uint16, time int64) []openSpan {
	open := p.open[lane]
	for len(open) > 0 && open[len(open)-1].end <= time {
		last := open[len(open)-1]
		if open = open[:len(open)-1]; last.cost == nil {
			continue
		}
		c, own := last.cost, float64(last.own)/p.rate
		if c.own[lane] += own; own > c.most {
			c.most, c.parents = own, c.parents[:0]
			for _, parent := range open[max(len(open)-deepestSearched, 0):] {
				c.parents = append(c.parents, parent.name)
			}
		}
	}
	return open
}

func (p *profiler) closeAll() {
	for lane := range p.open {
		p.open[lane] = p.closeBefore(lane, math.MaxInt64)
	}
}

func findHitches(frames [2]map[int64]*frameProfile) (hitches []Hitch) {
	for side := range frames {
		for number, frame := range frames[side] {
			other := frames[1-side][number]
			if other == nil {
				continue
			}
			for name, c := range frame.costs {
				slow, usual := c.holdUp(), other.cost(name).holdUp()
				if slow < hitchRatio*usual || slow-usual < max(hitchShare*other.seconds, hitchSeconds) {
					continue
				}
				h := Hitch{Frame: number, Side: side, Name: name, Inner: name, gain: slow - usual}
				for _, parent := range slices.Backward(c.parents) {
					grown, was := frame.cost(parent).total, other.cost(parent).total
					if grown < hitchRatio*was || h.gain < nearlyAll*(grown-was) || grown == 0 {
						break
					}
					h.Name = parent
				}
				h.Times[side], h.Times[1-side] = frame.cost(h.Name).total, other.cost(h.Name).total
				hitches = append(hitches, h)
			}
		}
	}
	slices.SortFunc(hitches, func(a, b Hitch) int {
		return cmp.Or(cmp.Compare(b.gain, a.gain), cmp.Compare(a.Frame, b.Frame), strings.Compare(a.Inner, b.Inner), a.Side-b.Side)
	})
	return hitches[:min(len(hitches), maxHitches)]
}

// Seconds writes a time to three digits, in the unit that suits it.
func Seconds(time float64) string {
	time, _ = strconv.ParseFloat(strconv.FormatFloat(time, 'g', 3, 64), 64) // it was just written
	unit := "s"
	for _, smaller := range []string{"ms", "µs", "ns"} {
		if time != 0 && math.Abs(time) < 1 {
			time, unit = time*1000, smaller
		}
	}
	return strconv.FormatFloat(time, 'f', -1, 32) + " " + unit
}

const (
	// shownSpans keeps the table to half a screen, and longestSpanName a row to one line.
	shownSpans, longestSpanName = 10, 48
)

func spanName(name string) string {
	if utf8.RuneCountInString(name) > longestSpanName {
		name = string([]rune(name)[:longestSpanName-1]) + "…"
	}
	return Printable(name)
}

// Sentence says what was slow. Runs without frames name none.
func (h Hitch) Sentence(framed bool) string {
	text := fmt.Sprintf("%s takes %s in A and %s in B", spanName(h.Name), Seconds(h.Times[0]), Seconds(h.Times[1]))
	if framed {
		text = fmt.Sprintf("A hitch at frame %d: %s", h.Frame, text)
	}
	if h.Inner != h.Name {
		text += ", most of it in " + spanName(h.Inner)
	}
	return text + "."
}

// NoteTable is a row of a table, whose columns line up in a terminal.
const NoteTable NoteKind = "table"

// table gives the spans whose time changed most, under a row of headings.
func (p *Profile) table() []string {
	if len(p.Spans) == 0 || p.Spans[0].Change() == 0 {
		return nil
	}
	const row = "%9s  %13s  %19s  %19s  %s"
	lines := []string{fmt.Sprintf(row, "change", "count A / B", "total A / B", "longest A / B", "span")}
	for _, s := range p.Spans[:min(len(p.Spans), shownSpans)] {
		change := Seconds(s.Change())
		if s.Change() == 0 {
			break
		} else if s.Change() > 0 {
			change = "+" + change
		}
		both := func(times [2]float64) string { return Seconds(times[0]) + " / " + Seconds(times[1]) }
		lines = append(lines, fmt.Sprintf(row, change, fmt.Sprintf("%d / %d", s.Count[0], s.Count[1]), both(s.Total), both(s.Longest), spanName(s.Name)))
	}
	return lines
}
