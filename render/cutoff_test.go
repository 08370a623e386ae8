package render_test

import (
	"bytes"
	"testing"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/render"
	"github.com/skein/skein/vec"
)

func TestOpacityThatEqualsTheCutoffIsDrawnWhole(t *testing.T) {
	for _, opacity := range []float32{0.5, 1} {
		picture := func(cutoff float32) []byte {
			r := newRig(t, render.Config{})
			material := gfx.Material{Color: gfx.White.WithAlpha(opacity), Blend: gfx.Masked, Cutoff: cutoff}
			material.Unlit = true
			r.add(gfx.Cube, material, vec.Vec3{X: 0.8, Y: 0.7, Z: -2}, 1)
			return bytes.Clone(r.draw().Pix)
		}
		if !bytes.Equal(picture(opacity), picture(0)) {
			t.Errorf("a cutoff of %v cuts holes in an opacity of the same", opacity)
		}
	}
}
