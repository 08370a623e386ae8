package render

import (
	"image"
	"image/color"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
)

// An alphaUse says whether a texture's alpha is an opacity where it is drawn.
type alphaUse uint8

const (
	alphaIgnored alphaUse = iota // every pixel shows, as in an opaque material or a map of emission
	alphaHides                   // so the colours of hidden pixels must not bleed into the others
)

// mipmaps returns an image and its halvings. Making them here gives every back end the same.
func mipmaps(img *image.NRGBA, use alphaUse) []*image.NRGBA {
	levels := []*image.NRGBA{img}
	for img.Rect.Dx() > 1 || img.Rect.Dy() > 1 {
		img = halve(img, use)
		levels = append(levels, img)
	}
	return levels
}

// halve averages light, weighed by opacity if alpha is that.
func halve(from *image.NRGBA, use alphaUse) *image.NRGBA {
	size, srgb := from.Rect.Size(), rhi.SRGB()
	half := image.Pt(max(1, size.X/2), max(1, size.Y/2))
	return gfx.Paint(half.X, half.Y, func(x, y int) color.NRGBA {
		var sum gfx.Color
		var weights, pixels float32
		for j := y * size.Y / half.Y; j < (y+1)*size.Y/half.Y; j++ {
			for i := x * size.X / half.X; i < (x+1)*size.X/half.X; i++ {
				c := gfx.Linear(from.NRGBAAt(from.Rect.Min.X+i, from.Rect.Min.Y+j))
				weight := float32(1)
				if use == alphaHides {
					weight = c.A + 1e-3
				}
				sum = gfx.Color{R: sum.R + c.R*weight, G: sum.G + c.G*weight, B: sum.B + c.B*weight, A: sum.A + c.A}
				weights += weight
				pixels++
			}
		}
		return color.NRGBA{
			R: srgb.Encode(sum.R / weights),
			G: srgb.Encode(sum.G / weights),
			B: srgb.Encode(sum.B / weights),
			A: uint8(255*sum.A/pixels + 0.5),
		}
	}).Image
}
