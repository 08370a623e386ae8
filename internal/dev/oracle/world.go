// Package oracle draws awkward worlds and searches from a seed, and answers them by comparing every
// pair. The tests of the neighbour index hold it against those answers.
package oracle

import (
	"fmt"
	"math"
	"slices"

	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

// A World is spheres in layers.
type World struct {
	Name    string
	Period  vec.Vec3
	Points  []vec.Vec3 // as an index is given them, which may be outside the period
	Wrapped []vec.Vec3 // their images within it
	Radii   []float32
	Layers  []uint8

	// Spacing is the exact distance from some point to one of its nearest, so as a radius it makes ties.
	Spacing float32

	shape shape
	side  float32
}

// Pick returns one of the choices.
func Pick[T any](r *vec.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// Draw returns a world of n points.
func Draw(seed, n int) *World {
	r := vec.NewRand(uint64(seed), 0, uint64(n), 0)
	w := &World{shape: shapes[seed%Shapes], side: vec.Floor(vec.Cbrt(float32(n))) + 1}
	length := func() float32 { return w.side * Pick[float32](&r, 1, 1, 0.37, 2.1, 1000) }
	switch r.IntN(4) {
	case 0:
		w.Period = vec.Vec3{X: length(), Y: length(), Z: length()}
	case 1:
		w.Period = vec.Vec3{X: length(), Y: length(), Z: length()}.Mul(lattice(&r, 1+r.IntN(6), 2))
	}
	for i := range n {
		w.Points = append(w.Points, w.shape.place(&r, i, w.side))
	}
	w.Name = fmt.Sprintf("%d %s of %d", seed, w.shape.name, n)
	w.finish(&r)
	return w
}

// Others returns worlds of the same period to search among.
func (w *World) Others(r *vec.Rand) []*World {
	other := func(name string, n int, s shape, scale float32, shift vec.Vec3) *World {
		o := &World{Name: name, Period: w.Period, shape: s, side: w.side}
		for i := range n {
			o.Points = append(o.Points, s.place(r, i, w.side).Scale(scale).Add(shift))
		}
		o.finish(r)
		return o
	}
	return []*World{
		other("overlapping", 300, w.shape, 1, vec.Vec3{}),
		other("another shape", 300, Pick(r, shapes[:]...), 1, vec.Vec3{}),
		other("far apart", 100, w.shape, 1, r.UnitVec3().Scale(300*w.side)),
		other("sparse", 1+r.IntN(20), w.shape, 1, vec.Vec3{}),
		other("dense", 900, shapes[0], 0.1, vec.Vec3{}),
		other("empty", 0, w.shape, 1, vec.Vec3{}),
	}
}

// finish works out everything else from the points.
func (w *World) finish(r *vec.Rand) {
	for _, p := range w.Points {
		w.Wrapped = append(w.Wrapped, w.Wrap(p))
	}
	w.Spacing = 1
	if len(w.Points) > 0 {
		hits := w.Find(Pick(r, w.Points...), spatial.Filter{Nearest: 2 + r.IntN(30)})
		if distance := vec.Sqrt(hits[len(hits)-1].Distance2); distance > 0 {
			w.Spacing = distance
		}
	}
	w.Spacing = min(w.Spacing, w.MostReach())
	mixed := r.IntN(2) == 0
	for _, p := range w.Wrapped {
		w.Radii = append(w.Radii, min(w.length(r)/2, w.MostReach()/2))
		layer := Pick[uint8](r, 0, 1, 2, 31)
		if !mixed && p.X > w.Wrapped[0].X {
			layer = 1 // whole subtrees then have one layer
		}
		w.Layers = append(w.Layers, layer)
	}
}

// length draws one that is mostly about the spacing, and at times 0 or orders of magnitude away.
func (w *World) length(r *vec.Rand) float32 {
	if r.IntN(60) == 0 {
		return w.Spacing * vec.Exp(r.Range(0, 7))
	}
	return w.Spacing * Pick(r, 0, 1, 1, 0.5, vec.Exp(r.Range(-7, 0)), r.Range(0, 1.5))
}

// MostReach returns the greatest radius that a search around all points may have.
func (w *World) MostReach() float32 {
	most := float32(1e18)
	for _, period := range [...]float32{w.Period.X, w.Period.Y, w.Period.Z} {
		if period > 0 {
			most = min(most, period/2)
		}
	}
	return most
}

// Columns returns the points as an index takes them.
func (w *World) Columns() vec.Vec3s {
	n := len(w.Points)
	columns := vec.Vec3s{X: make([]float32, n), Y: make([]float32, n), Z: make([]float32, n)}
	for i, p := range w.Points {
		columns.Set(i, p)
	}
	return columns
}

// Renumbered returns the world in which point i is what was point order[i].
func (w *World) Renumbered(order []int) *World {
	to := *w
	to.Points = permute(w.Points, order)
	to.Wrapped = permute(w.Wrapped, order)
	to.Radii = permute(w.Radii, order)
	to.Layers = permute(w.Layers, order)
	return &to
}

func permute[T any](values []T, order []int) []T {
	moved := slices.Clone(values)
	for i, from := range order {
		moved[i] = values[from]
	}
	return moved
}

// Place draws somewhere to ask about: on a point, beside one, where one might be, or far outside.
func (w *World) Place(r *vec.Rand) vec.Vec3 {
	p := w.shape.place(r, r.IntN(1000), w.side)
	if len(w.Points) > 0 && r.IntN(3) > 0 {
		p = Pick(r, w.Points...)
	}
	moved := p.Add(r.UnitVec3().Scale(w.Spacing * Pick[float32](r, 0, 0, 0.5, 1, 3, 1e4)))
	if finite := moved.Sub(moved) == (vec.Vec3{}); !finite {
		return p
	}
	return moved
}

// Filter draws one for a single query, which may have any radius.
func (w *World) Filter(r *vec.Rand) spatial.Filter {
	f := spatial.Filter{Radius: w.length(r)}
	if r.IntN(8) == 0 {
		f.Radius = Pick(r, -1, 3*w.MostReach(), float32(math.Inf(1)), float32(math.NaN()))
	}
	if r.IntN(2) == 0 {
		f.Ignore = someLayers(r)
	}
	switch r.IntN(3) {
	case 0:
		f.Touching = true
	case 1:
		f.Nearest = Pick(r, 1, 2, 10, 16, 17, 48, 49, 130, 1<<30)
		f.Radius = Pick(r, 0, f.Radius, 2*f.Radius)
	}
	return f
}

func someLayers(r *vec.Rand) spatial.Layers {
	const none = spatial.Layers(0)
	common := spatial.Layer(1)
	return Pick(r, common, common, ^spatial.Layer(31), spatial.Layer(0)|spatial.Layer(2), none, ^none)
}

// A Search is what every point of a world looks for.
type Search struct {
	spatial.Filter
	Radii   []float32        // by point, or nil
	Ignores []spatial.Layers // likewise
}

// Searches is how many kinds [World.Search] knows.
const Searches = 8

// Search draws a search of some kind among target, which may be w.
func (w *World) Search(r *vec.Rand, kind int, target *World) Search {
	var s Search
	most := w.MostReach()
	switch kind % 4 {
	case 1:
		s.Touching = true
		most /= 2
	case 2:
		s.Nearest = Pick(r, 1, 7, 16, 17, 48)
	case 3:
		s.Nearest = Pick(r, 49, 70)
	}
	scale := Pick(r, w, target)
	s.Radius = min(scale.Spacing, most)
	if kind%4 > 0 && r.IntN(2) == 0 {
		s.Radius = 0
	}
	if kind%Searches >= 4 {
		s.Radii = make([]float32, len(w.Points))
		for i := range s.Radii {
			s.Radii[i] = min(scale.length(r), most) * Pick[float32](r, 1, 1, 1, 1, 1, -1)
		}
	}
	if r.IntN(3) == 0 {
		s.Ignore = someLayers(r)
	}
	if r.IntN(3) == 0 {
		s.Ignores = make([]spatial.Layers, len(w.Points))
		for i, layer := range w.Layers {
			s.Ignores[i] = Pick(r, spatial.Layer(layer), spatial.Layer(layer), someLayers(r))
		}
	}
	return s
}

// RadiusOf returns the function of that name for an index's search.
func (s Search) RadiusOf() func(i int) float32 {
	if s.Radii == nil {
		return nil
	}
	return func(i int) float32 { return s.Radii[i] }
}

// IgnoreOf is like [Search.RadiusOf].
func (s Search) IgnoreOf() func(i int) spatial.Layers {
	if s.Ignores == nil {
		return nil
	}
	return func(i int) spatial.Layers { return s.Ignores[i] }
}

func (s Search) String() string {
	return fmt.Sprintf("%+v, own radii %t, own layers %t", s.Filter, s.Radii != nil, s.Ignores != nil)
}
