package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skein/skein/soa"
)

// World says where a world's memory is. Its lists begin with the largest.
type World struct {
	Entities int `json:"entities"`
	Used     int `json:"used_bytes"`
	Reserved int `json:"reserved_bytes"` // with the spare room

	Components []soa.Footprint `json:"components"`
	Archetypes []soa.Footprint `json:"archetypes"` // at most 100

	ArchetypeCount int `json:"archetype_count"`
	NearEmpty      int `json:"near_empty_archetypes"` // those with fewer than 16 entities
}

const (
	listedArchetypes = 100

	// A loop over fewer rows than this costs mostly its set-up.
	nearEmpty = 16
)

// WorldOf measures the memory of a world, for [Run.World]. Call it between frames.
func WorldOf(world *soa.World) *World {
	components, archetypes := world.Footprints()
	w := &World{Entities: world.Len(), ArchetypeCount: len(archetypes)}
	for _, c := range components {
		w.Used += c.Used
		w.Reserved += c.Reserved
	}
	for _, a := range archetypes {
		if a.Entities < nearEmpty {
			w.NearEmpty++
		}
	}
	largestFirst := func(a, b soa.Footprint) int { return cmp.Compare(b.Reserved, a.Reserved) }
	slices.SortStableFunc(components, largestFirst)
	slices.SortStableFunc(archetypes, largestFirst)
	w.Components = components
	w.Archetypes = append([]soa.Footprint{}, archetypes[:min(len(archetypes), listedArchetypes)]...)
	return w
}

func (w *World) fact() string {
	if w == nil {
		return ""
	}
	text := fmt.Sprintf("%s in %s use %s of %s reserved", plural(w.Entities, "entity"),
		plural(w.ArchetypeCount, "archetype"), byteSize(int64(w.Used)), byteSize(int64(w.Reserved)))
	for i, c := range w.Components[:min(len(w.Components), 3)] {
		separator := ", "
		if i == 0 {
			separator = "; most is in "
		}
		text += fmt.Sprintf("%s%s (%s)", separator, c.Name, byteSize(int64(c.Reserved)))
	}
	return text
}
