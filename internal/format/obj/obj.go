// Package obj reads Wavefront OBJ, with the materials of its MTL files.
//
// The first mesh of the model is the whole file. If that uses several materials, there is
// also a mesh for each. A face can have 1,024 corners.
package obj

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/internal/format/text"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

const maxCorners = 1024

type reader struct {
	importer.Source
	model importer.Model

	// What the statements v, vn and vt have listed so far.
	places  []gfx.Vertex // with their positions and colours
	normals []vec.Vec3
	uvs     []vec.Vec2
	colored bool // some position has had a colour

	materials map[string]int  // indices into the model's, plus 1, by name
	images    map[string]int  // indices into the model's, by path
	libraries map[string]bool // the MTL files that have been read
	material  string          // the one in use

	groups []*group // in the order of their first elements
	byKey  map[groupKey]*group
}

type groupKey struct {
	material string
	topology gfx.Topology
}

// A group is the faces, the lines or the points that share a material.
type group struct {
	groupKey
	gfx.Mesh
	known map[[3]int]uint32 // the vertex of each corner that has been seen
}

// statements yields each statement's words, with the number of its last line. A backslash continues a line.
func statements(data []byte) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		var words []string
		number := 0
		for line := range bytes.Lines(text.DecodeLegacy(data)) {
			number++
			code, _, _ := strings.Cut(string(line), "#")
			code, continued := strings.CutSuffix(strings.TrimSpace(code), `\`)
			words = append(words, strings.Fields(code)...)
			if continued || len(words) == 0 {
				continue
			}
			if !yield(number, words) {
				return
			}
			words = nil
		}
	}
}

// numbers parses from least to most words, and pads the result with zeros to the length most.
func numbers(words []string, least, most int) ([]float32, error) {
	if len(words) < least || len(words) > most {
		return nil, fmt.Errorf("it has %d numbers, and needs %d", len(words), least)
	}
	values := make([]float32, most)
	for i, word := range words {
		x, err := strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 32)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return nil, fmt.Errorf("%.40q is not a finite number", word)
		}
		values[i] = float32(x)
	}
	return values, nil
}

// Read reads a file. Its errors begin with name.
func Read(name string, data []byte, source importer.Source) (*importer.Model, error) {
	r := &reader{
		Source:    source,
		materials: map[string]int{},
		images:    map[string]int{},
		libraries: map[string]bool{},
		byKey:     map[groupKey]*group{},
	}
	for line, words := range statements(data) {
		if err := r.statement(words[0], words[1:]); err != nil {
			return nil, fmt.Errorf("%s:%d: %.20s: %w", name, line, words[0], err)
		}
	}
	if len(r.groups) == 0 {
		return nil, errors.New(name + ": it has no faces, lines or points, so it is no Wavefront OBJ model")
	}
	r.finish(strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)))
	return &r.model, nil
}

func (r *reader) statement(keyword string, args []string) error {
	switch keyword {
	case "v":
		x, err := numbers(args, 3, 7)
		if err != nil {
			return err
		}
		v := gfx.Vertex{Position: vec.Vec3{X: x[0], Y: x[1], Z: x[2]}, Color: gfx.White}
		if len(args) >= 6 {
			v.Color = importer.FromSRGB(x[3], x[4], x[5], 1)
			r.colored = true
		}
		r.places = append(r.places, v)
	case "vn":
		x, err := numbers(args, 3, 3)
		if err != nil {
			return err
		}
		r.normals = append(r.normals, vec.Vec3{X: x[0], Y: x[1], Z: x[2]})
	case "vt":
		x, err := numbers(args, 1, 3)
		if err != nil {
			return err
		}
		r.uvs = append(r.uvs, vec.Vec2{X: x[0], Y: 1 - x[1]})
	case "f":
		return r.element(gfx.Triangles, args)
	case "l":
		return r.element(gfx.Lines, args)
	case "p":
		return r.element(gfx.Points, args)
	case "usemtl":
		r.material = strings.Join(args, " ")
	case "mtllib":
		return r.library(args)
	case "curv", "surf":
		r.Warn("curves and surfaces are left out; export them as polygons")
	}
	return nil
}

// element adds a face, a line or some points.
func (r *reader) element(topology gfx.Topology, args []string) error {
	if len(args) < topology.Corners() || topology == gfx.Triangles && len(args) > maxCorners {
		return fmt.Errorf("it has %d corners, and needs from %d to %d", len(args), topology.Corners(), maxCorners)
	}
	key := groupKey{material: r.material, topology: topology}
	if r.byKey[key] == nil {
		r.byKey[key] = &group{groupKey: key, Mesh: gfx.Mesh{Topology: topology}, known: map[[3]int]uint32{}}
		r.groups = append(r.groups, r.byKey[key])
	}
	g := r.byKey[key]
	corners := make([]uint32, len(args))
	for i, arg := range args {
		var err error
		if corners[i], err = r.corner(g, arg); err != nil {
			return err
		}
	}
	switch topology {
	case gfx.Triangles:
		triangulate(&g.Mesh, corners)
	case gfx.Lines:
		for i := 1; i < len(corners); i++ {
			g.Indices = append(g.Indices, corners[i-1], corners[i])
		}
	case gfx.Points:
		g.Indices = append(g.Indices, corners...)
	}
	return nil
}

// corner returns the vertex of a corner such as "7/2/5", and adds it to the group if it is new there.
func (r *reader) corner(g *group, indices string) (uint32, error) {
	var key [3]int // of a position, texture coordinates and a normal, from 1
	for i, word := range strings.SplitN(indices, "/", 3) {
		count := [3]int{len(r.places), len(r.uvs), len(r.normals)}[i]
		key[i], _ = strconv.Atoi(word) // What is no number gives 0, which is out of range.
		if key[i] < 0 {
			key[i] += count + 1 // It counts back from the newest.
		}
		if (word != "" || i == 0) && (key[i] < 1 || key[i] > count) {
			keyword := [3]string{"v", "vt", "vn"}[i]
			return 0, fmt.Errorf("the index %.20q is out of range, as %d %s come before it", word, count, keyword)
		}
	}
	if index, ok := g.known[key]; ok {
		return index, nil
	}
	v := r.places[key[0]-1]
	if key[1] > 0 {
		v.UV = r.uvs[key[1]-1]
	}
	if key[2] > 0 {
		v.Normal = r.normals[key[2]-1]
	}
	index := uint32(len(g.Vertices))
	g.known[key] = index
	g.Vertices = append(g.Vertices, v)
	return index, nil
}

// finish makes one node of all the groups. A mesh has one topology, so the whole mesh takes only the faces if there
// are any, or else the lines.
func (r *reader) finish(name string) {
	slices.SortStableFunc(r.groups, func(a, b *group) int { return cmp.Compare(a.topology, b.topology) })
	whole := &gfx.Mesh{Topology: r.groups[0].topology, Colored: r.colored}
	lacksNormal := func(v gfx.Vertex) bool { return v.Normal == vec.Vec3{} }
	node := importer.Node{Name: name, Parent: importer.None, Pose: transform.At(vec.Vec3{})}
	r.model.Meshes = []*gfx.Mesh{whole}
	for _, g := range r.groups {
		g.Colored = r.colored
		if g.topology == gfx.Triangles && slices.ContainsFunc(g.Vertices, lacksNormal) {
			importer.Facet(&g.Mesh)
		}
		if g.topology == whole.Topology {
			for _, index := range g.Indices {
				whole.Indices = append(whole.Indices, uint32(len(whole.Vertices))+index)
			}
			whole.Vertices = append(whole.Vertices, g.Vertices...)
		}
		part := importer.Part{Material: r.materials[g.material] - 1}
		if len(r.groups) > 1 {
			part.Mesh = len(r.model.Meshes)
			r.model.Meshes = append(r.model.Meshes, new(g.Mesh))
		}
		node.Parts = append(node.Parts, part)
	}
	r.model.Nodes = []importer.Node{node}
	r.model.Counts = importer.Counts{
		Nodes:      1,
		Meshes:     1,
		Primitives: len(r.groups),
		Materials:  len(r.model.Materials),
		Images:     len(r.model.Images),
	}
}
