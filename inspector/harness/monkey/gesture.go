package monkey

import "math"

// A Point is a position in the screen's own units, from its top left corner.
type Point struct{ X, Y float64 }

// A Gesture is one finger's press, straight drag and release. A finger that
// reaches the edge of the screen slides along it.
type Gesture struct {
	From, To Point
	Seconds  float64 // a gesture lasts at least one frame
}

// Tap returns the shortest gesture at a point.
func Tap(at Point) Gesture { return Gesture{From: at, To: at} }

// A Turn is an idle pointer's chance to start a gesture.
type Turn struct {
	Frame, Pointer int
	Width, Height  float64
	Rand           *Rand
}

// A Policy chooses a pointer's next gesture, or returns false to leave it idle
// for this frame. One that takes all its chance from the turn's Rand and keeps
// no state can be replayed, and survives the copying of a [Monkey].
type Policy func(Turn) (Gesture, bool)

// Random is the default policy. A gesture starts at a uniform point and goes in
// a uniform direction. Its duration is log-normal with a median of 0.1 s and a
// sigma of 0.5, and its length with a median of 1% of the screen's longer side
// and a sigma of 2: most are taps, some long presses, some long drags.
func Random(t Turn) (Gesture, bool) {
	from := Point{float64(t.Rand.Float() * t.Width), float64(t.Rand.Float() * t.Height)}
	way := t.Rand.Direction()
	length := LogNormal{Median: max(t.Width, t.Height) / 100, Sigma: 2}.Draw(t.Rand)
	return Gesture{
		From:    from,
		To:      Point{from.X + float64(way.X*length), from.Y + float64(way.Y*length)},
		Seconds: LogNormal{Median: 0.1, Sigma: 0.5}.Draw(t.Rand),
	}, true
}

// Idle is the policy that starts nothing, for a monkey that only follows its script.
func Idle(Turn) (Gesture, bool) { return Gesture{}, false }

// A Cue is one step of a script: a gesture, or buttons held, from a given frame.
type Cue struct {
	Frame   int
	Pointer int     // which pointer makes the gesture; it drops what it was doing
	Gesture Gesture // with Buttons, only its Seconds count
	Buttons uint32  // if not zero, these are held in place of a gesture
}

// A stroke is a gesture under way. The zero stroke is over.
type stroke struct {
	Gesture
	done, frames int
}

// advance returns the pixel under the finger in the stroke's next frame.
func (s *stroke) advance(width, height int) (x, y int) {
	share := 0.0
	if s.frames > 1 {
		share = float64(s.done) / float64(s.frames-1)
	}
	s.done++
	return between(s.From.X, s.To.X, share, width), between(s.From.Y, s.To.Y, share, height)
}

func between(from, to, share float64, size int) int {
	at := from + float64((to-from)*share)
	if math.IsNaN(at) {
		return 0
	}
	return int(max(0, min(at, float64(size-1))))
}
