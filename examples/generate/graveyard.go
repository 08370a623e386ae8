package main

import (
	"math"

	"github.com/skein/skein/vec"
)

// Units are pale, so that a tint gives them their side's colour. They face -Z.
const pale, shade, dark, stone = 0xf4f4f4, 0xa8a8a8, 0x16161c, 0x8d939c

var sides = []float32{-1, 1}

func fighter() *shape {
	s := new(shape)
	s.rod(pale, xyz(0, 0.1, 0.08), xyz(0, 0.85, -0.05), 5, 0.3, 0.22, 0.24, 0.07)
	s.box(dark, xyz(0, 0.6, -0.2), xyz(0.24, 0.08, 0.1))
	return s
}

func tank() *shape {
	s := new(shape)
	s.lathe(pale, xyz(0, 0.7, 0.1), xyz(0, 2.3, -0.1), 6, vec.Vec2{X: 1, Y: 0.75}, 0.55, 0.8, 1, 0.65)
	s.box(shade, xyz(0, 2.45, -0.35), xyz(0.6, 0.55, 0.6))
	s.box(dark, xyz(0, 2.5, -0.64), xyz(0.45, 0.12, 0.06))
	for _, side := range sides {
		s.box(shade, xyz(0.38*side, 0.4, 0.1), xyz(0.5, 0.8, 0.6))
		s.rod(shade, xyz(0.95*side, 2.1, -0.1), xyz(1.15*side, 0.45, -0.45), 5, 0.36, 0.26, 0.3, 0.42)
		s.rod(pale, xyz(0.9*side, 2.2, -0.1), xyz(1.3*side, 2.9, 0), 4, 0.22, 0)
	}
	return s
}

func cannon() *shape {
	s := new(shape)
	s.rod(pale, xyz(0, 0.6, 0.7), xyz(0, 1.25, -0.8), 8, 0.2, 0.46, 0.44, 0.36, 0.32, 0.42)
	s.rod(dark, xyz(0, 1.24, -0.78), xyz(0, 1.26, -0.83), 8, 0.28, 0.28)
	for _, side := range sides {
		s.rod(shade, xyz(0.42*side, 0.5, 0.15), xyz(0.62*side, 0.5, 0.15), 8, 0.52, 0.52)
	}
	return s
}

func grave() *shape {
	s := new(shape)
	s.box(stone, xyz(0, 0.4, 0), xyz(0.8, 0.8, 0.22))
	s.rod(stone, xyz(0, 0.8, -0.105), xyz(0, 0.8, 0.105), 10, 0.41, 0.41)
	s.box(0x3c3a34, xyz(0, 0.04, 0.85), xyz(0.8, 0.14, 1.4))
	return s
}

func cross() *shape {
	s := new(shape)
	s.box(stone, xyz(0, 0.12, 0), xyz(0.7, 0.24, 0.5))
	s.box(stone, xyz(0, 0.9, 0), xyz(0.2, 1.6, 0.18))
	s.box(stone, xyz(0, 1.25, 0), xyz(0.85, 0.2, 0.17))
	return s
}

func tree() *shape {
	s, r := new(shape), vec.NewRand(3, 0, 0, 0)
	var branch func(from, way vec.Vec3, radius float32)
	branch = func(from, way vec.Vec3, radius float32) {
		s.rod(0x3a3028, from, from.Add(way), 4, radius, 0.62*radius)
		for i := 0; i < 3 && radius > 0.08; i++ {
			branch(from.Add(way), way.Add(r.UnitVec3().Scale(way.Length()*0.9)).Normalize().Scale(0.68*way.Length()), 0.58*radius)
		}
	}
	branch(vec.Vec3{}, xyz(0.15, 2.4, 0), 0.36)
	return s
}

// portal is an arch that faces along Z.
func portal() *shape {
	s := new(shape)
	at := func(i int, radius float32) vec.Vec3 {
		sin, cos := vec.SinCos(2 * math.Pi * float32(i) / 14)
		return xyz(radius*sin, 2.6+radius*cos, 0)
	}
	for i := range 14 {
		s.rod(stone, at(i, 3), at(i+1, 3), 4, 0.5, 0.62, 0.5)
		s.rod(stone, at(i, 3.2), at(i, 4.3), 4, 0.3, 0)
	}
	s.box(stone, xyz(0, 0.1, 0), xyz(7, 0.3, 2.4))
	return s
}
