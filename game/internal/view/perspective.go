package view

import (
	"github.com/dandyscope/dandyscope/cerium/scene"
	"github.com/dandyscope/dandyscope/game/internal/art"
	"github.com/dandyscope/dandyscope/game/internal/rules"
)

// The two backdrops here are solid scenery behind the plane of play, which is
// at Z = 0 and so is not distorted.

// eyeDistance gives a field of view of about 77 degrees.
const eyeDistance = 200

func (v *View) lookAt(y int) {
	v.scene.Camera.X, v.scene.Camera.Y, v.scene.Camera.Distance = rules.Width/2, float32(y), eyeDistance
}

func vertex(x, y, z, u, w int) scene.Vertex {
	return scene.Vertex{X: float32(x), Y: float32(y), Z: float32(z), U: float32(u), V: float32(w)}
}

const (
	horizon  = 44
	altitude = 230 // of the eye; more than the field below the horizon, so all sand is behind the play
	sandFar  = 4600
	// sandSpeed is the units of ground that pass in a frame.
	sandSpeed = 3
)

// hazeAt returns how much the air hides the desert at a distance.
func hazeAt(z int) int { return ramp(z*256/(z+1500), 50, 196, 255) }

func (v *View) desert(parent scene.Node, frame int) {
	v.lookAt(horizon)
	v.scene.Background = art.Haze
	const skyScale = 32
	sky := scene.Scale(skyScale, skyScale, 1).Then(scene.Translate(rules.Width/2, horizon, eyeDistance*(skyScale-1)))
	v.put(v.scene.Add(parent, sky), textured(art.Sky, 0, 0), 0, -22)

	land := v.scene.Add(parent, scene.Translate(rules.Width/2+ratio(sine(frame, 700, 90*subpixels), subpixels), horizon+altitude, 0))
	// The sand is strips of equal haze, far ones first, at two units to a texel.
	shift := wrap(frame*sandSpeed, 2*repeat)
	for far := sandFar; far > 8; {
		near := (far+eyeDistance)*7/8 - eyeDistance
		if hazeAt(far) == 0 {
			near = 8
		}
		half := (far + eyeDistance + 200) &^ 1
		corner := func(x, z int) scene.Vertex {
			return scene.Vertex{X: float32(x), Z: float32(z), U: float32(x / 2), V: ratio(-z-shift, 2)}
		}
		v.scene.Quad(land, washed(textured(art.Sand, 0, 0), art.Haze, hazeAt((near+far)/2)),
			corner(-half, far), corner(half, far), corner(half, near), corner(-half, near))
		far = near
	}
	const pitch = 420
	for row := (frame*sandSpeed + sandFar - 300) / pitch; row*pitch > frame*sandSpeed-pitch/2; row-- {
		h, z := art.Hash(row, 6), row*pitch-frame*sandSpeed
		side := wrap(row, 2)*2 - 1
		if row%3 == 0 {
			v.pyramid(land, side*(560+h%900), z, 200+h%90, 190+h%70)
		}
		v.obelisk(land, -side*(400+h%60), z)
	}
}

// pyramid stands one on the sand. Its base is sunk, and the Z buffer buries it.
func (v *View) pyramid(land scene.Node, x, z, half, height int) {
	n := v.scene.Add(land, scene.RotateY(0.125).Then(scene.Translate(float32(x), 12, float32(z))))
	for quarter := range 4 {
		face := v.scene.Add(n, scene.RotateY(ratio(quarter, 4)))
		v.scene.Triangle(face, v.stone(quarter == 3 || quarter == 2, z),
			vertex(-half, 0, -half, 0, 0), vertex(half, 0, -half, half/2, 0), vertex(0, -height, 0, half/4, -height/3))
	}
}

