// Package scene is Cerium's scene graph: a tree of transforms with textured
// polygons hung on it, and a camera. It draws nothing itself. Package raster
// draws a scene in plain loops and package render draws it with tasks; the two
// give the same pixels, on every platform.
//
// X grows to the right, Y downwards and Z away from the viewer. Of two polygons
// at one depth the one added later is in front, so a flat game can leave Z at
// zero and add things from back to front.
package scene

import "image/color"

// MaxWidth and MaxHeight bound the frame that a scene is drawn into. They are
// the largest picture that a PlayStation 3 puts out.
const (
	MaxWidth  = 1920
	MaxHeight = 1080
)

// A Camera says which part of the scene is seen. The rectangle from (0, 0) to
// (Width, Height) at Z = 0 is scaled to fit the frame, keeping its shape, and
// centred between black bars.
type Camera struct {
	Width, Height float32
	// The eye is Distance in front of the point (X, Y, 0), which is therefore
	// the vanishing point. With a Distance of zero there is no perspective, and
	// Z, within ±100,000, only decides what hides what.
	X, Y, Distance float32
}

// A Node is a place in one scene's tree. It is valid until the scene is reset.
type Node int32

// Root is the node that every scene starts with. It has no transform.
const Root Node = 0

// A Vertex is a corner of a polygon, with the texture position (U, V) in texels.
type Vertex struct{ X, Y, Z, U, V float32 }

// A Rect is an upright rectangle given by its top left corner and its size.
type Rect struct{ X, Y, W, H float32 }

// Paint says how a polygon is filled. The alpha of Color is not used.
type Paint struct {
	// Texture is sampled at the nearest texel, and its transparent texels draw
	// nothing. Without one the polygon is filled with Color.
	Texture *Texture
	Color   color.RGBA
	// Wash moves each texel towards Color: 0 leaves it and 255 replaces it.
	Wash uint8
	// Fade makes the polygon translucent: 0 is solid and 255 invisible.
	Fade uint8
	// Glow adds the polygon's light to what is behind it.
	//
	// A polygon that fades or glows is hidden by nearer ones but hides nothing,
	// so add it after whatever should show through.
	Glow bool
}

// A Face is a flat convex polygon of four corners in its node's coordinates.
// A triangle repeats its last corner. Both sides are drawn, and the first three
// corners fix how the texture lies.
type Face struct {
	Node    Node
	Corners [4]Vertex
	Paint   Paint
}

// A Scene is a tree of nodes and their faces. The zero value is an empty scene
// that needs only a Camera. Once it has grown, building it again after Reset
// allocates nothing.
type Scene struct {
	Camera Camera
	// Background fills the camera's view wherever no polygon does.
	Background color.RGBA

	nodes []node // nodes[i] is Node(i+1); a parent always precedes its children
	faces []Face
	fresh int // nodes[:fresh] have a current world transform
}

type node struct {
	parent       Node
	local, world Transform
}

// Reset removes every node and face, and keeps the camera and the background.
func (s *Scene) Reset() {
	s.nodes, s.faces, s.fresh = s.nodes[:0], s.faces[:0], 0
}

// Add makes a child of parent, whose coordinates t takes to its parent's.
func (s *Scene) Add(parent Node, t Transform) Node {
	s.check(parent)
	s.nodes = append(s.nodes, node{parent: parent, local: t})
	return Node(len(s.nodes))
}

// Move replaces the transform of a node other than Root, and so moves
// everything below it.
func (s *Scene) Move(n Node, t Transform) {
	s.check(n)
	if n == Root {
		panic("scene: Root cannot move")
	}
	s.nodes[n-1].local = t
	s.fresh = min(s.fresh, int(n-1))
}

// World returns the transform from n's coordinates to Root's.
func (s *Scene) World(n Node) Transform {
	s.check(n)
	if n == Root {
		return Identity()
	}
	for ; s.fresh < int(n); s.fresh++ {
		next := &s.nodes[s.fresh]
		next.world = next.local
		if next.parent != Root {
			next.world = next.local.Then(s.nodes[next.parent-1].world)
		}
	}
	return s.nodes[n-1].world
}

func (s *Scene) check(n Node) {
	if n < 0 || int(n) > len(s.nodes) {
		panic("scene: the node is from another scene, or from before Reset")
	}
}

// Quad hangs a flat convex polygon on n, with its corners in order round it.
func (s *Scene) Quad(n Node, p Paint, a, b, c, d Vertex) {
	s.check(n)
	s.faces = append(s.faces, Face{n, [4]Vertex{a, b, c, d}, p})
}

// Triangle hangs a triangle on n.
func (s *Scene) Triangle(n Node, p Paint, a, b, c Vertex) {
	s.Quad(n, p, a, b, c, c)
}

// Rect hangs the rectangle at on n, showing the part src of p's texture.
func (s *Scene) Rect(n Node, p Paint, at, src Rect) {
	x, y, u, v := at.X+at.W, at.Y+at.H, src.X+src.W, src.Y+src.H
	s.Quad(n, p,
		Vertex{at.X, at.Y, 0, src.X, src.Y}, Vertex{x, at.Y, 0, u, src.Y},
		Vertex{x, y, 0, u, v}, Vertex{at.X, y, 0, src.X, v})
}

// Sprite hangs the whole of p's texture on n, centred and one unit to a texel.
// Without a texture it is a unit square.
func (s *Scene) Sprite(n Node, p Paint) {
	w, h := float32(1), float32(1)
	if p.Texture != nil {
		w, h = float32(p.Texture.width), float32(p.Texture.height)
	}
	s.Rect(n, p, Rect{float32(-w / 2), float32(-h / 2), w, h}, Rect{0, 0, w, h})
}

// Faces returns the faces in the order they were added. The slice is the
// scene's own, and is valid until the scene next changes.
func (s *Scene) Faces() []Face { return s.faces }
