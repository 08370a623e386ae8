package transform

import (
	"fmt"
	"log/slog"
	"sync/atomic"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

const (
	// inspectionPeriod is the number of steps from one inspection of a chunk to the next.
	inspectionPeriod = 128

	// A step's rounding error earns a warning only if it exceeds both of these. The first is a share
	// of the whole step, so that losing one tiny component of a velocity does not count. The second is
	// in units a second, since whatever slows to a halt ends with steps that are rounded away,
	// wherever it is.
	toleratedShare = 0.1
	toleratedSpeed = 0.05
)

// A precisionCheck warns, once, when positions are so large that rounding them to float32 spoils
// the motion of a step. It only reads the world, and no result depends on it.
type precisionCheck struct {
	log    *slog.Logger
	warned atomic.Bool // is atomic because chunks are inspected in parallel
}

// due reports whether it is a chunk's turn. The turns are staggered, to spread the cost over the steps.
func (pc *precisionCheck) due(ctx systems.Context, c soa.Chunk) bool {
	return uint64(c.Index())%inspectionPeriod == ctx.Step()%inspectionPeriod && !pc.warned.Load()
}

// inspect examines the step that a chunk is about to take.
func (pc *precisionCheck) inspect(c soa.Chunk, positions, velocities vec.Vec3s, dt float32) {
	// Rounding changes a coordinate by at most 2^-24 of itself, and so moves a point by less than
	// 2^-23 of its largest coordinate. That lets a kernel rule out a chunk near the origin.
	toleratedDistance := toleratedSpeed * dt
	if within(positions, toleratedDistance*(1<<23)) {
		return
	}
	for i := range c.Len() {
		from := positions.At(i)
		intended := velocities.At(i).Scale(dt)
		actual := from.Add(intended).Sub(from)

		// This is NaN for a position or a velocity that is not finite, and then fails both tests.
		error2 := actual.Sub(intended).LengthSquared()
		if error2 > toleratedDistance*toleratedDistance &&
			error2 > toleratedShare*toleratedShare*intended.LengthSquared() {
			pc.warn(c.Entities()[i], from, intended, actual)
			return
		}
	}
}

func (pc *precisionCheck) warn(e soa.Entity, position, intended, actual vec.Vec3) {
	if !pc.warned.CompareAndSwap(false, true) {
		return
	}
	percent := 100 * actual.Sub(intended).Length() / intended.Length()
	pc.log.Warn(fmt.Sprintf("float32 is too coarse for the motion of %v at %v: "+
		"a step of %.3g is rounded to %.3g, an error of %.0f%%; "+
		"keep positions nearer the origin, or take fewer steps a second",
		e, position, intended, actual, percent))
}

// within reports whether all coordinates are in [-limit, limit].
func within(positions vec.Vec3s, limit float32) bool {
	for _, column := range axes(positions) {
		if vec.FirstOutside(column, -limit, limit) < len(column) {
			return false
		}
	}
	return true
}
