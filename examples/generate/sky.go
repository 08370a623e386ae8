package main

import (
	"math"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// plane is a biplane that flies along -Z.
func plane(body, trim uint32) *shape {
	s, flat := new(shape), vec.Vec2{X: 1, Y: 0.12}
	s.rod(body, xyz(0, 0, -2), xyz(0, 0.15, 2.8), 8, 0.45, 0.6, 0.55, 0.42, 0.26, 0.1)
	s.rod(trim, xyz(0, 0, -2.4), xyz(0, 0, -2), 8, 0.08, 0.46)
	s.box(0x222222, xyz(0, 0, -2.35), xyz(1.9, 0.14, 0.05))
	s.rod(0x5a3a22, xyz(0, 0.45, 0.35), xyz(0, 0.95, 0.35), 6, 0.2, 0.25, 0.1)
	s.lathe(trim, xyz(0, 0.15, 2.3), xyz(0, 1.3, 2.65), 6, vec.Vec2{X: 0.12, Y: 1}, 0.6, 0.5, 0.25)
	for _, side := range sides {
		for _, height := range []float32{-0.35, 1.05} {
			s.lathe(body, xyz(0, height, -0.75), xyz(2.6*side, height+0.1, -0.75), 6, flat, 0.72, 0.72)
			s.lathe(trim, xyz(2.6*side, height+0.1, -0.75), xyz(3.5*side, height+0.14, -0.75), 6, flat, 0.72, 0.68, 0.4)
		}
		s.rod(0x222222, xyz(2.1*side, -0.3, -0.75), xyz(2.1*side, 1.12, -0.75), 4, 0.06, 0.06)
		s.lathe(trim, xyz(0, 0.2, 2.35), xyz(1.35*side, 0.2, 2.5), 6, flat, 0.5, 0.3)
		s.rod(0x222222, xyz(0.6*side, -0.95, -1.1), xyz(0.78*side, -0.95, -1.1), 8, 0.32, 0.32)
	}
	return s
}

// island has a peak that is 1 high, and a shore at a radius of about 1.5.
func island() *shape {
	const rings, around = 12, 22
	s := new(shape)
	at := func(ring, i int) vec.Vec3 {
		r, out := vec.NewRand(7, uint64(ring), uint64(i%around*min(ring, 1)), 0), float32(ring)/rings
		sin, cos := vec.SinCos(2 * math.Pi * (float32(i%around) + 0.5*float32(ring)) / around)
		height := 1.08*vec.Exp(-3.4*out*vec.Sqrt(out)) - 0.08 + r.Range(-0.1, 0.1)*(1.05-out)*min(1, 4*out)
		return xyz(cos, 0, -sin).Scale(1.7 * out * r.Range(0.94, 1.06)).Add(xyz(0, height, 0))
	}
	face := func(a, b, c vec.Vec3) {
		height, ground := (a.Y+b.Y+c.Y)/3, uint32(0xf2f4f8)
		for i, level := range []float32{0.78, 0.42, 0.16, 0.025} {
			if height < level {
				ground = []uint32{0x857d74, 0x3f7a3a, 0x62a046, 0xe6d49a}[i]
			}
		}
		s.AddFace(gfx.Hex(ground), a, b, c)
	}
	for ring := range rings {
		for i := range around {
			if face(at(ring, i), at(ring+1, i+around-1), at(ring+1, i)); ring > 0 {
				face(at(ring, i), at(ring+1, i), at(ring, i+1))
			}
		}
	}
	return s
}

func cloud() *shape {
	s, r := new(shape), vec.NewRand(2, 0, 0, 0)
	for i := range 6 {
		at, size := xyz(float32(i)*0.5-1.25, 0, r.Range(-0.5, 0.5)), r.Range(0.45, 0.9)
		s.rod(0xffffff, at, at.Add(xyz(0, size, 0)), 7, 0.7*size, size, 0.85*size, 0.4*size)
	}
	return s
}
