package vec

// Vec3 is a point or a direction in three dimensions.
type Vec3 struct{ X, Y, Z float32 }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v with every component multiplied by s.
func (v Vec3) Scale(s float32) Vec3 {
	return Vec3{float32(v.X * s), float32(v.Y * s), float32(v.Z * s)}
}

// Mul returns the product of v and w, component by component.
func (v Vec3) Mul(w Vec3) Vec3 {
	return Vec3{float32(v.X * w.X), float32(v.Y * w.Y), float32(v.Z * w.Z)}
}

// Dot returns the dot product of v and w, summed in the order X, Y, Z.
func (v Vec3) Dot(w Vec3) float32 {
	return (float32(v.X*w.X) + float32(v.Y*w.Y)) + float32(v.Z*w.Z)
}

// Cross returns the right-handed cross product v × w.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		float32(v.Y*w.Z) - float32(v.Z*w.Y),
		float32(v.Z*w.X) - float32(v.X*w.Z),
		float32(v.X*w.Y) - float32(v.Y*w.X),
	}
}

// LengthSquared returns v.Dot(v), which is enough for comparing distances.
func (v Vec3) LengthSquared() float32 { return v.Dot(v) }

// Length returns the square root of [Vec3.LengthSquared]. It is accurate while
// that square fits a float32: for lengths from about 1e-19 to 1e19.
func (v Vec3) Length() float32 { return Sqrt(v.Dot(v)) }

// Normalize returns v with each component divided by [Vec3.Length], or the
// zero vector if that length is zero.
func (v Vec3) Normalize() Vec3 {
	length := v.Length()
	if length == 0 {
		return Vec3{}
	}
	return Vec3{v.X / length, v.Y / length, v.Z / length}
}

// ClampLength returns v, shortened to the length limit if it is longer.
// The limit must not be negative.
func (v Vec3) ClampLength(limit float32) Vec3 {
	if length := v.Length(); length > limit {
		return v.Scale(limit / length)
	}
	return v
}

// Lerp returns v + (w-v)*t: v at t = 0 and, to within rounding, w at t = 1.
// If v equals w, so does the result, so a body at rest does not jitter.
func (v Vec3) Lerp(w Vec3, t float32) Vec3 { return v.Add(w.Sub(v).Scale(t)) }

// Vec3s is the column mirror of [Vec3]. Its slices have equal lengths.
type Vec3s struct{ X, Y, Z []float32 }

// Len returns the number of rows.
func (s Vec3s) Len() int { return len(s.X) }

// At returns row i.
func (s Vec3s) At(i int) Vec3 { return Vec3{s.X[i], s.Y[i], s.Z[i]} }

// Set stores v in row i.
func (s Vec3s) Set(i int, v Vec3) { s.X[i], s.Y[i], s.Z[i] = v.X, v.Y, v.Z }

// Slice returns the rows from lo up to but not including hi, sharing s's memory.
func (s Vec3s) Slice(lo, hi int) Vec3s { return Vec3s{s.X[lo:hi], s.Y[lo:hi], s.Z[lo:hi]} }