func (v *View) obelisk(land scene.Node, x, z int) {
	const foot, top, height = 15, 10, 140
	n := v.scene.Add(land, scene.Translate(float32(x), 0, float32(z)))
	v.scene.Quad(n, flat(art.RGB(0x3a1c40), 130+hazeAt(z)/2),
		vertex(-foot, -1, 0, 0, 0), vertex(foot, -1, 0, 0, 0), vertex(-50, -1, -150, 0, 0), vertex(-66, -1, -150, 0, 0))
	// Only the front and the side towards the middle can be seen.
	for i, turn := range [2]int{clamp(x, -1, 1), 0} {
		face, paint := v.scene.Add(n, scene.RotateY(ratio(turn, 4))), v.stone(i == 0, z)
		v.scene.Quad(face, paint, vertex(-foot, 0, -foot, 0, 0), vertex(foot, 0, -foot, 12, 0),
			vertex(top, -height, -top, 10, -48), vertex(-top, -height, -top, 2, -48))
		v.scene.Triangle(face, paint, vertex(-top, -height, -top, 0, 0), vertex(top, -height, -top, 2, 0), vertex(0, -height-22, 0, 1, 1))
	}
}

// stone returns masonry in the sun or in shadow, through the haze at z.
func (v *View) stone(sunlit bool, z int) scene.Paint {
	paint, haze := textured(art.Masonry, 0, 0), hazeAt(z)
	if sunlit {
		return washed(paint, art.Haze, haze)
	}
	shade := art.RGB(0x4a2448)
	towards := func(from, to uint8) uint8 { return byteOf(int(from) + (int(to)-int(from))*haze/255) }
	shade.R, shade.G, shade.B = towards(shade.R, art.Haze.R), towards(shade.G, art.Haze.G), towards(shade.B, art.Haze.B)
	return washed(paint, shade, 165+haze*90/255)
}

// boardDepth puts the circuit board where it is seen at half size.
const boardDepth = eyeDistance

// circuit is seen from straight above, with chips standing on the board.
func (v *View) circuit(parent scene.Node, frame int) {
	v.lookAt(rules.Height / 2)
	// Doubling makes the board's own coordinates those of the field.
	board := v.scene.Add(parent, scene.Scale(2, 2, 1).Then(scene.Translate(-rules.Width/2, -rules.Height/2, boardDepth)))
	v.ground(board, textured(art.Board, 0, 0), frame*12)
	for i := range 14 {
		h := art.Hash(i, 7)
		y := wrap(h+frame*(2+h%3)*(i&1*2-1), 2*rules.Height) - rules.Height/2
		x := art.Hash(i, 8)%(rules.Width/8)*8 - margin
		v.fill(board, light(art.Cyan, 170), x, y-10, 1, 20)
		v.fill(board, light(art.Cyan, 90), x, y-3, 1, 6)
	}
	v.rows(board, frame*12, 62, 40, func(row int, at scene.Node) {
		h := art.Hash(row, 9)
		v.chip(at, 34+wrap(row, 2)*(rules.Width-68)+h%36-18, 14+h%5*7, h%3)
	})
}

func (v *View) chip(row scene.Node, x, height, part int) {
	const w, h = 18, 24
	n := v.at(row, x, 0)
	v.fill(n, flat(art.Ink, 120), 2-w, 2-h, 2*w+4, 2*h+4)
	corners := [5][2]int{{-w, -h}, {w, -h}, {w, h}, {-w, h}, {-w, -h}}
	for i, a := range corners[:4] {
		b, length := corners[i+1], 48+i&1*16
		v.scene.Quad(n, washed(textured(art.Pins, 0, 0), art.Ink, 40+i&1*50), vertex(a[0], a[1], -height, 0, 0),
			vertex(b[0], b[1], -height, length, 0), vertex(b[0], b[1], 0, length, 16), vertex(a[0], a[1], 0, 0, 16))
	}
	lid := v.scene.Add(n, scene.Translate(0, 0, float32(-height)))
	v.scene.Rect(lid, washed(textured(art.Package, 0, part), art.RGB(0x07262c), 70), rect(-w, -h, 2*w, 2*h), rect(0, 0, 2*w, 2*h))
}
