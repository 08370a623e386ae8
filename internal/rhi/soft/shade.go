package soft

// This file is the twin of surface.frag and sky.frag. Change them together.

import (
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/vec"
)

// maxLight keeps light within what a 16-bit float can hold.
const maxLight = 1e4

func rgb(c gfx.Color) vec.Vec3 { return vec.Vec3{X: c.R, Y: c.G, Z: c.B} }

func fromGL(v mgl32.Vec3) vec.Vec3 { return vec.Vec3{X: v[0], Y: v[1], Z: v[2]} }

func saturate(x float32) float32 { return vec.Clamp(x, 0, 1) }

func sky(s *rhi.Scene, x, y float32) vec.Vec3 {
	ray := xyz(s.Right).Scale(x * s.Right[3]).Add(xyz(s.Up).Scale(y * s.Up[3])).Sub(xyz(s.Back))
	height, pole := ray.Dot(xyz(s.Vertical))/ray.Length(), s.Zenith
	if height < 0 {
		height, pole = -height, s.Nadir
	}
	rest := (1 - height) * (1 - height)
	return rgb(pole).Lerp(rgb(s.Horizon), rest*rest)
}

func mix(a, b, c, w vec.Vec3) vec.Vec3 { return a.Scale(w.X).Add(b.Scale(w.Y)).Add(c.Scale(w.Z)) }

type surface struct {
	position, normal, view    vec.Vec3 // the position is from the eye
	color, specular, emission vec.Vec3
}

// shade returns the light of a pixel, at whose middle the triangle's edges have the values e.
func (t *tile) shade(g *triangle, e [3]int64, covered uint) (light vec.Vec3, alpha float32, ok bool) {
	v, u := &t.varying, &t.call.Uniforms
	if !t.ready {
		for i, index := range t.primitive {
			v[i] = t.call.vertices[index]
			m := t.vertexMatrix(index)
			v[i].Position, v[i].Normal = m.Point(v[i].Position), turnNormal(&m, v[i].Normal)
		}
		t.ready = true
	}
	var offset [3]int64 // to a place that is inside the triangle
	if covered != allSamples {
		offset = g.offsets[bits.TrailingZeros(covered)]
	}
	w := g.weights(e[0]+offset[0], e[1]+offset[1], e[2]+offset[2])
	diffuse := t.read(0, g, e)
	alpha = u.Color.A * t.tint.A * diffuse.A * (v[0].Color.A*w.X + v[1].Color.A*w.Y + v[2].Color.A*w.Z)
	if t.call.Blend == gfx.Masked && alpha < u.Cutoff {
		return light, 0, false
	}
	s := surface{
		position: mix(v[0].Position, v[1].Position, v[2].Position, w), normal: mix(v[0].Normal, v[1].Normal, v[2].Normal, w),
		color: mix(rgb(v[0].Color), rgb(v[1].Color), rgb(v[2].Color), w).Mul(rgb(u.Color)).Mul(rgb(t.tint)).Mul(rgb(diffuse)),
	}
	if u.Specular != (mgl32.Vec3{}) {
		s.specular = fromGL(u.Specular).Mul(rgb(t.read(1, g, e)))
	}
	if u.Emission != (mgl32.Vec3{}) {
		s.emission = fromGL(u.Emission).Mul(rgb(t.tint)).Mul(rgb(t.read(2, g, e)))
	}
	toEye := s.position.Scale(-1)
	if light = s.color; u.Unlit == 0 && s.normal.LengthSquared() > 1e-12 {
		if s.normal, s.view = s.normal.Normalize(), xyz(t.scene.Back); t.scene.Eye[3] != 0 {
			s.view = toEye.Normalize()
		}
		if !g.front {
			s.normal = s.normal.Scale(-1)
		}
		light = s.lit(t.scene, u)
	}
	light = t.fogged(light.Add(s.emission), toEye)
	return vec.Vec3{X: bounded(light.X), Y: bounded(light.Y), Z: bounded(light.Z)}, saturate(alpha), true
}

func bounded(x float32) float32 {
	if x > 0 {
		return min(x, maxLight)
	}
	return 0
}

func (t *tile) fogged(light, toEye vec.Vec3) vec.Vec3 {
	fog := t.scene.Fog
	if fog.A == 0 || t.call.Uniforms.Fogless != 0 {
		return light
	}
	if t.call.Blend == gfx.Additive {
		fog.R, fog.G, fog.B = 0, 0, 0
	}
	return rgb(fog).Lerp(light, float32(math.Exp(float64(-toEye.LengthSquared()*fog.A*fog.A))))
}

// read samples one of the material's maps at the middle of a pixel.
func (t *tile) read(which int, g *triangle, e [3]int64) gfx.Color {
	m, u, v := &t.call.maps[which], &t.call.Uniforms, &t.varying
	if len(m.levels) == 1 && len(m.levels[0].Pix) == 4 {
		return texel(m.levels[0], 0, 0)
	}
	uv := func(right, up int64) vec.Vec2 {
		step := func(i int) int64 { return e[i] + (g.edges[i].perX*right+g.edges[i].perY*up)*subpixels }
		w, a, b, c := g.weights(step(0), step(1), step(2)), v[0].UV, v[1].UV, v[2].UV
		if u.SecondUV[which] != 0 {
			a, b, c = v[0].UV2, v[1].UV2, v[2].UV2
		}
		return a.Scale(w.X).Add(b.Scale(w.Y)).Add(c.Scale(w.Z)).Mul(vec.Vec2{X: u.Tiling[0], Y: u.Tiling[1]})
	}
	here := uv(0, 0)
	return m.sample(here, uv(1, 0).Sub(here), uv(0, 1).Sub(here))
}

func (s *surface) lit(scene *rhi.Scene, u *rhi.Uniforms) vec.Vec3 {
	light := s.color.Mul(rgb(scene.Ambient)).Scale((2 + s.normal.Dot(xyz(scene.Vertical))) / 3)
	for i := range int(scene.Vertical[3]) {
		lamp := &scene.Lights[i]
		toLamp, strength := xyz(lamp.Direction).Scale(-1), float32(1)
		if lamp.Position[3] != 0 {
			toLamp = xyz(lamp.Position).Sub(s.position)
			distance := max(toLamp.Length(), 1e-6)
			toLamp = toLamp.Scale(1 / distance)
			reach := saturate(1 - distance*distance*lamp.Falloff[3])
			cone := saturate(lamp.Color.A - toLamp.Dot(xyz(lamp.Direction))*lamp.Direction[3])
			if strength = reach * reach * cone * cone / (lamp.Falloff[0] + distance*(lamp.Falloff[1]+distance*lamp.Falloff[2])); strength == 0 {
				continue
			}
		}
		facing := s.normal.Dot(toLamp)
		share := saturate(facing)
		if u.Translucency > 0 {
			through := saturate(-toLamp.Dot(s.view))
			share += u.Translucency * (saturate(-facing) + through*through*through*through) / 2
		}
		reflected := s.color.Scale(share)
		if facing > 0 && s.specular != (vec.Vec3{}) {
			gleam := math.Pow(float64(saturate(s.normal.Dot(toLamp.Add(s.view).Normalize()))), float64(u.Shininess))
			reflected = reflected.Add(s.specular.Scale(float32(gleam) * saturate(4*facing)))
		}
		light = light.Add(reflected.Mul(rgb(lamp.Color)).Scale(strength))
	}
	return light
}
