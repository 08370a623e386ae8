package nearby

import (
	"iter"

	"github.com/skein/skein/internal/grid/tree"
	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

func internalFilter(f spatial.Filter) tree.Filter {
	return tree.Filter{Radius: f.Radius, Nearest: f.Nearest, Ignore: uint32(f.Ignore), Touching: f.Touching}
}

// Near yields the number of each entity that was nearer to a point than radius, with the offset
// to it. It suits a few scattered questions, where [Index.Each] suits one for every entity.
// Any number of jobs can use it at once.
func (x *Index) Near(center vec.Vec3, radius float32) iter.Seq2[int, vec.Vec3] {
	return x.Find(center, spatial.Filter{Radius: radius})
}

// Find yields the number of each entity that passes a filter, as seen from center, with the offset to it. [Index.Near]
// is short for a filter with only a radius. Any number of jobs can use it at once.
func (x *Index) Find(center vec.Vec3, filter spatial.Filter) iter.Seq2[int, vec.Vec3] {
	return func(yield func(int, vec.Vec3) bool) { x.tree.Find(center, internalFilter(filter), yield) }
}

// Closest returns the one entity nearest to a point that passes a filter, if there is any. The hit's Index is its
// number. An entity that asks from its own position finds itself, unless it ignores its own layer. Any number of jobs
// can use it at once.
func (x *Index) Closest(center vec.Vec3, filter spatial.Filter) (spatial.Hit, bool) {
	filter.Nearest = 1
	for i, offset := range x.Find(center, filter) {
		return spatial.Hit{Index: i, Offset: offset, Distance2: offset.LengthSquared()}, true
	}
	return spatial.Hit{}, false
}

// Along yields the number of each entity that a ball might touch on its way between two points: all
// that it does, and some that it passes closely. The exact test is the caller's. The entities must
// have radii, from [Index.SetRadii]. It does not cross the seams of a periodic world.
func (x *Index) Along(from, to vec.Vec3, radius float32) iter.Seq[int] {
	return func(yield func(int) bool) { x.tree.Along(from, to, radius, yield) }
}
