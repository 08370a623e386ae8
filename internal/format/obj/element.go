package obj

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// maxCorners bounds the time that one face takes, which grows with the square of its corners.
const maxCorners = 4096

type groupKey struct {
	material string
	topology gfx.Topology
}

// A group is the faces, the lines or the points that share a material.
type group struct {
	groupKey
	materialAt place // the usemtl before its first element

	corners  []corner          // each becomes a vertex
	known    map[corner]uint32 // indices into corners
	indices  []uint32          // of whole primitives, into corners
	outlines []outline         // of its faces
}

// A corner is indices into the [vertexLists], from 1. Zero means none.
type corner struct {
	position, uv, normal int32
	smoothing            int32 // the smoothing group that gives it a normal, if it has none of its own
}

// group returns the group that takes elements of a topology now.
func (r *reader) group(topology gfx.Topology) *group {
	key := groupKey{material: r.material, topology: topology}
	g := r.byKey[key]
	if g == nil {
		g = &group{groupKey: key, materialAt: r.materialAt, known: map[corner]uint32{}}
		r.byKey[key] = g
		r.groups = append(r.groups, g)
	}
	return g
}

// addElement adds a face, a line or some points.
func (r *reader) addElement(topology gfx.Topology, s statement) error {
	words := strings.Fields(s.rest)
	switch {
	case len(words) < topology.Corners():
		return fmt.Errorf("it has %d corners, and needs %d", len(words), topology.Corners())
	case topology == gfx.Triangles && len(words) > maxCorners:
		return fmt.Errorf("it has %d corners, over the limit of %d; export triangles", len(words), maxCorners)
	}
	g := r.group(topology)
	indices := make([]uint32, len(words))
	for i, word := range words {
		c, err := r.parseCorner(word)
		if err != nil {
			return err
		}
		if topology == gfx.Triangles && (c.normal == 0 || r.normals[c.normal-1] == vec.Vec3{}) {
			c.smoothing = r.smoothing
		}
		indices[i] = g.index(c)
	}
	switch topology {
	case gfx.Triangles:
		r.addFace(g, indices)
	case gfx.Lines:
		for i := 1; i < len(indices); i++ {
			g.indices = append(g.indices, indices[i-1], indices[i])
		}
	case gfx.Points:
		g.indices = append(g.indices, indices...)
	}
	return nil
}

func (r *reader) addFace(g *group, indices []uint32) {
	points := make([]mgl64.Vec3, 0, 4) // enough for most faces, and then it stays on the stack
	for _, index := range indices {
		points = append(points, r.positions[g.corners[index].position-1])
	}
	g.outlines = append(g.outlines, outlineOf(points))
	for _, i := range r.clipper.triangulate(points) {
		g.indices = append(g.indices, indices[i])
	}
}

// parseCorner reads a word such as "7/2/5".
func (l *vertexLists) parseCorner(word string) (corner, error) {
	position, rest, _ := strings.Cut(word, "/")
	uv, normal, _ := strings.Cut(rest, "/")
	var c corner
	var err error
	c.position, err = parseIndex(position, len(l.positions), "v")
	if err == nil && uv != "" {
		c.uv, err = parseIndex(uv, len(l.uvs), "vt")
	}
	if err == nil && normal != "" {
		c.normal, err = parseIndex(normal, len(l.normals), "vn")
	}
	if err == nil && l.unplaced[c.position] != nil {
		err = fmt.Errorf("it uses the vertex at %w", l.unplaced[c.position])
	}
	return c, err
}

// parseIndex reads an index into a list of count statements.
func parseIndex(word string, count int, keyword string) (int32, error) {
	index, _ := strconv.Atoi(word) // What is no number gives 0, which is out of range.
	if index < 0 {
		index += count + 1 // It counts back from the newest.
	}
	if index < 1 || index > count {
		return 0, fmt.Errorf("the index %.20q is out of range, as %d %s come before it", word, count, keyword)
	}
	return int32(index), nil
}

// index returns that of a corner, and adds the corner if it is new to the group.
func (g *group) index(c corner) uint32 {
	index, ok := g.known[c]
	if !ok {
		index = uint32(len(g.corners))
		g.known[c] = index
		g.corners = append(g.corners, c)
	}
	return index
}
