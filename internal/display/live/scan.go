package live

import (
	"time"

	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/soa"
)

// A scan looks at the clock once in this many slots.
const slotsPerCheck = 1024

// A scan visits the entities over any number of turns. It goes by slot and not by row, because rows are reordered
// between turns, while an entity keeps its slot. So it meets each entity that lives throughout exactly once.
type scan struct {
	world *soa.World
	next  int // the first slot that has not been visited
}

// advance visits entities until visit returns false or none is left, and reports true; or else until the deadline.
func (s *scan) advance(deadline time.Time, visit func(e soa.Entity) (more bool)) (finished bool) {
	slots := private.Of(s.world)
	for end := slots.Slots(); s.next < end; {
		e, used := slots.EntityAt(s.next)
		s.next++
		if used && !visit(e) {
			return true
		}
		if s.next%slotsPerCheck == 0 && time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// findByID returns a task that calls found with the entity that has an id, in the turn in which it finds that.
// It tries a slot first, which may be any number.
func findByID(world *soa.World, id uint64, slot int, found func(e soa.Entity)) taskFunc {
	missed := func(e soa.Entity) bool {
		if idOf(world, e) != id {
			return true
		}
		found(e)
		return false
	}
	all := scan{world: world}
	return func(deadline time.Time) bool {
		// Until slots are reused they are taken in order, from 1.
		for _, likely := range []int{slot, int(id + 1)} {
			if e, used := private.Of(world).EntityAt(likely); used && !missed(e) {
				return true
			}
		}
		return all.advance(deadline, missed)
	}
}
