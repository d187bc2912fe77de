package desk

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dandyscope/dandyscope/inspector/internal/cause"
	"github.com/dandyscope/dandyscope/inspector/internal/diff"
	"github.com/dandyscope/dandyscope/inspector/internal/timeline"
	"github.com/dandyscope/dandyscope/inspector/trace"
)

const (
	// workTurn is how long background work may keep a question waiting.
	workTurn = 4 * time.Millisecond
	// firstTurn is how long it may delay the verdict, so that a short run gets its whole report at once.
	firstTurn = 100 * time.Millisecond
)

// judge finds the first difference, and sets the rest of the comparison going.
func (d *Desk) judge(ctx context.Context) error {
	if d.rest != nil {
		d.rest.stop()
		d.rest = nil
	}
	if d.sides[1] == nil {
		return d.seekHazards(firstTurn)
	}
	quick := d.options
	quick.Quick = true
	var err error
	if d.report, err = compare(ctx, d.runs(), quick); err != nil || d.report.First == nil || d.growing() {
		return err
	}
	d.rest = newSlowComparison(d.runs(), d.options)
	return d.compareRest(firstTurn)
}

func (d *Desk) growing() bool {
	return slices.ContainsFunc(d.sides[:], func(s *side) bool { return s != nil && s.Growing })
}

// tail is the last place that every live side has reached, or where none is live, the last of all.
func (d *Desk) tail() int {
	tail := max(len(d.numbers)-1, 0)
	for _, s := range d.sides {
		for s != nil && s.Growing && tail > 0 && s.index[tail] < 0 {
			tail--
		}
	}
	return tail
}

// Compared says whether the comparison has reached its end. The page asks whenever background
// work has advanced, and so hears if that failed.
func (d *Desk) Compared() (Answer, error) { return Answer{Value: d.rest == nil}, d.broken }

// compareRest gives the rest of the comparison a turn.
func (d *Desk) compareRest(turn time.Duration) error {
	rest := d.rest
	if !rest.run(turn) {
		return nil
	}
	if d.rest = nil; rest.err == nil {
		d.report = rest.report
	}
	return rest.err
}

type summary struct {
	Sides    [2]*sideSummary `json:"sides"`
	Verdict  *verdict        `json:"verdict"`
	Cause    *Explanation    `json:"cause"`
	Start    int             `json:"start"` // the place to open at where nothing differs
	Tail     int             `json:"tail"`
	Growing  bool            `json:"growing"`
	Hazards  int             `json:"hazards"`
	Game     bool            `json:"game"`
	Position []string        `json:"position"` // the fields that place an object
	Numeric  []string        `json:"numeric"`  // those that could
	Show     string          `json:"show"`     // the rows with which the logs open
	Records  bool            `json:"records"`
	Objects  bool            `json:"objects"`
	Events   bool            `json:"events"`
	Spans    bool            `json:"spans"`
	Clock    bool            `json:"clock"`
	Counters []string        `json:"counters"`
	Profile  bool            `json:"profile"`
}

type sideSummary struct {
	Title    string   `json:"title"`
	Holds    string   `json:"holds"`
	Frames   int      `json:"frames"`
	Spans    bool     `json:"spans"`
	Facts    []fact   `json:"facts"`
	Warnings []string `json:"warnings"`
}

// live stands for the verdict while a run is still arriving and nothing has differed yet.
const live diff.Verdict = "live"

type verdict struct {
	Kind     diff.Verdict `json:"kind"`
	Title    string       `json:"title"`
	Tone     tone         `json:"tone"`
	Failed   bool         `json:"failed"` // it is a failure that came with the runs
	Sentence string       `json:"sentence"`
	More     []string     `json:"more"`
	Notes    []diff.Note  `json:"notes"`
	Partial  bool         `json:"partial"` // the rest of the run is still being compared
	At       int          `json:"at"`      // of the first difference, or -1
	Object   string       `json:"object"`
	Field    string       `json:"field"`
}

// A tone is the colour of a verdict. Good means that nothing is wrong and nothing was left out.
type tone string

const (
	plain tone = ""
	good  tone = "good"
	warn  tone = "warn"
	bad   tone = "bad"
)

