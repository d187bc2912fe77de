package cerium

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dandyscope/dandyscope/spe"
)

// What "pct" and "slow-dma" mean when they say no more.
const (
	defaultDepth              = 3
	defaultSlowDMA spe.Cycles = 10 * spe.DMALatency
)

// ParseSchedule reads a schedule: terms parted by commas or spaces.
//
//	7, seed=7            Seed; "0" and "" are the plain order
//	pct=7, pct=7:5       Seed and Depth (3 unless given)
//	starve=2             Starve SPE2
//	slow-dma, slow-dma=N SlowDMA (2,900 cycles unless given)
//	frames=100:120       Frames
//	exact, exact=100:120 a Remedy, always or for some frames; also one-spe,
//	                     instant-dma, zero-store, write-all, one-at-a-time
//	                     and posts-in-order
//	order=TASK:TASK      an Order
//	place=TASK:N         a Perturbation; also delay, slow and priority
//	last=TASK            a Perturbation; also linger and expose
//	late-post=TASK:TASK  a Lag; late, lost and junk go on with :LANE:ADDRESS:SIZE
//
// A TASK is FRAME/KIND/OBJECT/ORDINAL, as in 109/Collision/enemy_2. The frame
// may be "any", an empty object or an ordinal of 0 may be left off the end, and
// names are escaped as in a URL's query.
func ParseSchedule(text string) (Schedule, error) {
	var s Schedule
	seen := map[string]bool{}
	for term := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		word, value, hasValue := strings.Cut(term, "=")
		if !hasValue && word[0] >= '0' && word[0] <= '9' {
			word, value, hasValue = "seed", term, true
		}
		err := s.parseTerm(word, value, hasValue)
		if word == "pct" {
			word = "seed"
		}
		if err == nil && seen[word] && slices.Contains([]string{"seed", "starve", "slow-dma", "frames"}, word) {
			err = fmt.Errorf("the schedule has a %s term already", word)
		}
		if err != nil {
			return Schedule{}, fmt.Errorf("schedule term %.80q: %w", term, err)
		}
		seen[word] = true
	}
	if err := s.check(); err != nil {
		return Schedule{}, fmt.Errorf("schedule: %w", err)
	}
	return s, nil
}

func (s *Schedule) parseTerm(word, value string, hasValue bool) (err error) {
	first, second, hasSecond := strings.Cut(value, ":")
	var n int64
	switch word {
	case "seed":
		s.Seed, err = parseSeed(value)
	case "pct":
		if s.Seed, err = parseSeed(first); err == nil && hasSecond {
			n, err = parseNumber(second, 1, maxDepth)
		} else {
			n = defaultDepth
		}
		s.Depth = int(n)
	case "starve":
		n, err = parseNumber(value, 0, spe.MaxSPEs-1)
		s.Starve = SPE(int(n))
	case "slow-dma":
		if n = int64(defaultSlowDMA); hasValue {
			n, err = parseNumber(value, 0, int64(maxCycles))
		}
		s.SlowDMA = spe.Cycles(n)
	case "frames":
		s.Frames, err = parseFrames(first, second)
	case "order":
		var o Order
		if o.Before, err = parseTask(first); err == nil {
			o.After, err = parseTask(second)
		}
		if err == nil && o.Before.Frame != o.After.Frame {
			return errors.New("the two tasks are in different frames")
		}
		s.Orders = append(s.Orders, o)
	case lagNames[Late], lagNames[Lost], lagNames[LatePost], lagNames[Junk]:
		var l Lag
		l, err = parseLag(word, value)
		s.Lags = append(s.Lags, l)
	default:
		cure := slices.Index(cureNames[:], word)
		if cure < 0 {
			return s.parsePerturbation(word, first, second, hasSecond)
		}
		r := Remedy{Cure: Cure(cure)}
		if hasValue {
			r.Frames, err = parseFrames(first, second)
		}
		s.Remedies = append(s.Remedies, r)
	}
	return err
}

func parseFrames(first, last string) (*FrameRange, error) {
	from, errFirst := strconv.ParseInt(first, 10, 64)
	to, errLast := strconv.ParseInt(last, 10, 64)
	if errFirst != nil || errLast != nil {
		return nil, errors.New("want a first and a last frame, as in 100:120")
	}
	return &FrameRange{from, to}, nil
}

