package oracle

import (
	"cmp"
	"math"
	"slices"

	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

// Wrap returns a point's image within the period.
func (w *World) Wrap(p vec.Vec3) vec.Vec3 {
	wrap := func(x, period float32) float32 {
		if period == 0 {
			return x
		}
		return vec.Wrap(x, period)
	}
	return vec.Vec3{X: wrap(p.X, w.Period.X), Y: wrap(p.Y, w.Period.Y), Z: wrap(p.Z, w.Period.Z)}
}

// shortest returns the difference along one axis, across the seam if that is shorter once both are rounded.
func shortest(from, to, period float32) float32 {
	direct := to - from
	if period == 0 {
		return direct
	}
	across := float32(float64(to) - float64(period) - float64(from))
	if direct < 0 {
		across = float32(float64(period) - float64(from) + float64(to))
	}
	if vec.Abs(across) < vec.Abs(direct) {
		return across
	}
	return direct
}

// Find returns what a single query finds: the nearest in their order, and others by index.
func (w *World) Find(center vec.Vec3, f spatial.Filter) []spatial.Hit {
	return w.find(center, f, f.Nearest > 0 && f.Radius == 0, -1)
}

// Neighbours returns what point i finds among target, in the order of [World.Find].
func (w *World) Neighbours(i int, s Search, target *World) []spatial.Hit {
	f, self := s.Filter, -1
	if target == w {
		self = i
	}
	if s.Radii != nil {
		f.Radius = s.Radii[i]
	}
	if s.Ignores != nil {
		f.Ignore |= s.Ignores[i]
	}
	return target.find(w.Points[i], f, f.Nearest > 0 && f.Radius == 0 && s.Radii == nil, self)
}

func (w *World) find(center vec.Vec3, f spatial.Filter, unlimited bool, self int) (hits []spatial.Hit) {
	if usable := f.Radius >= 0; !usable {
		return nil
	}
	center = w.Wrap(center)
	for i, p := range w.Wrapped {
		if i == self || f.Ignore != 0 && f.Ignore&spatial.Layer(w.Layers[i]) != 0 {
			continue
		}
		offset := vec.Vec3{
			X: shortest(center.X, p.X, w.Period.X),
			Y: shortest(center.Y, p.Y, w.Period.Y),
			Z: shortest(center.Z, p.Z, w.Period.Z),
		}
		reach := f.Radius
		if f.Touching {
			reach += w.Radii[i]
		}
		if distance2 := offset.LengthSquared(); unlimited || distance2 < reach*reach {
			hits = append(hits, spatial.Hit{Index: i, Offset: offset, Distance2: distance2})
		}
	}
	if f.Nearest > 0 {
		return nearest(hits, f.Nearest)
	}
	return hits
}

// nearest returns the first k by distance and then by index. It sorts only those that can still be among them.
func nearest(hits []spatial.Hit, k int) []spatial.Hit {
	byDistance := func(a, b spatial.Hit) int {
		return cmp.Or(cmp.Compare(a.Distance2, b.Distance2), cmp.Compare(a.Index, b.Index))
	}
	if len(hits)/4 > k {
		bound := nearest(slices.Clone(hits[:len(hits)/4]), k)[k-1]
		hits = slices.DeleteFunc(hits, func(h spatial.Hit) bool { return byDistance(h, bound) > 0 })
	}
	slices.SortFunc(hits, byDistance)
	return hits[:min(k, len(hits))]
}

// InBox returns the points that have an image in a box.
func (w *World) InBox(lo, hi vec.Vec3) (indices []int) {
	for i, p := range w.Wrapped {
		if between(p.X, lo.X, hi.X, w.Period.X) && between(p.Y, lo.Y, hi.Y, w.Period.Y) &&
			between(p.Z, lo.Z, hi.Z, w.Period.Z) {
			indices = append(indices, i)
		}
	}
	return indices
}

func between(x, lo, hi, period float32) bool {
	if period == 0 {
		return x >= lo && x <= hi
	}
	if float64(hi)-float64(lo) >= float64(period) {
		return true
	}
	for turn := range 3 {
		shift := float64((math.Floor(float64(lo)/float64(period)) + float64(turn-1)) * float64(period))
		if float64(x) >= float64(lo)-shift && float64(x) <= float64(hi)-shift {
			return true
		}
	}
	return false
}

// Hits returns a point's neighbours as a single query would give them.
func Hits(near *spatial.Neighbours) []spatial.Hit {
	hits := make([]spatial.Hit, len(near.Index))
	for k, j := range near.Index {
		hits[k] = spatial.Hit{Index: int(j), Offset: near.OffsetAt(k), Distance2: near.Distance2[k]}
	}
	return hits
}
