package render

import (
	"cmp"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/vec"
)

const bloomLevels = 5

// targets is what a frame draws into.
type targets struct {
	size, viewport image.Point
	screen, world  rhi.Texture
	bloom          [bloomLevels]rhi.Texture // each half the size of the one before
}

// sizeAt returns the viewport's size after some halvings.
func (t *targets) sizeAt(level int) image.Point {
	return image.Pt(max(1, t.viewport.X>>level), max(1, t.viewport.Y>>level))
}

func (t *targets) fit(d rhi.Device, size, viewport image.Point) (err error) {
	if size == t.size && viewport == t.viewport {
		return nil
	}
	t.release(d)
	add := func(format rhi.Format, size image.Point) rhi.Texture {
		target, failure := d.NewTarget(format, size)
		err = cmp.Or(err, failure)
		return target
	}
	t.size, t.viewport = size, viewport
	t.screen, t.world = add(rhi.Screen, size), add(rhi.World, t.sizeAt(0))
	for i := range t.bloom {
		t.bloom[i] = add(rhi.Light, t.sizeAt(i+1))
	}
	if err != nil {
		t.release(d)
	}
	return err
}

func (t *targets) release(d rhi.Device) {
	release(d, t.screen, t.world)
	release(d, t.bloom[:]...)
	*t = targets{}
}

func clamped(t rhi.Texture) rhi.Sampler {
	return rhi.Sampler{Texture: t, WrapU: gfx.Clamp, WrapV: gfx.Clamp}
}

// recordEffects turns the world's light into pixels, and leaves the screen's pass open.
func (r *Renderer) recordEffects(env *gfx.Environment, viewport image.Rectangle) {
	t := &r.targets
	if env.Bloom > 0 {
		// What is too bright is halved again and again, and then each size is added to the one above.
		r.blur(t.bloom[0], t.world, t.sizeAt(0), 1, gfx.Opaque)
		for i := 1; i < bloomLevels; i++ {
			r.blur(t.bloom[i], t.bloom[i-1], t.sizeAt(i), 0, gfx.Opaque)
		}
		for i := bloomLevels - 1; i > 0; i-- {
			r.blur(t.bloom[i-1], t.bloom[i], t.sizeAt(i), 0, gfx.Additive)
		}
	}
	r.commands.Begin(t.screen)
	r.commands.Add(&rhi.Draw{
		Pipeline: r.cache.pipeline(rhi.State{Program: rhi.Composite}), Maps: [3]rhi.Sampler{clamped(t.world), clamped(t.bloom[0])}, Area: viewport,
		Uniforms: rhi.Uniforms{Params: mgl32.Vec4{env.Bloom / bloomLevels, env.Vignette, vec.Exp(env.Exposure * math.Ln2), float32(env.ToneMap)}},
	})
}

// blur takes its taps one pixel of the finer target apart.
func (r *Renderer) blur(to, from rhi.Texture, finer image.Point, threshold float32, blend gfx.Blend) {
	r.commands.Begin(to)
	r.commands.Add(&rhi.Draw{
		Pipeline: r.cache.pipeline(rhi.State{Program: rhi.Blur, Blend: blend}), Maps: [3]rhi.Sampler{clamped(from)},
		Uniforms: rhi.Uniforms{Params: mgl32.Vec4{1 / float32(finer.X), 1 / float32(finer.Y), threshold, 1}},
	})
}
