package visibility

import (
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// A grouper is a counting sort that brings objects that look alike together.
type grouper struct {
	slots  []int32 // where each object goes
	groups []group
	index  map[look]int32
}

type look struct {
	Renderable
	mirrored bool
}

type group struct {
	look
	end int32
}

// group sorts some rows, of which there is at least one. Matrices may be nil.
func (g *grouper) group(rows []int32, looks []Renderable, matrices []vec.Affine) {
	if g.index == nil {
		g.index = map[look]int32{}
	}
	clear(g.index)
	g.slots, g.groups = append(g.slots[:0], rows...), g.groups[:0]
	var last look
	at := int32(-1)
	for i, row := range rows {
		if l := (look{looks[row], matrices != nil && matrices[row].Determinant() < 0}); l != last || at < 0 {
			var known bool
			if at, known = g.index[l]; !known {
				at, g.groups = int32(len(g.groups)), append(g.groups, group{look: l})
				g.index[l] = at
			}
			last = l
		}
		g.slots[i] = at
	}
	if len(g.groups) == 1 {
		for i := range g.slots {
			g.slots[i] = int32(i)
		}
		g.groups[0].end = int32(len(rows))
		return
	}
	for _, at := range g.slots {
		g.groups[at].end++
	}
	var sum int32
	for i := range g.groups {
		g.groups[i].end, sum = sum, sum+g.groups[i].end
	}
	for i, at := range g.slots {
		g.slots[i] = g.groups[at].end
		g.groups[at].end++
	}
}

// arrange puts the entities of the rows that were grouped in their objects' slots, and returns owners.
func (g *grouper) arrange(owners []soa.Entity, rows []int32, entities []soa.Entity) []soa.Entity {
	for i, row := range rows {
		owners[g.slots[i]] = entities[row]
	}
	return owners
}

// appendRuns cuts whichever list the objects were put in, and their owners unless that is nil.
func (g *grouper) appendRuns(
	runs []gfx.Run, instances []gfx.Instance, points []gfx.Point, owners []soa.Entity,
) []gfx.Run {
	var start int32
	for _, found := range g.groups {
		run := gfx.Run{Mesh: found.Mesh, Material: found.Material, Mirrored: found.mirrored}
		if instances != nil {
			run.Instances = instances[start:found.end]
		} else {
			run.Points = points[start:found.end]
		}
		if owners != nil {
			run.Entities = owners[start:found.end]
		}
		runs, start = append(runs, run), found.end
	}
	return runs
}
