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
	"github.com/skein/skein/internal/format/utf"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

const maxCorners = 1024

type reader struct {
	importer.Source
	model     importer.Model
	places    []gfx.Vertex // with their positions and colours
	normals   []vec.Vec3
	uvs       []vec.Vec2
	colored   bool
	materials map[string]int
	images    map[string]int
	libraries map[string]bool
	material  string
	groups    []*group
	byKey     map[groupKey]*group
}

type groupKey struct {
	material string
	topology gfx.Topology
}

type group struct {
	groupKey
	gfx.Mesh
	known map[[3]int]uint32
}

// statements yields each line's number and words.
func statements(data []byte) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		var words []string
		number := 0
		for line := range bytes.Lines(utf.DecodeLegacy(data)) {
			text, _, _ := strings.Cut(string(line), "#")
			text, continued := strings.CutSuffix(strings.TrimSpace(text), `\`)
			if number, words = number+1, append(words, strings.Fields(text)...); !continued && len(words) > 0 {
				if !yield(number, words) {
					return
				}
				words = nil
			}
		}
	}
}

// numbers parses from least to most words.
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
	r := &reader{Source: source, materials: map[string]int{}, images: map[string]int{}, libraries: map[string]bool{}, byKey: map[groupKey]*group{}}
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

func (r *reader) statement(keyword string, args []string) (err error) {
	var x []float32
	switch keyword {
	case "v":
		if x, err = numbers(args, 3, 7); err == nil {
			v := gfx.Vertex{Position: vec.Vec3{X: x[0], Y: x[1], Z: x[2]}, Color: gfx.White}
			if len(args) >= 6 {
				v.Color, r.colored = importer.FromSRGB(x[3], x[4], x[5], 1), true
			}
			r.places = append(r.places, v)
		}
	case "vn":
		if x, err = numbers(args, 3, 3); err == nil {
			r.normals = append(r.normals, vec.Vec3{X: x[0], Y: x[1], Z: x[2]})
		}
	case "vt":
		if x, err = numbers(args, 1, 3); err == nil {
			r.uvs = append(r.uvs, vec.Vec2{X: x[0], Y: 1 - x[1]})
		}
	case "f", "l", "p":
		err = r.element(gfx.Topology(strings.Index("flp", keyword)), args)
	case "usemtl":
		r.material = strings.Join(args, " ")
	case "mtllib":
		err = r.library(args)
	case "curv", "surf":
		r.Warn("curves and surfaces are left out; export them as polygons")
	}
	return err
}

func (r *reader) element(topology gfx.Topology, args []string) error {
	if len(args) < topology.Corners() || topology == gfx.Triangles && len(args) > maxCorners {
		return fmt.Errorf("it has %d corners, and needs from %d to %d", len(args), topology.Corners(), maxCorners)
	}
	key := groupKey{r.material, topology}
	if r.byKey[key] == nil {
		r.byKey[key] = &group{groupKey: key, Mesh: gfx.Mesh{Topology: topology}, known: map[[3]int]uint32{}}
		r.groups = append(r.groups, r.byKey[key])
	}
	g, corners := r.byKey[key], make([]uint32, len(args))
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

func (r *reader) corner(g *group, text string) (uint32, error) {
	var key [3]int // of a position, texture coordinates and a normal, from 1
	for i, word := range strings.SplitN(text, "/", 3) {
		count := [3]int{len(r.places), len(r.uvs), len(r.normals)}[i]
		if key[i], _ = strconv.Atoi(word); key[i] < 0 {
			key[i] += count + 1
		}
		if (word != "" || i == 0) && (key[i] < 1 || key[i] > count) {
			return 0, fmt.Errorf("the index %.20q is out of range, as %d %s come before it", word, count, [3]string{"v", "vt", "vn"}[i])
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
	g.known[key], g.Vertices = uint32(len(g.Vertices)), append(g.Vertices, v)
	return g.known[key], nil
}

func (r *reader) finish(name string) {
	slices.SortStableFunc(r.groups, func(a, b *group) int { return cmp.Compare(a.topology, b.topology) })
	whole, node := &gfx.Mesh{Topology: r.groups[0].topology, Colored: r.colored}, importer.Node{Name: name, Parent: importer.None, Pose: transform.At(vec.Vec3{})}
	r.model.Meshes = []*gfx.Mesh{whole}
	for _, g := range r.groups {
		if g.Colored = r.colored; g.topology == gfx.Triangles && slices.ContainsFunc(g.Vertices, func(v gfx.Vertex) bool { return v.Normal == vec.Vec3{} }) {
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
			part.Mesh, r.model.Meshes = len(r.model.Meshes), append(r.model.Meshes, new(g.Mesh))
		}
		node.Parts = append(node.Parts, part)
	}
	r.model.Nodes = []importer.Node{node}
	r.model.Counts = importer.Counts{Nodes: 1, Meshes: 1, Primitives: len(r.groups), Materials: len(r.model.Materials), Images: len(r.model.Images)}
}
