package soft

import (
	"image"

	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/internal/rhi/paint"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// A flatPass is the twin of flat.vert and flat.frag. Each job takes a band of rows.
type flatPass struct {
	target   *resource
	clip     image.Rectangle // from the bottom left
	vertices []paint.Vertex
	indices  []uint32
	image    sampler
	band     func(w *jobs.Worker, lo, hi int)
}

func (p *flatPass) init() { p.band = p.drawBands }

func (p *flatPass) run(w *jobs.Worker, d *device, target *resource, draw *rhi.Draw) {
	p.target, p.image = target, sampler{draw.Maps[0], d.texture(draw.Maps[0].Texture).levels}
	p.vertices, p.indices = rhi.As[paint.Vertex](d.buffer(draw.Vertices)), rhi.As[uint32](d.buffer(draw.Indices))[draw.FirstIndex:][:draw.IndexCount]
	p.clip = image.Rect(draw.Area.Min.X, target.size.Y-draw.Area.Max.Y, draw.Area.Max.X, target.size.Y-draw.Area.Min.Y)
	w.For((target.size.Y+tileSide-1)/tileSide, p.band)
}

func (p *flatPass) drawBands(_ *jobs.Worker, lo, hi int) {
	bounds := image.Rect(0, lo*tileSide, p.target.size.X, min(hi*tileSide, p.target.size.Y)).Intersect(p.clip)
	for i := 0; i < len(p.indices); i += 3 {
		p.fill(bounds, [3]*paint.Vertex{&p.vertices[p.indices[i]], &p.vertices[p.indices[i+1]], &p.vertices[p.indices[i+2]]})
	}
}

func (p *flatPass) fill(bounds image.Rectangle, v [3]*paint.Vertex) {
	const reach = 1 << 20 // pixels, within which fixed point cannot overflow
	var at [3]fixedPoint
	for i := range v {
		at[i] = snap(vec.Clamp(v[i].Position.X, -reach, reach), vec.Clamp(float32(p.target.size.Y)-v[i].Position.Y, -reach, reach))
	}
	twice, box := area(at[0], at[1], at[2]), pixels(at[0], at[1], at[2]).Intersect(bounds)
	if twice == 0 || box.Empty() {
		return
	}
	if twice < 0 {
		v[1], v[2], at[1], at[2], twice = v[2], v[1], at[2], at[1], -twice
	}
	edges, perArea, srgb := [3]edge{newEdge(at[1], at[2]), newEdge(at[2], at[0]), newEdge(at[0], at[1])}, 1/float32(twice), rhi.SRGB()
	change := func(e1, e2 int64) vec.Vec2 {
		return v[1].UV.Sub(v[0].UV).Scale(float32(e1) * perArea).Add(v[2].UV.Sub(v[0].UV).Scale(float32(e2) * perArea))
	}
	dx, dy := change(edges[1].perX*subpixels, edges[2].perX*subpixels), change(edges[1].perY*subpixels, edges[2].perY*subpixels)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			e0, e1, e2 := edges[0].at(x, y), edges[1].at(x, y), edges[2].at(x, y)
			if e0|e1|e2 < 0 {
				continue
			}
			share := func(a, b, c uint8) float32 {
				return (float32(a)*float32(e0) + float32(b)*float32(e1) + float32(c)*float32(e2)) * perArea / 255
			}
			texel, a, b, c := p.image.sample(v[0].UV.Add(change(e1, e2)), dx, dy), v[0].Color, v[1].Color, v[2].Color
			alpha, pixel := saturate(texel.A*share(a.A, b.A, c.A)), p.target.bytes[4*(y*p.target.size.X+x):]
			for i, level := range [...]float32{
				float32(srgb.Encode(texel.R)) * share(a.R, b.R, c.R), float32(srgb.Encode(texel.G)) * share(a.G, b.G, c.G), float32(srgb.Encode(texel.B)) * share(a.B, b.B, c.B),
			} {
				pixel[i] = uint8(min(float32(pixel[i])+(level-float32(pixel[i]))*alpha+0.5, 255))
			}
		}
	}
}
