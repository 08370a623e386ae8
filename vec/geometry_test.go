package vec_test

import (
	"math"
	"testing"

	"github.com/skein/skein/vec"
)

func wantNear(t *testing.T, what string, got, want vec.Vec3) {
	t.Helper()
	if near := got.Sub(want).Length() <= 2e-4*(1+want.Length()); !near {
		t.Fatalf("%s = %v; want %v", what, got, want)
	}
}

func anyRotation(r *vec.Rand) vec.Quat { return vec.AxisAngle(r.UnitVec3(), r.Range(-7, 7)) }

func anyScale(r *vec.Rand) vec.Vec3 {
	one := func() float32 { return r.Range(0.3, 3) * float32(2*r.IntN(2)-1) }
	return vec.Vec3{X: one(), Y: one(), Z: one()}
}

func TestRotationsFollowRodrigues(t *testing.T) {
	r := vec.NewRand(1, 0, 0, 0)
	for range 2000 {
		axis, angle, v := r.UnitVec3(), r.Range(-7, 7), r.UnitVec3().Scale(5)
		sin, cos := vec.SinCos(angle)
		q, p := vec.AxisAngle(axis.Scale(3), angle), anyRotation(&r)
		wantNear(t, "Rotate", q.Rotate(v), v.Scale(cos).Add(axis.Cross(v).Scale(sin)).Add(axis.Scale(axis.Dot(v)*(1-cos))))
		wantNear(t, "Mul", q.Mul(p).Rotate(v), q.Rotate(p.Rotate(v)))
		wantNear(t, "Inverse", q.Inverse().Rotate(q.Rotate(v)), v)

		turn, part := r.Range(-3, 3), r.Float32()
		wantNear(t, "Slerp", p.Slerp(vec.AxisAngle(axis, turn).Mul(p), part).Rotate(v), vec.AxisAngle(axis, turn*part).Mul(p).Rotate(v))
	}
	wantNear(t, "X × Y", vec.Vec3{X: 1}.Cross(vec.Vec3{Y: 1}), vec.Vec3{Z: 1})
}

func TestHalfwayFrom170ToMinus170Is180(t *testing.T) {
	up, x := vec.Vec3{Y: 1}, vec.Vec3{X: 1}
	from, to := vec.AxisAngle(up, 170*math.Pi/180), vec.AxisAngle(up, -170*math.Pi/180)
	wantNear(t, "Nlerp", from.Nlerp(to, 0.5).Rotate(x), vec.Vec3{X: -1})
	wantNear(t, "Slerp", from.Slerp(to, 0.5).Rotate(x), vec.Vec3{X: -1})
}

func TestLookAlongFacesForwardEvenStraightUp(t *testing.T) {
	r, up := vec.NewRand(2, 0, 0, 0), vec.Vec3{Y: 1}
	forwards := []vec.Vec3{up, up.Scale(-1), {X: 1e-6, Y: 1}, {Z: 1}}
	for range 500 {
		forwards = append(forwards, r.UnitVec3())
	}
	for _, forward := range forwards {
		q := vec.LookAlong(forward.Scale(4), up)
		wantNear(t, "forward", q.Rotate(vec.Vec3{Z: -1}), forward)
		if right := q.Rotate(vec.Vec3{X: 1}); vec.Abs(right.Y) > 1e-4 || q.Rotate(up).Y < -1e-4 {
			t.Fatalf("facing %v, it rolls: right is %v", forward, right)
		}
	}
}

func TestAffineAgreesWithItsParts(t *testing.T) {
	r := vec.NewRand(3, 0, 0, 0)
	for i := range 2000 {
		position, rotation, scale, v := r.UnitVec3().Scale(9), anyRotation(&r), anyScale(&r), r.UnitVec3()
		a, b := vec.Compose(position, rotation, scale), vec.Compose(r.UnitVec3(), anyRotation(&r), anyScale(&r))
		wantNear(t, "Point", a.Point(v), rotation.Rotate(v.Mul(scale)).Add(position))
		wantNear(t, "Mul", a.Mul(b).Point(v), a.Point(b.Point(v)))
		inverse, _ := a.Inverse()
		wantNear(t, "Inverse", inverse.Point(a.Point(v)), v)

		a = vec.Compose(position, rotation, scale.Mul(vec.Vec3{X: float32(i & 1), Y: float32(i >> 1 & 1), Z: float32(i >> 2 & 1)}))
		position, rotation, scale, exact := a.Decompose()
		wantNear(t, "Decompose", vec.Compose(position, rotation, scale).Point(v), a.Point(v))
		if _, ok := a.Inverse(); !exact || ok != (i&7 == 7) {
			t.Fatalf("%v: exact = %v, invertible = %v", a, exact, ok)
		}
	}
	sheared := vec.IdentityAffine()
	sheared.Y.X = 0.1
	if _, _, _, exact := sheared.Decompose(); exact {
		t.Error("a shear decomposed exactly")
	}
}

func TestVec2IsVec3InAPlane(t *testing.T) {
	r := vec.NewRand(4, 0, 0, 0)
	lift := func(v vec.Vec2) vec.Vec3 { return vec.Vec3{X: v.X, Y: v.Y} }
	for range 200 {
		a, b := r.UnitVec2().Scale(r.Range(0, 4)), r.UnitVec2()
		got, want := a.Lerp(b, 0.3).ClampLength(1).Mul(a.Normalize()), lift(a).Lerp(lift(b), 0.3).ClampLength(1).Mul(lift(a).Normalize())
		if lift(got) != want || a.Cross(b) != lift(a).Cross(lift(b)).Z {
			t.Fatalf("%v and %v: got %v; want %v", a, b, got, want)
		}
	}
}
