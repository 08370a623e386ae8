package soft

// This file is the twin of blur.frag and composite.frag. Change them together.

import (
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// A postPass fills a target from others, in parallel over its rows.
type postPass struct {
	*rhi.Draw
	target, source, bloom *resource
	additive              bool
	blur, composite       func(w *jobs.Worker, lo, hi int)
}

func (p *postPass) init() { p.blur, p.composite = p.blurRows, p.compositeRows }

func (p *postPass) run(w *jobs.Worker, d *device, target *resource, draw *rhi.Draw) {
	state := d.state(draw.Pipeline)
	p.Draw, p.target, p.source, p.additive = draw, target, d.texture(draw.Maps[0].Texture), state.Blend == gfx.Additive
	if state.Program == rhi.Blur {
		w.For(target.size.Y, p.blur)
	} else {
		p.bloom = d.texture(draw.Maps[1].Texture)
		w.For(draw.Area.Dy(), p.composite)
	}
}

// at filters a Light, whose edges go on for ever.
func (r *resource) at(u, v float32) vec.Vec3 {
	x, y := vec.Clamp(u*float32(r.size.X)-0.5, 0, float32(r.size.X-1)), vec.Clamp(v*float32(r.size.Y)-0.5, 0, float32(r.size.Y-1))
	i, j := int(x), int(y)
	right, below, above := min(i+1, r.size.X-1), r.light[j*r.size.X:], r.light[min(j+1, r.size.Y-1)*r.size.X:]
	x, y = x-float32(i), y-float32(j)
	return below[i].Lerp(below[right], x).Lerp(above[i].Lerp(above[right], x), y)
}

func (p *postPass) blurRows(_ *jobs.Worker, lo, hi int) {
	size, s := p.target.size, p.source
	du, dv, threshold, gain := p.Uniforms.Params.Elem()
	for y := lo; y < hi; y++ {
		for x := range size.X {
			u, v := (float32(x)+0.5)/float32(size.X), (float32(y)+0.5)/float32(size.Y)
			c := s.at(u-du, v-dv).Add(s.at(u+du, v-dv)).Add(s.at(u-du, v+dv)).Add(s.at(u+du, v+dv)).Scale(0.25)
			peak := max(c.X, c.Y, c.Z, 1e-6)
			if c = c.Scale(gain * max(peak-threshold, 0) / peak); p.additive {
				c = c.Add(p.target.light[y*size.X+x])
			}
			p.target.light[y*size.X+x] = c
		}
	}
}

func (p *postPass) compositeRows(_ *jobs.Worker, lo, hi int) {
	size, srgb := p.Area.Size(), rhi.SRGB()
	bloom, vignette, exposure, toneMap := p.Uniforms.Params.Elem()
	for y := lo; y < hi; y++ {
		row := p.target.bytes[4*((p.target.size.Y-p.Area.Max.Y+y)*p.target.size.X+p.Area.Min.X):]
		for x, c := range p.source.light[y*size.X:][:size.X] {
			u, v := (float32(x)+0.5)/float32(size.X), (float32(y)+0.5)/float32(size.Y)
			if bloom > 0 {
				c = c.Add(p.bloom.at(u, v).Scale(bloom))
			}
			c = c.Scale(exposure * (1 - 2*vignette*((u-0.5)*(u-0.5)+(v-0.5)*(v-0.5))))
			for i, channel := range [...]float32{c.X, c.Y, c.Z} {
				row[4*x+i] = srgb.Encode(tone(channel, gfx.ToneMap(toneMap)))
			}
		}
	}
}

func tone(x float32, how gfx.ToneMap) float32 {
	switch how {
	case gfx.Reinhard:
		return x / (1 + x)
	case gfx.Filmic:
		return x * (2.51*x + 0.03) / (x*(2.43*x+0.59) + 0.14)
	default:
		return x
	}
}
