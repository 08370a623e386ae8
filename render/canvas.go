package render

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/internal/rhi/paint"
)

// canvas is what the device holds for the flat pass.
type canvas struct {
	vertices, indices rhi.Buffer
	atlas             rhi.Texture
	glyphs            *image.NRGBA // what the atlas was made from
	version           int          // of that image, when it was uploaded
}

func (r *Renderer) recordCanvas(list *gfx.DrawList) {
	c := &r.canvas
	painted := paint.Of(&list.Canvas)
	vertices, indices, parts := painted.Contents()
	rhi.Upload(r.device, c.vertices, vertices)
	rhi.Upload(r.device, c.indices, indices)
	if glyphs, version := painted.Atlas(); glyphs != nil && (glyphs != c.glyphs || version != c.version) {
		release(r.device, c.atlas)
		c.atlas = r.cache.image([]*image.NRGBA{glyphs})
		c.glyphs = glyphs
		c.version = version
	}
	for _, part := range parts {
		texture := c.atlas
		if part.Texture != paint.Glyphs {
			texture = r.cache.texture(asset.RefTo[gfx.Texture](part.Texture), alphaHides)
		}
		r.commands.Add(&rhi.Draw{
			Pipeline:   r.cache.pipeline(rhi.State{Program: rhi.Flat, Blend: gfx.Blended}),
			Vertices:   c.vertices,
			Indices:    c.indices,
			FirstIndex: part.First,
			IndexCount: part.Count,
			Maps:       [3]rhi.Sampler{clamped(texture)},
			Area:       part.Clip,
			Uniforms:   rhi.Uniforms{Params: mgl32.Vec4{2 / float32(list.Size.X), 2 / float32(list.Size.Y)}},
		})
	}
}
