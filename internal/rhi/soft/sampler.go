package soft

import (
	"image"
	"image/color"
	"math"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/vec"
)

type sampler struct {
	rhi.Sampler
	levels []*image.NRGBA
}

// sample filters the image at uv, which changes by dx and dy from one pixel to the next.
func (s *sampler) sample(uv, dx, dy vec.Vec2) gfx.Color {
	whole := s.levels[0]
	size := vec.Vec2{X: float32(whole.Rect.Dx()), Y: float32(whole.Rect.Dy())}
	footprint := max(dx.Mul(size).LengthSquared(), dy.Mul(size).LengthSquared())
	if shrunk := footprint > 1; !shrunk && s.Nearest {
		at := uv.Mul(size)
		return texel(whole, wrap(floor(at.X), whole.Rect.Dx(), s.WrapU), wrap(floor(at.Y), whole.Rect.Dy(), s.WrapV))
	} else if !shrunk {
		return s.bilinear(whole, uv)
	}
	level := min(float32(math.Log2(float64(footprint)))/2, float32(len(s.levels)-1))
	finer := int(level)
	if finer == len(s.levels)-1 {
		return s.bilinear(s.levels[finer], uv)
	}
	return lerp(s.bilinear(s.levels[finer], uv), s.bilinear(s.levels[finer+1], uv), level-float32(finer))
}

func floor(x float32) int { return int(vec.ToInt32(vec.Floor(x))) }

func (s *sampler) bilinear(img *image.NRGBA, uv vec.Vec2) gfx.Color {
	width, height := img.Rect.Dx(), img.Rect.Dy()
	x, y := uv.X*float32(width)-0.5, uv.Y*float32(height)-0.5
	i, j := floor(x), floor(y)
	left, right, top, bottom := wrap(i, width, s.WrapU), wrap(i+1, width, s.WrapU), wrap(j, height, s.WrapV), wrap(j+1, height, s.WrapV)
	x, y = x-float32(i), y-float32(j)
	return lerp(lerp(texel(img, left, top), texel(img, right, top), x), lerp(texel(img, left, bottom), texel(img, right, bottom), x), y)
}

func wrap(i, n int, how gfx.Wrap) int {
	switch {
	case i >= 0 && i < n:
		return i
	case how == gfx.Repeat && n&(n-1) == 0:
		return i & (n - 1)
	case how == gfx.Clamp:
		return min(max(i, 0), n-1)
	case how == gfx.Mirror:
		i = (i%(2*n) + 2*n) % (2 * n)
		return min(i, 2*n-1-i)
	}
	return (i%n + n) % n
}

func texel(img *image.NRGBA, x, y int) gfx.Color {
	p := img.Pix[y*img.Stride+4*x:][:4]
	return gfx.Linear(color.NRGBA{R: p[0], G: p[1], B: p[2], A: p[3]})
}

func lerp(a, b gfx.Color, t float32) gfx.Color {
	return gfx.Color{R: a.R + (b.R-a.R)*t, G: a.G + (b.G-a.G)*t, B: a.B + (b.B-a.B)*t, A: a.A + (b.A-a.A)*t}
}
