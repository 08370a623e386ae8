package vec

// Affine is a 3×4 matrix, given as where it takes the three axes and the origin.
type Affine struct{ X, Y, Z, Origin Vec3 }

// IdentityAffine returns the transform that changes nothing.
func IdentityAffine() Affine { return Affine{X: Vec3{X: 1}, Y: Vec3{Y: 1}, Z: Vec3{Z: 1}} }

// Compose returns the transform that scales, then rotates, then moves to position.
func Compose(position Vec3, rotation Quat, scale Vec3) Affine {
	v := rotation.vector()
	twice := v.Add(v)
	square, w := v.Mul(twice), twice.Scale(rotation.W)
	xy, xz, yz := float32(v.X*twice.Y), float32(v.X*twice.Z), float32(v.Y*twice.Z)
	return Affine{
		Vec3{1 - (square.Y + square.Z), xy + w.Z, xz - w.Y}.Scale(scale.X),
		Vec3{xy - w.Z, 1 - (square.X + square.Z), yz + w.X}.Scale(scale.Y),
		Vec3{xz + w.Y, yz - w.X, 1 - (square.X + square.Y)}.Scale(scale.Z),
		position,
	}
}

// Direction returns v transformed without the translation.
func (a Affine) Direction(v Vec3) Vec3 { return a.X.Scale(v.X).Add(a.Y.Scale(v.Y)).Add(a.Z.Scale(v.Z)) }

// Point returns p transformed.
func (a Affine) Point(p Vec3) Vec3 { return a.Direction(p).Add(a.Origin) }

// Mul returns the transform that applies b and then a.
func (a Affine) Mul(b Affine) Affine {
	return Affine{a.Direction(b.X), a.Direction(b.Y), a.Direction(b.Z), a.Point(b.Origin)}
}

// Determinant returns the factor by which volumes grow, negative for a mirroring.
func (a Affine) Determinant() float32 { return a.X.Dot(a.Y.Cross(a.Z)) }

// Inverse returns the transform that undoes a, or false if a flattens space.
func (a Affine) Inverse() (Affine, bool) {
	k := 1 / a.Determinant()
	if !finite(k) || k == 0 {
		return Affine{}, false
	}
	x, y, z := a.Y.Cross(a.Z).Scale(k), a.Z.Cross(a.X).Scale(k), a.X.Cross(a.Y).Scale(k)
	inverse := Affine{X: Vec3{x.X, y.X, z.X}, Y: Vec3{x.Y, y.Y, z.Y}, Z: Vec3{x.Z, y.Z, z.Z}}
	inverse.Origin = inverse.Direction(a.Origin).Scale(-1)
	return inverse, true
}

// Decompose undoes [Compose]. A mirroring comes out as a negative scale.X. If a is
// sheared, so that no such parts give it to within 0.1%, exact is false and the
// parts are a near fit.
func (a Affine) Decompose() (position Vec3, rotation Quat, scale Vec3, exact bool) {
	scale = Vec3{a.X.Length(), a.Y.Length(), a.Z.Length()}
	axes := [3]Vec3{a.X.Normalize(), a.Y.Normalize(), a.Z.Normalize()}
	if axes[0].Dot(axes[1].Cross(axes[2])) < 0 {
		scale.X, axes[0] = -scale.X, axes[0].Scale(-1)
	}
	basis := orthonormal(axes)
	exact = true
	for i, axis := range axes {
		exact = exact && (axis == Vec3{} || axis.Sub(basis[i]).Length() < 1e-3)
	}
	return a.Origin, fromBasis(basis[0], basis[1], basis[2]), scale, exact
}

// orthonormal returns a right-handed basis near to axes, each of which has length 1 or 0.
func orthonormal(axes [3]Vec3) (basis [3]Vec3) {
	for i, first := range axes {
		if first == (Vec3{}) {
			continue
		}
		j, k := (i+1)%3, (i+2)%3
		second := first.Cross(axes[j]).Cross(first)
		if second.LengthSquared() < 1e-8 {
			second = axes[k].Cross(first)
		}
		if second.LengthSquared() < 1e-8 {
			second = perpendicular(first)
		}
		basis[i], basis[j] = first, second.Normalize()
		basis[k] = first.Cross(basis[j])
		return basis
	}
	return [3]Vec3{{X: 1}, {Y: 1}, {Z: 1}}
}
