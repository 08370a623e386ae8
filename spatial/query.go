package spatial

import (
	"github.com/skein/skein/internal/grid/tree"
	"github.com/skein/skein/vec"
)

// Hit is a point that a query found.
type Hit struct {
	Index     int
	Offset    vec.Vec3 // from the centre of the query to the point
	Distance2 float32  // the offset's squared length
}

// Layers is a set of the layers 0 to 31.
type Layers uint32

// Layer returns the set of one layer. ^Layer(n) is all the others.
func Layer(n uint8) Layers { return 1 << (n % 32) }

// Filter says which points a search finds.
type Filter struct {
	// Radius finds the points that are nearer than this. In a search for the nearest it is
	// optional, and 0 sets no limit.
	Radius float32

	// Nearest, if it is not 0, finds only so many points, nearest first. Of two at one
	// distance, the lower index comes first.
	Nearest int

	// Ignore leaves out the points in these layers, which must have been set since the build.
	// Those cost next to nothing where they lie together.
	Ignore Layers

	// Touching adds each point's own radius to Radius, which finds the spheres that overlap
	// a ball. It does not go with Nearest.
	Touching bool
}

func (f Filter) internal() tree.Filter {
	return tree.Filter{Radius: f.Radius, Nearest: f.Nearest, Ignore: uint32(f.Ignore), Touching: f.Touching}
}

// Find appends to hits the points that pass a filter, as seen from center. [Grid.Within] and [Grid.Nearest] are short
// for its most common filters.
func (g *Grid) Find(hits []Hit, center vec.Vec3, filter Filter) []Hit {
	g.tree.Find(center, filter.internal(), func(index int, offset vec.Vec3) bool {
		hits = append(hits, Hit{Index: index, Offset: offset, Distance2: offset.LengthSquared()})
		return true
	})
	return hits
}

// Closest returns the one point nearest to center that passes a filter, if there is any. It is [Grid.Find] with Nearest
// set to 1, and needs no slice.
func (g *Grid) Closest(center vec.Vec3, filter Filter) (Hit, bool) {
	var hit [1]Hit
	filter.Nearest = 1
	found := len(g.Find(hit[:0], center, filter))
	return hit[0], found > 0
}

// Within appends to hits the points that are nearer to center than radius.
func (g *Grid) Within(hits []Hit, center vec.Vec3, radius float32) []Hit {
	return g.Find(hits, center, Filter{Radius: radius})
}

// Nearest appends to hits the k points nearest to center, or all if there are fewer,
// nearest first. Of two at one distance, the lower index comes first.
func (g *Grid) Nearest(hits []Hit, center vec.Vec3, k int) []Hit {
	if k <= 0 {
		return hits
	}
	return g.Find(hits, center, Filter{Nearest: k})
}

// InBox appends to indices the points in the box from lo to hi, its faces included.
// On a periodic axis the box may reach across the seam, as from -1 to 1.
func (g *Grid) InBox(indices []int, lo, hi vec.Vec3) []int {
	g.tree.InBox(lo, hi, func(index int) { indices = append(indices, index) })
	return indices
}
