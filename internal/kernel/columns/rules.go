package columns

//go:generate go tool skeinc

import "math"

//skein:rule slices
func addScaled(env *float32, dst *float32, src float32) { *dst += src * *env }

//skein:rule slices
func mix(env *float32, dst *float32, from, to, weight float32) { *dst = from + (to-from)*(weight**env) }

//skein:rule slices
func scale(env *float32, x *float32) { *x *= *env }

type bounds struct{ least, most float32 }

//skein:rule slices
func clamp(env *bounds, x *float32) {
	if *x < env.least {
		*x = env.least
	}
	if *x > env.most {
		*x = env.most
	}
}

func norm(x, y, z float32) float32 { return float32(math.Sqrt(float64(x*x + y*y + z*z))) }

//skein:rule slices
func length(dst *float32, x, y, z float32) { *dst = norm(x, y, z) }

//skein:rule slices
func normalize(x, y, z *float32) {
	n := norm(*x, *y, *z)
	if n == 0 {
		*x, *y, *z = 0, 0, 0
		return
	}
	*x, *y, *z = *x/n, *y/n, *z/n
}

//skein:rule slices
func choose(env *float32, dst *float32, test, below, other float32) {
	*dst = other
	if test < *env {
		*dst = below
	}
}

// AddScaled adds src[i]*s to dst[i].
func AddScaled(dst, src []float32, s float32) { addScaledSlices(&s, dst, src) }

// Mix sets dst[i] to the point weights[i]*k of the way from from[i] to to[i].
func Mix(dst, from, to, weights []float32, k float32) { mixSlices(&k, dst, from, to, weights) }

// Scale multiplies x[i] by s.
func Scale(x []float32, s float32) { scaleSlices(&s, x) }

// Clamp raises x[i] to least if it is less, and then lowers it to most if it is greater.
func Clamp(x []float32, least, most float32) { clampSlices(&bounds{least: least, most: most}, x) }

// Length sets dst[i] to the length of (x[i], y[i], z[i]).
func Length(dst, x, y, z []float32) { lengthSlices(dst, x, y, z) }

// Normalize divides each (x[i], y[i], z[i]) by its length, or zeroes it if that is zero.
func Normalize(x, y, z []float32) { normalizeSlices(x, y, z) }

// Select sets dst[i] to below[i] if test[i] < limit, and otherwise to other[i].
func Select(dst, test []float32, limit float32, below, other []float32) {
	chooseSlices(&limit, dst, test, below, other)
}
