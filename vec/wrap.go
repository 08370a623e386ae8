package vec

import (
	"math"

	"github.com/skein/skein/internal/kernel/columns"
)

// Wrap returns x moved by a whole number of periods into [0, period). The result is
// never period itself, even where rounding would give that, as for -1e-7 in 100.
// It is NaN if x is not finite. The period must be positive.
func Wrap(x, period float32) float32 {
	if x >= period && x < period+period {
		return x - period
	}
	if x >= period || x < -period {
		x = float32(math.Mod(float64(x), float64(period))) // exact, and so the same everywhere
	}
	if x < 0 {
		if x += period; x == period {
			return 0
		}
	}
	return x
}

// WrapAll applies [Wrap] to x[i], and returns how many were outside the range.
func WrapAll(x []float32, period float32) (outside int) {
	last := math.Nextafter32(period, 0)
	for {
		x = x[columns.FirstOutside(x, 0, last):]
		if len(x) == 0 {
			return outside
		}
		x[0], x = Wrap(x[0], period), x[1:]
		outside++
	}
}