func (s *Schedule) parsePerturbation(word, task, value string, hasValue bool) (err error) {
	effect := slices.Index(effectNames[:], word)
	if effect < 0 {
		return fmt.Errorf("want a seed, or one of pct, starve, slow-dma, frames, order, %s",
			strings.Join(slices.Concat(effectNames[:], cureNames[:], lagNames[:]), ", "))
	}
	p := Perturbation{Effect: Effect(effect)}
	if p.Task, err = parseTask(task); err != nil {
		return err
	}
	if limit := effectLimits[effect]; limit > 0 {
		p.Value, err = parseNumber(value, 0, limit)
	} else if hasValue {
		err = fmt.Errorf("%s takes a task and no number", word)
	}
	s.Perturbations = append(s.Perturbations, p)
	return err
}

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, errors.New("a seed is a whole number of at most 64 bits")
	}
	return seed, nil
}

func parseNumber(text string, least, most int64) (int64, error) {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("want a number from %d to %d", least, most)
	}
	return n, nil
}

var errTaskText = errors.New("want a task as FRAME/KIND/OBJECT/ORDINAL, such as 109/Collision/enemy_2")

func parseTask(text string) (TaskID, error) {
	parts := strings.SplitN(text, "/", 4)
	if len(parts) < 2 || parts[1] == "" {
		return TaskID{}, errTaskText
	}
	parts = append(parts, []string{"", "0"}[len(parts)-2:]...)
	frame, errFrame := strconv.ParseInt(parts[0], 10, 64)
	if parts[0] == "any" {
		frame, errFrame = AnyFrame, nil
	}
	kind, errKind := url.QueryUnescape(parts[1])
	object, errObject := url.QueryUnescape(parts[2])
	ordinal, errOrdinal := strconv.ParseUint(parts[3], 10, 31)
	if errors.Join(errFrame, errKind, errObject, errOrdinal) != nil {
		return TaskID{}, errTaskText
	}
	return TaskID{frame, kind, object, int(ordinal)}, nil
}

func (id TaskID) text() string {
	frame := "any"
	if id.Frame != AnyFrame {
		frame = strconv.FormatInt(id.Frame, 10)
	}
	text := frame + "/" + url.QueryEscape(id.Kind)
	if id.Object != "" || id.Ordinal != 0 {
		text += "/" + url.QueryEscape(id.Object)
	}
	if id.Ordinal != 0 {
		text += "/" + strconv.Itoa(id.Ordinal)
	}
	return text
}

// String returns the text that [ParseSchedule] reads. Commas part its terms and
// occur nowhere else, and it needs no quotes in a shell.
func (s Schedule) String() string {
	var terms []string
	add := func(when bool, format string, args ...any) {
		if when {
			terms = append(terms, fmt.Sprintf(format, args...))
		}
	}
	add(s.Seed != 0 && s.Depth == 0, "%d", s.Seed)
	add(s.Depth == defaultDepth, "pct=%d", s.Seed)
	add(s.Depth != defaultDepth && s.Depth != 0, "pct=%d:%d", s.Seed, s.Depth)
	add(s.Starve != AnySPE, "starve=%d", s.Starve-1)
	add(s.SlowDMA == defaultSlowDMA, "slow-dma")
	add(s.SlowDMA != defaultSlowDMA && s.SlowDMA != 0, "slow-dma=%d", s.SlowDMA)
	if s.Frames != nil {
		add(true, "frames=%d:%d", s.Frames.First, s.Frames.Last)
	}
	for _, r := range s.Remedies {
		add(r.Frames == nil, "%v", r.Cure)
		if r.Frames != nil {
			add(true, "%v=%d:%d", r.Cure, r.Frames.First, r.Frames.Last)
		}
	}
	for _, p := range s.Perturbations {
		flag := p.Effect >= Last
		add(flag, "%v=%s", p.Effect, p.Task.text())
		add(!flag, "%v=%s:%d", p.Effect, p.Task.text(), p.Value)
	}
	for _, o := range s.Orders {
		add(true, "order=%s:%s", o.Before.text(), o.After.text())
	}
	for _, l := range s.Lags {
		terms = append(terms, l.text())
	}
	if len(terms) == 0 {
		return "0"
	}
	return strings.Join(terms, ",")
}

// NthSchedule returns schedule n of a search that mixes the strategies: 0 is
// the plain order, and then random seeds alternate with priority searches, and
// every fourth seed has a starved SPE or slow DMA as well.
func NthSchedule(n, spes int) Schedule {
	s := Schedule{Seed: uint64(max(n, 0))}
	switch {
	case n <= 0:
	case n%2 == 0:
		s.Depth = [...]int{1, defaultDepth, 8}[n/2%3]
	case n%8 == 3:
		s.SlowDMA = defaultSlowDMA
	case n%8 == 7 && spes > 0:
		s.Starve = SPE(n / 8 % min(spes, spe.MaxSPEs))
	}
	return s
}
