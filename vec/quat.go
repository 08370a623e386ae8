package vec

// Quat is a rotation, as a quaternion of length 1. The zero value is not one: start
// from [IdentityQuat].
type Quat struct{ X, Y, Z, W float32 }

// IdentityQuat returns the rotation that changes nothing.
func IdentityQuat() Quat { return Quat{W: 1} }

// AxisAngle returns the rotation by angle about axis, anticlockwise as seen from its
// tip. The axis can have any length; a zero one gives the identity.
func AxisAngle(axis Vec3, angle float32) Quat {
	if axis = axis.Normalize(); axis == (Vec3{}) {
		return IdentityQuat()
	}
	sin, cos := SinCos(angle / 2)
	v := axis.Scale(sin)
	return Quat{v.X, v.Y, v.Z, cos}
}

// LookAlong returns the rotation that turns -Z to forward, with +Y as near to up as
// it can be. If the two are parallel it picks some up, and if forward is zero it
// gives the identity.
func LookAlong(forward, up Vec3) Quat {
	z := forward.Normalize().Scale(-1)
	if z.LengthSquared() == 0 {
		return IdentityQuat()
	}
	x := up.Normalize().Cross(z)
	if x.LengthSquared() < 1e-8 {
		x = perpendicular(z)
	}
	y := z.Cross(x).Normalize()
	return fromBasis(y.Cross(z), y, z)
}

func perpendicular(unit Vec3) Vec3 {
	if Abs(unit.X) < 0.5 {
		return Vec3{X: 1}.Sub(unit.Scale(unit.X)).Normalize()
	}
	return Vec3{Y: 1}.Cross(unit).Normalize()
}

// fromBasis returns the rotation that takes the axes to x, y and z. Each case is a
// multiple of it, and the one chosen is the largest and so the most accurate.
func fromBasis(x, y, z Vec3) Quat {
	var q Quat
	switch {
	case x.X+y.Y+z.Z > 0:
		q = Quat{y.Z - z.Y, z.X - x.Z, x.Y - y.X, 1 + x.X + y.Y + z.Z}
	case x.X >= y.Y && x.X >= z.Z:
		q = Quat{1 + x.X - y.Y - z.Z, x.Y + y.X, z.X + x.Z, y.Z - z.Y}
	case y.Y >= z.Z:
		q = Quat{x.Y + y.X, 1 - x.X + y.Y - z.Z, y.Z + z.Y, z.X - x.Z}
	default:
		q = Quat{z.X + x.Z, y.Z + z.Y, 1 - x.X - y.Y + z.Z, x.Y - y.X}
	}
	return q.Normalize()
}

func (q Quat) vector() Vec3 { return Vec3{q.X, q.Y, q.Z} }

// Mul returns the rotation that applies r and then q.
func (q Quat) Mul(r Quat) Quat {
	a, b := q.vector(), r.vector()
	v := b.Scale(q.W).Add(a.Scale(r.W)).Add(a.Cross(b))
	return Quat{v.X, v.Y, v.Z, float32(q.W*r.W) - a.Dot(b)}
}

// Inverse returns the rotation that undoes q.
func (q Quat) Inverse() Quat { return Quat{-q.X, -q.Y, -q.Z, q.W} }

// Rotate returns v turned by q.
func (q Quat) Rotate(v Vec3) Vec3 {
	t := q.vector().Cross(v)
	t = t.Add(t)
	return v.Add(t.Scale(q.W)).Add(q.vector().Cross(t))
}

// Dot returns the dot product, whose magnitude is the cosine of half the angle
// between the two rotations.
func (q Quat) Dot(r Quat) float32 { return q.vector().Dot(r.vector()) + float32(q.W*r.W) }

// Normalize returns q at length 1, which long chains of products drift from.
// A zero q gives the identity.
func (q Quat) Normalize() Quat {
	length := Sqrt(q.Dot(q))
	if length == 0 {
		return IdentityQuat()
	}
	return Quat{q.X / length, q.Y / length, q.Z / length, q.W / length}
}

// Nlerp blends from q at t = 0 to r at t = 1, the short way round. Its speed is
// uneven over large angles, where [Quat.Slerp] is better.
func (q Quat) Nlerp(r Quat, t float32) Quat { return q.blend(1-t, r, t) }

// Slerp is like [Quat.Nlerp], but turns at a constant speed.
func (q Quat) Slerp(r Quat, t float32) Quat {
	cos := Abs(q.Dot(r))
	if cos > 0.9999 {
		return q.Nlerp(r, t)
	}
	angle := Acos(cos)
	return q.blend(Sin((1-t)*angle), r, Sin(t*angle))
}

func (q Quat) blend(a float32, r Quat, b float32) Quat {
	if q.Dot(r) < 0 {
		b = -b
	}
	v := q.vector().Scale(a).Add(r.vector().Scale(b))
	sum := Quat{v.X, v.Y, v.Z, float32(q.W*a) + float32(r.W*b)}
	length := Sqrt(sum.Dot(sum))
	if length == 0 {
		return IdentityQuat()
	}
	k := 1 / length // one division, where Normalize has four
	return Quat{float32(sum.X * k), float32(sum.Y * k), float32(sum.Z * k), float32(sum.W * k)}
}

// Quats is the column mirror of [Quat]. Its slices have equal lengths.
type Quats struct{ X, Y, Z, W []float32 }

// Len returns the number of rows.
func (s Quats) Len() int { return len(s.X) }

// At returns row i.
func (s Quats) At(i int) Quat { return Quat{s.X[i], s.Y[i], s.Z[i], s.W[i]} }

// Set stores q in row i.
func (s Quats) Set(i int, q Quat) { s.X[i], s.Y[i], s.Z[i], s.W[i] = q.X, q.Y, q.Z, q.W }

// Slice returns the rows from lo up to but not including hi, sharing s's memory.
func (s Quats) Slice(lo, hi int) Quats { return Quats{s.X[lo:hi], s.Y[lo:hi], s.Z[lo:hi], s.W[lo:hi]} }