var badges = map[diff.Verdict]struct {
	title string
	tone  tone
}{
	live: {"Live", plain}, diff.Equal: {"Equal", good}, diff.Diverged: {"Diverged", bad}, diff.InputDiffers: {"Input differs", warn},
	diff.Renumbered: {"Renumbered", bad}, diff.Shorter: {"Shorter", warn}, diff.NothingCompared: {"Nothing compared", warn},
}

func (v *verdict) note(kind diff.NoteKind, text string) {
	v.More, v.Notes = append(v.More, text), append(v.Notes, diff.Note{Kind: kind, Text: text})
}

// compared is the comparison's own verdict.
func (d *Desk) compared(r *diff.Report) *verdict {
	v := &verdict{Kind: r.Verdict, Sentence: r.Summary, Partial: d.rest != nil, At: -1}
	if d.growing() && r.First == nil {
		if v.Kind, v.Sentence = live, "Waiting for a frame that both runs have."; r.FramesCompared > 0 {
			v.Sentence = "Equal so far, over " + counted(int64(r.FramesCompared), "frame") + "."
		}
	} else {
		v.More, v.Notes = slices.Clone(r.Details), slices.DeleteFunc(slices.Clone(r.Notes), func(n diff.Note) bool { return n.Kind == diff.NoteTable })
	}
	v.Title, v.Tone = badges[v.Kind].title, badges[v.Kind].tone
	if first := r.First; first != nil {
		at, _ := slices.BinarySearch(d.numbers, first.Place())
		v.At, v.Object = min(at, len(d.numbers)-1), first.Object
		if first.Event == "" {
			v.Field = first.Field
		}
	}
	return v
}

// An Explanation is a cause as the Why panel shows it.
type Explanation struct {
	Class      string     `json:"class"`
	Proof      string     `json:"proof"`
	Summary    string     `json:"summary"`
	Cure       string     `json:"cure"`
	Experiment string     `json:"experiment"`
	Tasks      []taskLink `json:"tasks"`
	Bytes      []string   `json:"bytes"`
	Notes      []string   `json:"notes"`
	Untestable bool       `json:"untestable"`
}

// Summary says what is open and which panes have something to show. Its array is the frames' numbers.
func (d *Desk) Summary() (answer Answer, err error) {
	s := summary{Tail: d.tail(), Growing: d.growing(), Hazards: d.Hazards(), Game: d.drawn, Position: []string{}, Numeric: []string{}, Show: "all", Records: d.sides[1] != nil}
	for i, side := range d.sides {
		if side == nil {
			continue
		}
		totals := side.Trace.Totals()
		instants, err := d.instants(i)
		if err != nil {
			return Answer{}, err
		}
		s.Sides[i], s.Objects = side.summary(instants), s.Objects || totals.Objects > 0 || d.view.pair.Work
		s.Events, s.Spans = s.Events || totals.Events > 0, s.Spans || totals.Spans > 0
		s.Records = s.Records || totals.Objects+totals.Events > 0 || totals.Spans == 0
		if err := side.sample(&s); err != nil {
			return Answer{}, err
		}
	}
	// A game begins with its title screen, and its busiest frame has more to show.
	for at := 0; d.drawn && at < len(d.numbers); at++ {
		if d.timeline.Slot(at) > d.timeline.Slot(s.Start) {
			s.Start = at
		}
	}
	if s.Counters, err = d.counterNames(); err != nil {
		return Answer{}, err
	}
	s.Profile = d.profiled()
	// The game's story is in its events. Elsewhere they must not hide a difference in the state.
	if s.Events && (d.drawn || d.report == nil || d.report.First == nil || d.report.First.Event != "") {
		s.Show = "events"
	}
	var why *cause.Cause
	if r := d.report; r != nil {
		if r.Verdict == diff.Shorter {
			for s.Start = len(d.numbers) - 1; s.Start > 0 && min(d.sides[0].index[s.Start], d.sides[1].index[s.Start]) < 0; {
				s.Start--
			}
		}
		s.Verdict, why = d.compared(r), r.Cause
		if err := d.noteHitches(s.Verdict); err != nil {
			return Answer{}, err
		}
	}
	if f := d.failure(); f != nil {
		s.Verdict, why = d.blame(f, s.Verdict)
	}
	if v := s.Verdict; v != nil && v.Notes == nil {
		v.More, v.Notes = []string{}, []diff.Note{}
	}
	if s.Cause, err = d.Explain(why); err != nil {
		return Answer{}, err
	}
	return Answer{Value: s, Arrays: [][]byte{bytesOf(d.numbers)}}, nil
}

