package gfx

import (
	"math"

	"github.com/skein/skein/vec"
)

func builtinMeshes() map[string]*Mesh {
	x, y, z := vec.Vec3{X: 0.5}, vec.Vec3{Y: 0.5}, vec.Vec3{Z: 0.5}
	plane, quad, missing := new(Mesh), new(Mesh), cube()
	plane.addSquare(vec.Vec3{}, x, z.Scale(-1))
	quad.addSquare(vec.Vec3{}, x, y)
	missing.Colored = true
	for i := range missing.Vertices {
		missing.Vertices[i].Normal, missing.Vertices[i].Color = vec.Vec3{}, [2]Color{magenta, {A: 1}}[i%2]
	}
	speck := &Mesh{Vertices: []Vertex{{Normal: vec.Vec3{Y: 1}}}, Indices: []uint32{0}, Topology: Points}
	return map[string]*Mesh{
		"":        {},
		"missing": missing,
		"cube":    cube(),
		"sphere":  sphere(),
		"plane":   plane,
		"quad":    quad,
		"speck":   speck,

		"bird":          bird(),
		beatingBirdName: beatingBird(),
		distantBirdName: distantBird(),
	}
}

func (m *Mesh) addSquare(center, right, up vec.Vec3) {
	m.AddFace(White, center.Sub(right).Sub(up), center.Add(right).Sub(up), center.Add(right).Add(up), center.Sub(right).Add(up))
}

func cube() *Mesh {
	m := new(Mesh)
	for _, side := range []float32{0.5, -0.5} {
		m.addSquare(vec.Vec3{Z: side}, vec.Vec3{X: side}, vec.Vec3{Y: 0.5})
		m.addSquare(vec.Vec3{X: side}, vec.Vec3{Z: -side}, vec.Vec3{Y: 0.5})
		m.addSquare(vec.Vec3{Y: side}, vec.Vec3{X: 0.5}, vec.Vec3{Z: -side})
	}
	return m
}

func sphere() *Mesh {
	const around, down = 28, 14
	m := new(Mesh)
	for row := range uint32(down + 1) {
		for column := range uint32(around + 1) {
			uv := vec.Vec2{X: float32(column) / around, Y: float32(row) / down}
			sin, cos := vec.SinCos(uv.X * 2 * math.Pi)
			ring, height := vec.SinCos(uv.Y * math.Pi)
			normal := vec.Vec3{X: -sin * ring, Y: height, Z: -cos * ring}
			m.Vertices = append(m.Vertices, Vertex{normal.Scale(0.5), normal, uv, uv, White})
			at, below := row*(around+1)+column, (row+1)*(around+1)+column
			if column < around && row < down-1 {
				m.Indices = append(m.Indices, at, below, below+1)
			}
			if column < around && row > 0 && row < down {
				m.Indices = append(m.Indices, at, below+1, at+1)
			}
		}
	}
	return m
}
