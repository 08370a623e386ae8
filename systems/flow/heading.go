package flow

import (
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// A heading is a direction, as three signed bytes with X in the lowest. So a rule fetches it in one go.
type heading int32

// inTheOpen is the escape of a cell from which every move is allowed. It has no direction.
const inTheOpen heading = 1 << 24

// headingOf takes a direction none of whose components is beyond 1 or -1.
func headingOf(d vec.Vec3) heading {
	byteOf := func(x float32) heading { return heading(x*127) & 0xff }
	return byteOf(d.X) | byteOf(d.Y)<<8 | byteOf(d.Z)<<16
}

func (h heading) direction() vec.Vec3 {
	return vec.Vec3{X: float32(h << 24 >> 24), Y: float32(h << 16 >> 24), Z: float32(h << 8 >> 24)}.Normalize()
}

// aim sets the headings in some tiles, once all distances are stored.
func (s *solver) aim(_ *jobs.Worker, lo, hi int) {
	for tile := lo; tile < hi; tile++ {
		first, end := s.slotsOf(tile)
		s.fetch(first, end)
		for slot := first; slot < end; slot++ {
			switch cell, distance := s.cell[slot], s.known[slot]; {
			case s.links[slot] == inHalo:
			case s.cost[slot] == infinity:
				s.heading[cell] = s.blocked[cell]
			case distance == 0 || distance == infinity:
				s.heading[cell] = 0
			default:
				s.heading[cell] = headingOf(s.downhill(slot))
			}
		}
	}
}

// downhill returns the upwind gradient: on each axis, the drop to the lower of the two neighbours, if that is below.
// It takes more directions than the moves do, and yet whoever follows it leaves the cell for a lower one.
func (s *solver) downhill(slot int32) (way vec.Vec3) {
	var steepest float32
	for _, pair := range s.straight {
		best, drop := pair[0], s.drop(slot, pair[0])
		if other := s.drop(slot, pair[1]); other > drop {
			best, drop = pair[1], other
		}
		if drop > 0 {
			way = way.Add(s.moves[best].way.Scale(drop))
			steepest = max(steepest, drop)
		}
	}
	if steepest > 0 {
		return vec.Vec3{X: way.X / steepest, Y: way.Y / steepest, Z: way.Z / steepest}
	}
	// The path goes diagonally, between costlier cells.
	for i := range s.moves {
		if drop := s.drop(slot, i); drop > steepest {
			way = s.moves[i].way
			steepest = drop
		}
	}
	return way
}

// drop returns by how much a move lowers the distance, or 0 if it is not allowed.
func (s *solver) drop(slot int32, move int) float32 {
	if s.links[slot]&(1<<move) == 0 {
		return 0
	}
	return s.known[slot] - s.known[slot+s.moves[move].offset]
}
