package rhi

import (
	"image"
	"math"
	"sync"
)

// With this many steps, the table is within half a level where the curve is steepest.
const encodeSteps = 1 << 13

// Encoder turns linear light into sRGB.
type Encoder [encodeSteps + 1]uint8

// SRGB returns the one Encoder.
var SRGB = sync.OnceValue(func() *Encoder {
	table := new(Encoder)
	for i := range table {
		x := float64(i) / encodeSteps
		y := 12.92 * x
		if x > 0.0031308 {
			y = 1.055*math.Pow(x, 1/2.4) - 0.055
		}
		table[i] = uint8(y*255 + 0.5)
	}
	return table
})

// Encode returns the level of x, which it clamps. NaN is black.
func (e *Encoder) Encode(x float32) uint8 {
	switch {
	case x >= 1:
		return 255
	case x > 0:
		return e[int(x*encodeSteps+0.5)]
	}
	return 0
}

// CopyScreen copies the pixels of a Screen into an opaque image of its size.
func CopyScreen(into *image.NRGBA, pixels []byte) {
	for y := range into.Rect.Dy() {
		row := into.Pix[(into.Rect.Dy()-1-y)*into.Stride:][:4*into.Rect.Dx()]
		copy(row, pixels[y*len(row):])
		for x := 3; x < len(row); x += 4 {
			row[x] = 255
		}
	}
}
