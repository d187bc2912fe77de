package art

import (
	"testing"

	"github.com/dandyscope/dandyscope/cerium/scene"
	"github.com/dandyscope/dandyscope/game/internal/rules"
)

func pictures(s *Sprite) (all []*scene.Texture) {
	for pose := range s.Poses {
		for frame := range s.Frames {
			all = append(all, s.Frame(frame, pose))
		}
	}
	return all
}

// Players dodge and aim by what they see, so a sprite must be about as large as
// the box that the rules give it. The viewer takes pure black for no object.
func TestEverySpriteFitsItsBoxAndHasNoPureBlack(t *testing.T) {
	for kind := rules.Ship; kind < rules.Kinds; kind++ {
		s := Of(kind)
		if (s == nil) != (kind.Class() == rules.ClassEffect) {
			t.Fatalf("%v: has a sprite: %v", kind, s != nil)
		}
		if s == nil {
			continue
		}
		for i, picture := range pictures(s) {
			texels, stride, _ := picture.Texels()
			w, h := picture.Size()
			left, top, right, bottom := w, h, 0, 0
			for at, c := range texels[:stride*h] {
				if c == 0xff000000 {
					t.Fatalf("%v, picture %d has pure black", kind, i)
				}
				if x, y := at%stride, at/stride; c != 0 && x < w {
					left, top, right, bottom = min(left, x), min(top, y), max(right, x+1), max(bottom, y+1)
				}
			}
			drawn, box := float32(max(right-left, bottom-top)), max(kind.Spec().W, kind.Spec().H)
			if drawn < 0.8*box || drawn > 1.5*box+4 {
				t.Errorf("%v, picture %d is %v across, and its box %v", kind, i, drawn, box)
			}
		}
	}
}

func TestSceneryThatRepeatsHasNoSeam(t *testing.T) {
	for name, s := range map[string]*Sprite{"sea": Sea, "nebula": Nebula, "sand": Sand} {
		texels, side, _ := s.Frame(0, 0).Texels()
		step := func(a, b, across int) (sum int) {
			for i := range side {
				sum += abs(int(texels[a+i*across]>>8&0xff) - int(texels[b+i*across]>>8&0xff))
			}
			return sum
		}
		for _, axis := range [][2]int{{1, side}, {side, 1}} {
			worst := 0
			for i := 1; i < side; i++ {
				worst = max(worst, step((i-1)*axis[0], i*axis[0], axis[1]))
			}
			if seam := step(0, (side-1)*axis[0], axis[1]); seam > worst*11/10 {
				t.Errorf("%s changes by %d across its edge, and by at most %d inside", name, seam, worst)
			}
		}
	}
}

func TestTheFontCanWriteEveryLabel(t *testing.T) {
	unknown := Plain.Glyph('?')
	if Plain.Glyph('~') != unknown || Plain.Glyph(200) != unknown || Plain.Glyph('a') != Plain.Glyph('A') {
		t.Error("a missing character should be a question mark, and a small letter a capital")
	}
	for _, widget := range rules.Widgets() {
		for _, char := range []byte(widget.Label) {
			if Plain.Glyph(char) == unknown {
				t.Errorf("the font lacks %q, in %q", char, widget.Label)
			}
		}
	}
}
