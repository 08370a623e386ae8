package grid

import "github.com/skein/skein/internal/kernel"

// Axis maps a coordinate to a cell. Points beyond the ends fall in the end cells.
type Axis struct {
	Origin float32
	Scale  float32 // cells per unit
	Last   float32 // the number of the last cell
	Stride int32   // what one cell along this axis adds to a key
}

// Cell returns the cell of x, which is in range even if x is NaN.
func (a *Axis) Cell(x float32) int32 {
	t := positive((x - a.Origin) * a.Scale)
	if t > a.Last {
		t = a.Last
	}
	return int32(t)
}

func positive(x float32) float32 {
	if x > 0 {
		return x
	}
	return 0
}

// Keys sets dst[i] to the key of the cell of (x[i], y[i], z[i]), for at most
// [kernel.MaxSpan] points that are not NaN. Its slices need no spare elements.
func Keys(dst []uint32, x, y, z []float32, axes *[3]Axis) {
	done := 0
	if set := kernel.Active(); set != kernel.Go && len(dst) >= Lanes {
		done = len(dst) &^ (Lanes - 1)
		keys(set, dst[:done], x[:done], y[:done], z[:done], axes)
	}
	for i := done; i < len(dst); i++ {
		dst[i] = uint32(axes[0].Cell(x[i]) + axes[1].Cell(y[i])*axes[1].Stride + axes[2].Cell(z[i])*axes[2].Stride)
	}
}

// Picked is keys, each with an id.
type Picked struct{ Keys, IDs []uint32 }

// Pick writes to dst the keys from lo up to hi, with first plus their indices as ids, and returns
// how many there are. Keys must be below 2³¹ and not empty, and dst must have room for all.
func Pick(dst *Picked, keys []uint32, lo, hi, first uint32) (n int) {
	if set := kernel.Active(); set != kernel.Go {
		return pick(set, dst, keys, lo, hi, first)
	}
	picked, ids := dst.Keys, dst.IDs[:len(dst.Keys)]
	for i, key := range keys {
		picked[n], ids[n] = key, first+uint32(i)
		n += One(key-lo < hi-lo)
	}
	return n
}
