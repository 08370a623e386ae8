package tree

import (
	"fmt"
	"math"

	"github.com/skein/skein/internal/grid/pack"
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/kernel/grid"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// maxCrown is the most nodes that a walk starts from. Testing so few is quicker than a level more.
const maxCrown = 4

// Config describes a [Tree].
type Config struct {
	Owner  string   // the package in whose name mistakes panic
	Period vec.Vec3 // 0 on an open axis
	ByRef  bool     // a point's id is its pack.Ref, and not its slot
}

// Tree is an index over a copy of some points. Between builds, any number of goroutines can query it.
type Tree struct {
	*pack.Packer // the points and their groups

	config Config
	period [3]float32
	space  grid.Space

	nodes      []grid.Node // level by level, from the parents of groups up
	levels     []int       // the first node of each level, and then the total
	crown      []int32     // the nodes of the lowest level that has only a few
	crownLevel int
	boxes      []grid.Box          // by node
	least      [][grid.Lanes]int32 // by node: the least id below each child
	ids        []int32             // by slot; empty unless ByRef
	slots      []int32             // by id; likewise
	radii      attribute[float32]
	layers     attribute[uint32]
	views      [2][2]view // without and with radii, and then layers

	// The level being built.
	upper    *pack.Packer
	children []grid.Box
	centers  grid.Points
	parts    []grid.Points

	// The bodies of the parallel loops, bound once so that a build allocates nothing.
	number, findCenters, fillNodes func(w *jobs.Worker, lo, hi int)
}

// A view is the columns that a kind of query uses. The kernels pay only for those that they are given.
type view struct {
	nodes  grid.Nodes
	groups grid.Groups
	points grid.Tile
}

// New returns an empty tree. It panics if the period is not usable.
func New(config Config) *Tree {
	t := &Tree{config: config}
	t.upper = pack.New([3]float32{})
	t.number = t.numberRange
	t.findCenters = t.findCentersRange
	t.fillNodes = t.fillNodesRange
	t.radii.init(t, largest)
	t.layers.init(t, union)
	t.reset()
	return t
}

// SetPeriod changes the period, and empties the tree if that differs. It panics if the period is not usable.
func (t *Tree) SetPeriod(period vec.Vec3) {
	if period != t.config.Period {
		t.config.Period = period
		t.reset()
	}
}

func (t *Tree) reset() {
	t.period = [3]float32{t.config.Period.X, t.config.Period.Y, t.config.Period.Z}
	t.space = grid.Space{}
	for axis, period := range t.period {
		if usable := period >= 0 && period <= 1e18; !usable {
			t.fail("the period is %v; make each side from 0 to 1e18", t.config.Period)
		}
		t.space.Period[axis] = float32(math.Inf(1))
		if period > 0 {
			t.space.Period[axis] = period
			t.space.Periodic = 1
		}
	}
	t.Packer = pack.New(t.period)
	t.Build(nil, nil)
}

func (t *Tree) fail(format string, args ...any) {
	panic(t.config.Owner + ": " + fmt.Sprintf(format, args...))
}

// Build indexes the points of the parts, which have no radii or layers until those are set. If some
// point is not finite, it returns the first such and leaves the tree empty.
func (t *Tree) Build(w *jobs.Worker, parts []grid.Points) (bad pack.Ref, ok bool) {
	bad, ok = t.Pack(w, parts)
	if t.config.ByRef {
		t.ids = grow.Scratch(t.ids, t.Len()+grid.Lanes)
		t.slots = grow.Scratch(t.slots, t.Len())
		w.For(t.Len(), t.number)
	}

	// The count of nodes wavers with the shape, so the room is for ones that are far from full.
	room := 8 + t.Len()/100
	t.nodes = grow.Reserve(t.nodes[:0], room)
	t.least = grow.Reserve(t.least[:0], room)
	t.boxes = grow.Reserve(t.boxes[:0], room)
	t.levels = append(grow.Reserve(t.levels[:0], 16), 0)
	t.crown = grow.Reserve(t.crown[:0], maxCrown)
	for t.children = t.Boxes; len(t.children) > 0; {
		first := t.addLevel(w)
		t.children = t.boxes[first:]
		if len(t.crown) == 0 && len(t.children) <= maxCrown {
			t.crownLevel = t.top()
			for node := first; node < len(t.nodes); node++ {
				t.crown = append(t.crown, int32(node))
			}
		}
		if len(t.children) == 1 {
			break
		}
	}
	t.radii.set = false
	t.layers.set = false
	t.makeViews()
	return bad, ok
}

func (t *Tree) numberRange(_ *jobs.Worker, lo, hi int) {
	for i, ref := range t.Refs[lo:hi] {
		t.ids[lo+i] = int32(ref)
		t.slots[ref] = int32(lo + i)
	}
}

// addLevel packs the children into nodes, and returns the first of those.
func (t *Tree) addLevel(w *jobs.Worker) (first int) {
	pack.Fit(&t.centers, len(t.children))
	w.For(len(t.children), t.findCenters)
	t.parts = pack.Split(t.parts[:0], &t.centers, 0, len(t.children))
	t.upper.Pack(w, t.parts)

	first = len(t.nodes)
	end := first + len(t.upper.Boxes)
	t.nodes = grow.Reserve(t.nodes, end)[:end]
	t.least = grow.Reserve(t.least, end)[:end]
	t.boxes = grow.Reserve(t.boxes, end)[:end]
	t.levels = append(t.levels, end)
	w.For(end-first, t.fillNodes)
	return first
}

func (t *Tree) findCentersRange(_ *jobs.Worker, lo, hi int) {
	boxes := t.children[lo:hi]
	xs, ys, zs := t.centers[0][lo:][:len(boxes)], t.centers[1][lo:][:len(boxes)], t.centers[2][lo:][:len(boxes)]
	for i := range boxes {
		box := &boxes[i]
		xs[i], ys[i], zs[i] = middle(box, 0), middle(box, 1), middle(box, 2)
	}
}

// middle halves the ends first, as their sum could overflow.
func middle(box *grid.Box, axis int) float32 {
	return float32(box.Lo[axis]/2) + float32(box.Hi[axis]/2)
}

func (t *Tree) fillNodesRange(_ *jobs.Worker, lo, hi int) {
	level := t.top()
	var firstChild int32 // groups are numbered from 0, and nodes from their level's first
	if level > 0 {
		firstChild = int32(t.levels[level-1])
	}
	nodes, least := t.nodes[t.levels[level]:], t.least[t.levels[level]:]
	for i := lo; i < hi; i++ {
		node := &nodes[i]
		node.Children = noChildren
		for lane, ref := range t.upper.Refs[t.upper.Starts[i]:t.upper.Starts[i+1]] {
			child := firstChild + int32(ref)
			node.Set(lane%grid.Lanes, child, &t.children[ref])
			if level == 0 && !t.config.ByRef {
				least[i][lane] = int32(t.Starts[child])
			} else {
				least[i][lane] = t.leastBelow(level, child)
			}
		}
	}
	// In a loop of its own, the vector loads find the stores above long finished.
	for i := lo; i < hi; i++ {
		node, n := &nodes[i], int(t.upper.Starts[i+1]-t.upper.Starts[i])
		var lows, highs grid.Box
		grid.Bounds(&lows, &grid.Points{node.Lo[0][:], node.Lo[1][:], node.Lo[2][:]}, 0, n)
		grid.Bounds(&highs, &grid.Points{node.Hi[0][:], node.Hi[1][:], node.Hi[2][:]}, 0, n)
		t.boxes[t.levels[level]+i] = grid.Box{Lo: lows.Lo, Hi: highs.Hi}
	}
}

// noChildren fills a node's lanes at first. The boxes in those that stay unused are any finite ones.
var noChildren = [grid.Lanes]int32{-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1}

// leastBelow returns the least id below a child of a node in some level, unless that is a slot.
func (t *Tree) leastBelow(level int, child int32) int32 {
	if level > 0 {
		return smallest(t.least[child][:width(&t.nodes[child])])
	}
	return smallest(t.ids[t.Starts[child]:t.Starts[child+1]])
}

func smallest(ids []int32) int32 {
	least := ids[0]
	for _, id := range ids {
		least = min(least, id)
	}
	return least
}

// width returns how many children a node has. They take the first lanes.
func width(node *grid.Node) int {
	n := grid.Lanes
	for node.Children[n-1] < 0 {
		n--
	}
	return n
}

// root returns the only node of the top level. The tree must not be empty.
func (t *Tree) root() int32 { return int32(len(t.nodes) - 1) }

// top returns the level of the root, or -1 if the tree is empty.
func (t *Tree) top() int { return len(t.levels) - 2 }

// Groups returns the number of groups.
func (t *Tree) Groups() int { return len(t.Boxes) }

// Group returns the first slot of a group, and its length.
func (t *Tree) Group(group int) (first, n int) {
	return int(t.Starts[group]), int(t.Starts[group+1] - t.Starts[group])
}

// ID returns the id of the point in a slot.
func (t *Tree) ID(slot int) int {
	if t.config.ByRef {
		return int(t.ids[slot])
	}
	return slot
}

// Slot returns the slot of the point with an id.
func (t *Tree) Slot(id int) int {
	if t.config.ByRef {
		return int(t.slots[id])
	}
	return id
}

func (t *Tree) makeViews() {
	for radii := range t.views {
		for layers := range t.views[radii] {
			v := view{
				nodes:  grid.Nodes{Nodes: t.nodes},
				groups: grid.Groups{Boxes: t.Boxes},
				points: grid.Tile{Points: t.Points, IDs: t.ids},
			}
			if radii == 1 {
				v.nodes.Radii, v.groups.Radii, v.points.Radii = t.radii.nodes, t.radii.groups, t.radii.points
			}
			if layers == 1 {
				v.nodes.Layers, v.groups.Layers, v.points.Layers = t.layers.nodes, t.layers.groups, t.layers.points
			}
			t.views[radii][layers] = v
		}
	}
}

// view returns the columns for a query, and panics if they have not been set since the build.
func (t *Tree) view(radii, layers bool) *view {
	if radii && !t.radii.set {
		t.fail("this search needs the points' radii; set them at each build")
	}
	if layers && !t.layers.set {
		t.fail("this search ignores layers, and the points have none; call SetLayers after each build")
	}
	return &t.views[grid.One(radii)][grid.One(layers)]
}