// Explain finds a cause's tasks on the axis. It returns nil for nil.
func (d *Desk) Explain(c *cause.Cause) (*Explanation, error) {
	if c == nil {
		return nil, nil
	}
	e := &Explanation{c.Class, c.Proof, c.Summary, c.Cure, c.Experiment, []taskLink{}, append([]string{}, c.Bytes...), append([]string{}, c.Notes()...), c.Untestable}
	side, number := 0, c.Frame
	if c.Side == "b" && d.sides[1] != nil {
		side, number = 1, number+d.options.Offset
	}
	at, found := slices.BinarySearch(d.numbers, number)
	if !found || len(c.Indexes) == 0 {
		return e, nil
	}
	w, err := d.workAt(side, at)
	for _, task := range c.Indexes {
		if w != nil && task >= 0 && int(task) < len(w.Tasks) {
			e.Tasks = append(e.Tasks, d.link(w, task))
		}
	}
	return e, err
}

// sampledFrames is how many frames, spread over a run, decide which panes it gets.
const sampledFrames = 5

func (s *side) sample(into *summary) error {
	scanner, last := s.Trace.Scan(), s.Trace.Len()-1
	var poses poser
	for i := 0; i < sampledFrames && last >= 0; i++ {
		f, err := scanner.Frame(i * last / (sampledFrames - 1))
		if err != nil {
			return s.blame(err)
		}
		_, clock := plotted(subject{Drift: true}.valueIn(&f.Own))
		into.Clock, into.Records = into.Clock || clock, into.Records || len(f.Own.Bits) > 0
		for n := range f.Objects {
			poses.offer(&f.Objects[n], into)
		}
	}
	return nil
}

var formatNames = map[string]string{
	"trace": "Trace", "chrome": "Chrome Trace Event JSON", "jsonl": "JSON Lines", "log": "The paper’s text log",
	"csv": "CSV or TSV", "hashes": "Hash lines", "pairs": "Names and values", "text": "Text", "binary": "Bytes", "pattern": "Text, read by a pattern",
}

// instants counts a profiler's marks without length, which "dandy info" counts as events and not as spans.
func (d *Desk) instants(side int) (n int64, err error) {
	s := d.sides[side]
	if s.Format == "trace" || s.Trace.Totals().Spans > timeline.WholeSpans {
		return 0, nil
	}
	for at := range d.numbers {
		w, err := d.timeline.Work(side, at)
		if err != nil {
			return 0, s.blame(err)
		}
		for i := 0; w != nil && i < w.Spans.Len(); i++ {
			if w.Spans.Kind[i] == trace.Instant {
				n++
			}
		}
	}
	return n, nil
}

func (s *side) summary(instants int64) *sideSummary {
	t := s.Trace
	totals, header := t.Totals(), t.Header()
	frames := counted(int64(t.Len()), "frame")
	holds := []string{frames}
	if numbers := t.Numbers(); len(numbers) > 1 {
		frames += ", " + strconv.FormatInt(numbers[0], 10) + " to " + strconv.FormatInt(numbers[len(numbers)-1], 10)
	}
	facts := []fact{
		{"Format", formatNames[s.Format]}, {"Title", header.Title}, {"Recipe", strings.Join(header.Recipe, " ")},
		{"Length", frames}, {"Outcome", t.Outcome()},
	}
	for _, total := range []struct {
		n             int64
		heading, noun string
	}{{totals.Objects, "Object records", "object record"}, {totals.Events + instants, "Events", "event"}, {totals.Spans - instants, "Spans", "span"}} {
		if total.n > 0 {
			facts, holds = append(facts, fact{total.heading, grouped(total.n)}), append(holds, counted(total.n, total.noun))
		}
	}
	if totals.Spans > 0 {
		facts = append(facts, fact{"Lanes", grouped(int64(len(t.Lanes())))})
	}
	for i := range facts {
		facts[i][1] = shortened(facts[i][1])
	}
	facts = slices.DeleteFunc(facts, func(f fact) bool { return f[1] == "" })
	return &sideSummary{s.Name, strings.Join(holds, ", "), t.Len(), totals.Spans > 0, facts, append([]string{}, s.Warnings...)}
}
