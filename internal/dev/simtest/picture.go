package simtest

import (
	"image"
	"image/color"
)

// ColorDistance returns the most that two colours differ by in one channel.
func ColorDistance(a, b color.NRGBA) int {
	apart := func(x, y uint8) int { return int(max(x, y) - min(x, y)) }
	return max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B), apart(a.A, b.A))
}

// Agreement returns the share of the pixels at which two pictures are within a distance.
func Agreement(a, b *image.NRGBA, distance int) float64 {
	near := 0
	for y := range a.Rect.Dy() {
		for x := range a.Rect.Dx() {
			if ColorDistance(a.NRGBAAt(x, y), b.NRGBAAt(x, y)) <= distance {
				near++
			}
		}
	}
	return float64(near) / float64(a.Rect.Dx()*a.Rect.Dy())
}
