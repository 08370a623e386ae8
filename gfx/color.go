package gfx

import (
	"image/color"

	"github.com/skein/skein/vec"
)

// Color is linear light, which may exceed 1, and an opacity that it is not multiplied by.
type Color struct{ R, G, B, A float32 }

// White is opaque white.
var White = Color{1, 1, 1, 1}

// Hex returns the opaque colour that a web page would write as #RRGGBB.
func Hex(rgb uint32) Color { return Linear(Tint(rgb)) }

// Tint is like [Hex] for a colour of eight bits a channel.
func Tint(rgb uint32) color.NRGBA {
	return color.NRGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 255}
}

// Linear returns the light that an sRGB colour stands for. It is the same on every target.
func Linear(c color.NRGBA) Color {
	return Color{decoded[c.R], decoded[c.G], decoded[c.B], float32(c.A) / 255}
}

var decoded = func() (table [256]float32) {
	for i := range table {
		x := float32(i) / 255
		if table[i] = x / 12.92; x > 0.04045 {
			table[i] = vec.Exp(2.4 * vec.Log((x+0.055)/1.055))
		}
	}
	return table
}()

// Scale returns c with its light multiplied by k.
func (c Color) Scale(k float32) Color { return Color{c.R * k, c.G * k, c.B * k, c.A} }

// WithAlpha returns c with another opacity.
func (c Color) WithAlpha(a float32) Color { return Color{c.R, c.G, c.B, a} }
