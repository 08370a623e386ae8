package cells

import "github.com/skein/skein/vec"

// Near yields the slot of each point that is nearer to center than radius, with the offset to it.
func (g *Grid) Near(center vec.Vec3, radius float32, yield func(slot int, offset vec.Vec3) bool) {
	from := g.Wrap(center)
	region := Around(from, Reach(radius))
	for slot := range g.Slots(&region) {
		if d := g.Between(from, slot); d.LengthSquared() < radius*radius && !yield(slot, d) {
			return
		}
	}
}

// Wrap returns a point's image within the periods.
func (g *Grid) Wrap(p vec.Vec3) [3]float32 {
	wrapped := [3]float32{p.X, p.Y, p.Z}
	for axis, x := range wrapped {
		if period := g.period[axis]; period > 0 {
			wrapped[axis] = vec.Wrap(x, period)
		}
	}
	return wrapped
}

// Around returns a cube.
func Around(center [3]float32, reach float64) (r Region) {
	for axis, x := range center {
		r.Lo[axis], r.Hi[axis] = float64(x)-reach, float64(x)+reach
	}
	return r
}

// Between returns the shortest offset from a wrapped point to that of a slot.
func (g *Grid) Between(from [3]float32, slot int) vec.Vec3 {
	return vec.Vec3{X: offset(from[0], g.Points[0][slot], g.period[0]), Y: offset(from[1], g.Points[1][slot], g.period[1]), Z: offset(from[2], g.Points[2][slot], g.period[2])}
}

// offset subtracts the period from the high side, which is exact.
func offset(from, to, period float32) float32 {
	direct, across := to-from, (to-period)-from
	if direct < 0 {
		across = to - (from - period)
	}
	if across*across < direct*direct {
		return across
	}
	return direct
}
