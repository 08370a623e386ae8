package render_test

import (
	"image/color"
	"testing"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/render"
	"github.com/skein/skein/vec"
)

func TestMipmapsWeighByAlphaOnlyWhereItIsAnOpacity(t *testing.T) {
	r := newRig(t, render.Config{})
	hiddenBlue := color.NRGBA{B: 255}
	chequer := func(x, y int) color.NRGBA { return [2]color.NRGBA{red, hiddenBlue}[x^y] }
	squares := gfx.Map{Texture: r.texture(2, 2, chequer)}
	both := color.NRGBA{R: grey(0.5).R, B: grey(0.5).B, A: 255}
	for _, c := range []struct {
		material gfx.Material
		want     color.NRGBA
	}{
		{gfx.Material{DiffuseMap: squares, Blend: gfx.Masked, Cutoff: 0.1}, color.NRGBA{R: 255, B: 3, A: 255}},
		{gfx.Material{DiffuseMap: squares}, both},
		{gfx.Material{Color: gfx.Color{A: 1}, Emission: gfx.White, EmissionMap: squares, Blend: gfx.Blended}, both},
	} {
		c.material.Unlit = true
		c.material.Tiling = vec.Vec2{X: 333, Y: 333}
		r.Runs = nil
		r.wall(c.material, 1)
		r.expect(17, 40, c.want)
	}
}
