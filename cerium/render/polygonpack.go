package render

import (
	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/internal/polygon"
	"github.com/dandyscope/dandyscope/cerium/scene"
	"github.com/dandyscope/dandyscope/spe"
)

// packFaces is the faces in a polygon pack, whose polygons then fit one DMA.
const packFaces = 84

// A face is a scene.Face with what its pointers led to.
type face struct {
	world    scene.Transform
	corners  [4]scene.Vertex
	material polygon.Material
}

func (r *Renderer) spawnPolygonPacks(s *scene.Scene) {
	faces := s.Faces()
	r.faces.resize(r.manager, "faces", len(faces))
	r.polygons.resize(r.manager, "polygons", len(faces))
	r.tiles.beginFrame()
	for i := range faces {
		from, to := &faces[i], &r.faces.items[i]
		to.world, to.corners, to.material = s.World(from.Node), from.Corners, polygon.MaterialOf(&from.Paint)
		if from.Paint.Texture != nil {
			placed := r.tiles.place(r.manager, from.Paint.Texture)
			to.material.FirstTile, to.material.Holes = placed.first, placed.holes
		}
	}
	for from := 0; from < len(faces); from += packFaces {
		to := min(from+packFaces, len(faces))
		r.manager.Create(r.project).For("pack", from/packFaces).
			In(r.view.array.All()).In(r.faces.array.Slice(from, to)).Out(r.polygons.array.Slice(from, to)).Spawn()
	}
}

// projectFaces is the body of a PolygonPack task.
func projectFaces(c *cerium.Context) {
	view := cerium.Buffer[view](c, 0).At(0)
	faces := cerium.Buffer[face](c, 1).Read()
	polygons := cerium.Buffer[polygon.Polygon](c, 2).Write()
	for i := range faces {
		polygons[i].Project(&view.View, &faces[i].world, &faces[i].corners, faces[i].material)
	}
	c.Spend(faceCycles * spe.Cycles(len(faces)))
}
