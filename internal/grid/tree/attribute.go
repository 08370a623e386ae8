package tree

import (
	"math"

	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/jobs"
)

// An attribute is a value for each point, and for each child of a node one that sums up all below it.
type attribute[T float32 | uint32] struct {
	tree   *Tree
	merge  func(values []T) T
	set    bool // since the last build
	points []T  // by slot
	groups []T
	nodes  [][grid.Lanes]T
	all    T // of the whole tree

	// The update under way.
	valueOf func(id int) T
	level   int

	fillGroups, fillNodes func(w *jobs.Worker, lo, hi int)
}

func (a *attribute[T]) init(t *Tree, merge func(values []T) T) {
	a.tree = t
	a.merge = merge
	a.fillGroups = a.fillGroupsRange
	a.fillNodes = a.fillNodesRange
}

func (a *attribute[T]) update(w *jobs.Worker, valueOf func(id int) T) {
	t := a.tree
	a.points = grow.Scratch(a.points, t.Len()+grid.Lanes)
	a.groups = grow.Reserve(a.groups[:0], cap(t.Boxes))[:t.Groups()]
	a.nodes = grow.Reserve(a.nodes[:0], cap(t.nodes))[:len(t.nodes)]
	a.valueOf = valueOf
	w.For(t.Groups(), a.fillGroups)
	a.valueOf = nil
	for a.level = 0; a.level <= t.top(); a.level++ {
		w.For(t.levels[a.level+1]-t.levels[a.level], a.fillNodes)
	}
	a.all = 0
	if t.Len() > 0 {
		a.all = a.merge(a.nodes[t.root()][:])
	}
	a.set = true
	t.makeViews()
}

func (a *attribute[T]) fillGroupsRange(_ *jobs.Worker, lo, hi int) {
	for group := lo; group < hi; group++ {
		first, n := a.tree.Group(group)
		values := a.points[first:][:n]
		for i := range values {
			values[i] = a.valueOf(a.tree.ID(first + i))
		}
		a.groups[group] = a.merge(values)
	}
}

func (a *attribute[T]) fillNodesRange(_ *jobs.Worker, lo, hi int) {
	first := a.tree.levels[a.level]
	for node := first + lo; node < first+hi; node++ {
		for lane, child := range &a.tree.nodes[node].Children {
			switch {
			case child < 0:
				a.nodes[node][lane] = 0
			case a.level == 0:
				a.nodes[node][lane] = a.groups[child]
			default:
				a.nodes[node][lane] = a.merge(a.nodes[child][:])
			}
		}
	}
}

// largest returns the greatest radius, or 0. It skips NaN, which touches nothing.
func largest(radii []float32) float32 {
	var most int32 // positive floats order as their bits do, and integers need no branch
	for _, r := range radii {
		if bits := int32(math.Float32bits(r)); bits <= infinityBits {
			most = max(most, bits)
		}
	}
	return math.Float32frombits(uint32(most))
}

const infinityBits = 0x7f800000

func union(layers []uint32) (all uint32) {
	for _, l := range layers {
		all |= l
	}
	return all
}

// SetRadii makes the points spheres. It calls radiusOf in parallel, once for each.
func (t *Tree) SetRadii(w *jobs.Worker, radiusOf func(id int) float32) { t.radii.update(w, radiusOf) }

// SetLayers gives each point a set of layers. It calls layersOf in parallel, once for each.
func (t *Tree) SetLayers(w *jobs.Worker, layersOf func(id int) uint32) { t.layers.update(w, layersOf) }

// LayerBit returns the set of one layer, and panics if there is no such layer.
func (t *Tree) LayerBit(id int, layer uint8) uint32 {
	if layer >= 32 {
		t.fail("number %d is in layer %d; use the layers 0 to 31", id, layer)
	}
	return 1 << layer
}
