package gfx

import (
	"fmt"
	"image"
	"image/color"

	"github.com/skein/skein/asset"
)

// MaxTextureSize is the longest side that a texture or a picture can have, in pixels.
const MaxTextureSize = 16384

// Textures is the kind of asset that a [Texture] is. No texture is white, and a missing
// one is chequered in magenta and black.
var Textures = asset.NewKind(asset.KindConfig[Texture]{Name: "texture", Prepare: (*Texture).prepare, Builtin: builtinTextures})

// Dot is a built-in texture: a white disc that fades towards its rim.
var Dot = Textures.Named("dot")

// Texture is an sRGB image.
type Texture struct{ Image *image.NRGBA }

// Paint returns a texture whose pixels come from a function.
func Paint(width, height int, at func(x, y int) color.NRGBA) *Texture {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			img.SetNRGBA(x, y, at(x, y))
		}
	}
	return &Texture{img}
}

func (t *Texture) prepare() error {
	var size image.Point
	if t.Image != nil {
		size = t.Image.Rect.Size()
	}
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > MaxTextureSize {
		return fmt.Errorf("it is %d by %d pixels, and each side must be from 1 to %d", size.X, size.Y, MaxTextureSize)
	}
	return nil
}

func builtinTextures() map[string]*Texture {
	return map[string]*Texture{
		"":        Paint(1, 1, func(_, _ int) color.NRGBA { return Tint(0xffffff) }),
		"black":   Paint(1, 1, func(_, _ int) color.NRGBA { return Tint(0) }),
		"missing": Paint(64, 64, func(x, y int) color.NRGBA { return Tint(uint32(0xff00ff * ((x/8 + y/8) % 2))) }),
		"dot": Paint(32, 32, func(x, y int) color.NRGBA {
			inside := max(0, 961-(2*x-31)*(2*x-31)-(2*y-31)*(2*y-31))
			return color.NRGBA{R: 255, G: 255, B: 255, A: uint8(255 * inside * inside / (961 * 961))}
		}),
	}
}

// Map is a texture as a material uses it.
type Map struct {
	Texture      asset.Ref[Texture]
	WrapU, WrapV Wrap
	Nearest      bool // magnified pixels stay square
	SecondUV     bool // it follows Vertex.UV2
}

// Wrap says what lies beyond the edge of a texture.
type Wrap uint8

// The ways to wrap.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// EnumNames names the ways for tools.
func (Wrap) EnumNames() []string { return []string{"repeat", "clamp", "mirror"} }
