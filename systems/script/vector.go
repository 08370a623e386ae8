package script

import (
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/script/internal/lua"
	"github.com/skein/skein/vec"
)

// A vector is 2 to 4 numbers that never change. One of 4 can be a rotation.
type vector struct {
	x [4]float32
	n int
}

func (v vector) vec3() vec.Vec3 { return vec.Vec3{X: v.x[0], Y: v.x[1], Z: v.x[2]} }
func (v vector) quat() vec.Quat { return vec.Quat{X: v.x[0], Y: v.x[1], Z: v.x[2], W: v.x[3]} }

func fromVec3(v vec.Vec3) vector { return vector{[4]float32{v.X, v.Y, v.Z}, 3} }
func fromQuat(q vec.Quat) vector { return vector{[4]float32{q.X, q.Y, q.Z, q.W}, 4} }

func (v vector) dot(w vector) float32 { return v.quat().Dot(w.quat()) }

func (v vector) scaled(k float32) vector {
	for i := range v.n {
		v.x[i] *= k
	}
	return v
}

func (r *runner) vector(value lua.Value) (v vector) {
	switch from := held[view](value); {
	case holds[vector](value):
		return held[vector](value)
	case from.node == nil || from.Kind() != soa.Vector:
		r.Raise("%s is not a vector", r.describe(value))
	case from.isFrozen():
		v.n = from.length()
		for i, part := range from.known.parts {
			number, _ := part.Number()
			v.x[i] = float32(number)
		}
	default:
		for i, part := range from.parts {
			v.x[i], v.n = float32(part.Float(from.entity)), i+1
		}
	}
	return v
}

func (r *runner) arg(i int) vector     { return r.vector(r.Arg(i)) }
func (r *runner) number(i int) float32 { return float32(r.CheckNumber(i)) }
func (r *runner) give(v vector) int {
	return r.Return(r.NewUserdata(v, r.classes.vector))
}
func (r *runner) giveNumber(x float32) int { return r.Return(lua.Number(float64(x))) }

// arithmetic works part by part, and takes a number for either side.
func (r *runner) arithmetic(op func(a, b float32) float32) lua.Function {
	side := func(i int) vector {
		if x, ok := r.Arg(i).Number(); ok {
			return vector{x: [4]float32{float32(x), float32(x), float32(x), float32(x)}}
		}
		return r.arg(i)
	}
	return func(*lua.State) int {
		a, b := side(1), side(2)
		if a.n != b.n && a.n > 0 && b.n > 0 {
			r.Raise("one vector has %d numbers, and the other %d", a.n, b.n)
		}
		out := vector{n: max(a.n, b.n)}
		for i := range out.n {
			out.x[i] = op(a.x[i], b.x[i])
		}
		return r.give(out)
	}
}

func (r *runner) vectorClass() *lua.Class {
	return &lua.Class{
		Add:      r.arithmetic(func(a, b float32) float32 { return a + b }),
		Subtract: r.arithmetic(func(a, b float32) float32 { return a - b }),
		Multiply: r.arithmetic(func(a, b float32) float32 { return a * b }),
		Divide:   r.arithmetic(func(a, b float32) float32 { return a / b }),
		Negate:   func(*lua.State) int { return r.give(r.arg(1).scaled(-1)) },
		Index: func(*lua.State) int {
			v, key := r.arg(1), r.CheckString(2)
			for i, axis := range "xyzw"[:v.n] {
				if key == string(axis) {
					return r.giveNumber(v.x[i])
				}
			}
			method, ok := r.methods.vector[key]
			if !ok {
				r.Raise("a vector of %d numbers has no %q", v.n, key)
			}
			return r.Return(method)
		},
		NewIndex: func(*lua.State) int {
			r.Raise("a vector that is in no component cannot be changed; make another with vec(x, y, z)")
			return 0
		},
	}
}

func (r *runner) vectorMethods() map[string]lua.Function {
	return map[string]lua.Function{
		"copy":   func(*lua.State) int { return r.give(r.arg(1)) },
		"length": func(*lua.State) int { return r.giveNumber(vec.Sqrt(r.arg(1).dot(r.arg(1)))) },
		"dot":    func(*lua.State) int { return r.giveNumber(r.arg(1).dot(r.arg(2))) },
		"cross":  func(*lua.State) int { return r.give(fromVec3(r.arg(1).vec3().Cross(r.arg(2).vec3()))) },
		"normalize": func(*lua.State) int {
			v := r.arg(1)
			return r.give(v.scaled(1 / max(vec.Sqrt(v.dot(v)), 1e-30)))
		},
		"rotate":  func(*lua.State) int { return r.give(fromVec3(r.arg(1).quat().Rotate(r.arg(2).vec3()))) },
		"inverse": func(*lua.State) int { return r.give(fromQuat(r.arg(1).quat().Inverse())) },
		"times": func(*lua.State) int {
			return r.give(fromQuat(r.arg(1).quat().Mul(r.arg(2).quat()).Normalize()))
		},
		"slerp": func(*lua.State) int {
			return r.give(fromQuat(r.arg(1).quat().Slerp(r.arg(2).quat(), r.number(3))))
		},
	}
}

func (r *runner) vectorFunctions() map[string]lua.Function {
	return map[string]lua.Function{
		"vec": func(*lua.State) int {
			v := vector{n: min(max(r.Top(), 2), 4)}
			for i := range v.n {
				v.x[i] = r.number(i + 1)
			}
			return r.give(v)
		},
		"axis_angle": func(*lua.State) int { return r.give(fromQuat(vec.AxisAngle(r.arg(1).vec3(), r.number(2)))) },
		"look_along": func(*lua.State) int { return r.give(fromQuat(vec.LookAlong(r.arg(1).vec3(), r.arg(2).vec3()))) },
	}
}
