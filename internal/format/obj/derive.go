package obj

// A material has no map of opacity and no way to change a map's levels, so map_d and -mm make new images.

import (
	"image"
	"image/color"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

// maxDerivedPixels bounds the images that are made for one model, as a line of text can ask for a large one.
const maxDerivedPixels = 2 * gfx.MaxTextureSize * gfx.MaxTextureSize

// levels turn a value from 0 to 1 into base + gain × value.
type levels struct{ base, gain float32 }

var plainLevels = levels{gain: 1}

func (l levels) apply(value uint8) uint8 {
	return uint8(vec.Clamp(float32(255*l.base)+float32(l.gain*float32(value)), 0, 255) + 0.5)
}

// A recipe says how to make an image.
type recipe struct {
	colors *gfx.Texture // nil for white
	levels levels

	mask       *gfx.Texture // nil to keep the opacity of the colours
	channel    string       // of the mask, as -imfchan names it, or empty to choose
	maskLevels levels
}

type derivedImage struct {
	index int       // into the model's images
	blend gfx.Blend // what its opacity needs
}

// derive returns the image of a recipe, and adds it to the model if it is new. It fails past the limit.
func (r *reader) derive(how recipe, source *textureMap) (made derivedImage, ok bool) {
	if made, ok := r.derived[how]; ok {
		return made, true
	}
	size := how.size()
	if size.X*size.Y > maxDerivedPixels-r.derivedPixels {
		r.ignored.add("map_d and -mm, past the limit of their images", source.place)
		return made, false
	}
	r.derivedPixels += size.X * size.Y
	texture := how.paint(size)
	made = derivedImage{index: len(r.model.Images), blend: blendFor(texture.Image)}
	r.derived[how] = made
	r.model.Images = append(r.model.Images, texture)
	return made, true
}

// size is that of the image with more pixels.
func (how recipe) size() (size image.Point) {
	for _, t := range []*gfx.Texture{how.colors, how.mask} {
		if t != nil && t.Image.Rect.Dx()*t.Image.Rect.Dy() > size.X*size.Y {
			size = t.Image.Rect.Size()
		}
	}
	return size
}

func (how recipe) paint(size image.Point) *gfx.Texture {
	if how.channel == "" && how.mask != nil && how.meansAlpha() {
		how.channel = "m"
	}
	stretched := func(t *gfx.Texture, x, y int) color.NRGBA {
		box := t.Image.Rect
		return t.Image.NRGBAAt(box.Min.X+x*box.Dx()/size.X, box.Min.Y+y*box.Dy()/size.Y)
	}
	return gfx.Paint(size.X, size.Y, func(x, y int) color.NRGBA {
		c := gfx.Tint(0xffffff)
		if how.colors != nil {
			c = stretched(how.colors, x, y)
			c.R, c.G, c.B = how.levels.apply(c.R), how.levels.apply(c.G), how.levels.apply(c.B)
		}
		if how.mask != nil {
			c.A = how.maskLevels.apply(channelOf(stretched(how.mask, x, y), how.channel))
		}
		return c
	})
}

// meansAlpha reports whether the mask is in its image's alpha, and not its brightness. Exporters name a colour map as
// map_d too when they mean its alpha, even if that is opaque all over.
func (how recipe) meansAlpha() bool {
	return !how.mask.Image.Opaque() || how.mask == how.colors && !isGrey(how.mask.Image)
}

func isGrey(img *image.NRGBA) bool {
	for p := img.Pix; len(p) >= 4; p = p[4:] {
		if p[0] != p[1] || p[1] != p[2] {
			return false
		}
	}
	return true
}

func channelOf(c color.NRGBA, channel string) uint8 {
	switch channel {
	case "r":
		return c.R
	case "g":
		return c.G
	case "b":
		return c.B
	case "m": // the matte
		return c.A
	}
	return uint8((299*int(c.R) + 587*int(c.G) + 114*int(c.B) + 500) / 1000) // the luminance
}

// blendFor cuts holes if most of what shows in an image is opaque, as in a leaf with soft edges. Cut-outs hide each
// other rightly within one mesh, and blended triangles do not.
func blendFor(img *image.NRGBA) gfx.Blend {
	const margin = 16 // for the noise of JPEG
	var solid, partial int
	for i := 3; i < len(img.Pix); i += 4 {
		switch alpha := img.Pix[i]; {
		case alpha > 255-margin:
			solid++
		case alpha >= margin:
			partial++
		}
	}
	if 2*partial > solid {
		return gfx.Blended
	}
	return gfx.Masked
}
