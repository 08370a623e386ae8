package field

import "github.com/skein/skein/vec"

// View is the values of a [Field]. Beyond a lattice that is not periodic, it has those of the nearest cells.
type View struct {
	Lattice
	Values []float32 // by [Lattice.Index]
}

func (v *View) mustBeWhole() {
	if len(v.Values) != v.Len() {
		panic("field: a view is used outside the system that declared it, or holds values saved for another lattice")
	}
}

// At returns the value of the cell that a point is in.
func (v *View) At(p vec.Vec3) float32 {
	v.mustBeWhole()
	c, _ := v.Locate(p)
	return v.Values[v.Index(c)]
}

// Sample interpolates linearly between the centres of the cells round a point. Their values must be finite.
func (v *View) Sample(p vec.Vec3) float32 {
	value, _ := v.interpolate(p)
	return value
}

// Gradient returns the slope of [View.Sample], for each unit of length. It points uphill.
func (v *View) Gradient(p vec.Vec3) vec.Vec3 {
	_, perCell := v.interpolate(p)
	return perCell.Scale(1 / v.side())
}

// A bracket is the two cells whose centres a point lies between, on one axis.
type bracket struct {
	low, high int32   // times the axis's stride
	share     float32 // how far the point is from the first to the second
}

func (v *View) bracket(offset float32, count, stride int32) bracket {
	if count == 1 {
		return bracket{}
	}
	inCells := offset/v.side() - 0.5
	low := vec.Floor(inCells)
	high := low + 1
	share := inCells - low
	if v.Periodic {
		low = wrap(low, count)
		high = wrap(high, count)
	}
	return bracket{low: clamp(low, count) * stride, high: clamp(high, count) * stride, share: share}
}

// interpolate works along X, then Y and then Z, and reads no cell twice for a flat Y or Z.
func (v *View) interpolate(p vec.Vec3) (value float32, perCell vec.Vec3) {
	v.mustBeWhole()
	n := v.counts()
	x := v.bracket(p.X-v.Origin.X, n.X, 1)
	y := v.bracket(p.Y-v.Origin.Y, n.Y, n.X)
	z := v.bracket(p.Z-v.Origin.Z, n.Z, n.X*n.Y)
	value, perCell = v.inPlane(x, y, z.low)
	if n.Z == 1 {
		return value, perCell
	}
	far, farPerCell := v.inPlane(x, y, z.high)
	perCell = perCell.Lerp(farPerCell, z.share)
	perCell.Z = far - value
	return value + float32(perCell.Z*z.share), perCell
}

func (v *View) inPlane(x, y bracket, first int32) (value float32, perCell vec.Vec3) {
	value, perCell.X = v.inRow(x, first+y.low)
	if v.Cells.Y <= 1 {
		return value, perCell
	}
	far, farPerCell := v.inRow(x, first+y.high)
	perCell.X += float32((farPerCell - perCell.X) * y.share)
	perCell.Y = far - value
	return value + float32(perCell.Y*y.share), perCell
}

func (v *View) inRow(x bracket, first int32) (value, perCell float32) {
	low := v.Values[first+x.low]
	perCell = v.Values[first+x.high] - low
	return low + float32(perCell*x.share), perCell
}
