package vector

import (
	"math"
	"reflect"

	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/soa"
)

// GatherFloats returns a floating-point field of many entities, with NaN for those that lack it. If they are
// scattered, it takes a fraction of the time of a getter for each.
func GatherFloats(world *soa.World, field soa.Field, entities []soa.Entity) []float64 {
	bits := make([]uint64, len(entities))
	missing := make([]bool, len(entities))
	private.Of(world).GatherBits(field, entities, bits, missing)

	narrow := field.Type().Kind() == reflect.Float32
	values := make([]float64, len(entities))
	for i, b := range bits {
		switch {
		case missing[i]:
			values[i] = math.NaN()
		case narrow:
			values[i] = float64(math.Float32frombits(uint32(b)))
		default:
			values[i] = math.Float64frombits(b)
		}
	}
	return values
}
