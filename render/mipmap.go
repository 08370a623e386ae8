package render

import (
	"image"
	"image/color"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
)

// mipmaps returns an image and its halvings. Making them here gives every back end the same.
func mipmaps(img *image.NRGBA) []*image.NRGBA {
	levels := []*image.NRGBA{img}
	for img.Rect.Dx() > 1 || img.Rect.Dy() > 1 {
		img = halve(img)
		levels = append(levels, img)
	}
	return levels
}

// halve averages light, and weighs it by opacity so that hidden colours do not bleed in.
func halve(from *image.NRGBA) *image.NRGBA {
	size, srgb := from.Rect.Size(), rhi.SRGB()
	half := image.Pt(max(1, size.X/2), max(1, size.Y/2))
	return gfx.Paint(half.X, half.Y, func(x, y int) color.NRGBA {
		var r, g, b, alpha, weights, n float32
		for j := y * size.Y / half.Y; j < (y+1)*size.Y/half.Y; j++ {
			for i := x * size.X / half.X; i < (x+1)*size.X/half.X; i++ {
				c := gfx.Linear(from.NRGBAAt(from.Rect.Min.X+i, from.Rect.Min.Y+j))
				weight := c.A + 1e-3
				r, g, b, alpha, weights, n = r+c.R*weight, g+c.G*weight, b+c.B*weight, alpha+c.A, weights+weight, n+1
			}
		}
		return color.NRGBA{R: srgb.Encode(r / weights), G: srgb.Encode(g / weights), B: srgb.Encode(b / weights), A: uint8(255*alpha/n + 0.5)}
	}).Image
}
