package vec

// Vec2 is a point or a direction in two dimensions.
type Vec2 struct{ X, Y float32 }

// Add returns v + w.
func (v Vec2) Add(w Vec2) Vec2 { return Vec2{v.X + w.X, v.Y + w.Y} }

// Sub returns v - w.
func (v Vec2) Sub(w Vec2) Vec2 { return Vec2{v.X - w.X, v.Y - w.Y} }

// Scale returns v with every component multiplied by s.
func (v Vec2) Scale(s float32) Vec2 { return Vec2{float32(v.X * s), float32(v.Y * s)} }

// Mul returns the product of v and w, component by component.
func (v Vec2) Mul(w Vec2) Vec2 { return Vec2{float32(v.X * w.X), float32(v.Y * w.Y)} }

// Dot returns the dot product of v and w.
func (v Vec2) Dot(w Vec2) float32 { return float32(v.X*w.X) + float32(v.Y*w.Y) }

// Cross returns the Z component of v × w, which is positive if the shorter turn
// from v to w is anticlockwise.
func (v Vec2) Cross(w Vec2) float32 { return float32(v.X*w.Y) - float32(v.Y*w.X) }

// LengthSquared returns v.Dot(v), which is enough for comparing distances.
func (v Vec2) LengthSquared() float32 { return v.Dot(v) }

// Length returns the square root of [Vec2.LengthSquared]. It is accurate while
// that square fits a float32: for lengths from about 1e-19 to 1e19.
func (v Vec2) Length() float32 { return Sqrt(v.Dot(v)) }

// Normalize returns v with each component divided by [Vec2.Length], or the
// zero vector if that length is zero.
func (v Vec2) Normalize() Vec2 {
	length := v.Length()
	if length == 0 {
		return Vec2{}
	}
	return Vec2{v.X / length, v.Y / length}
}

// ClampLength returns v, shortened to the length limit if it is longer.
// The limit must not be negative.
func (v Vec2) ClampLength(limit float32) Vec2 {
	if length := v.Length(); length > limit {
		return v.Scale(limit / length)
	}
	return v
}

// Lerp returns v + (w-v)*t: v at t = 0 and, to within rounding, w at t = 1.
// If v equals w, so does the result, so a body at rest does not jitter.
func (v Vec2) Lerp(w Vec2, t float32) Vec2 { return v.Add(w.Sub(v).Scale(t)) }

// Vec2s is the column mirror of [Vec2]. Its slices have equal lengths.
type Vec2s struct{ X, Y []float32 }

// Len returns the number of rows.
func (s Vec2s) Len() int { return len(s.X) }

// At returns row i.
func (s Vec2s) At(i int) Vec2 { return Vec2{s.X[i], s.Y[i]} }

// Set stores v in row i.
func (s Vec2s) Set(i int, v Vec2) { s.X[i], s.Y[i] = v.X, v.Y }

// Slice returns the rows from lo up to but not including hi, sharing s's memory.
func (s Vec2s) Slice(lo, hi int) Vec2s { return Vec2s{s.X[lo:hi], s.Y[lo:hi]} }
