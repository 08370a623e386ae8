package visibility

import (
	"slices"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/grow"
)

// A grouper is a counting sort that brings objects that look alike together.
//
// Each look has a group for its full detail, and straight after that one for each further level. A group becomes a run
// for each of its meshes, and those runs share their objects.
type grouper struct {
	groups  []group
	meshes  []Renderable       // of all the groups
	index   map[groupKey]int32 // the first group of each look
	skinned bool               // one of the groups is

	groupOf []int32 // by object
	sorted  []int32 // the rows, by group
}

type groupKey struct {
	look
	mirrored bool
}

type group struct {
	start, end         int32 // its objects, once they are sorted
	firstMesh, endMesh int32
	mirrored           bool
	skinned            bool // one of its meshes has a skeleton

	// These come from the model, if there is one.
	below  float32 // the Below of its level, or 0 for the full detail
	facing gfx.Facing
	idle   asset.Ref[gfx.Clip]
}

// group returns some rows, of which there is at least one, in the order of their groups. It may overwrite them.
func (g *grouper) group(rows []int32, b *batch, balls spheres, gauge *gauge) []int32 {
	if g.index == nil {
		g.index = map[groupKey]int32{}
	}
	clear(g.index)
	g.groups = g.groups[:0]
	g.meshes = g.meshes[:0]
	g.skinned = false
	g.groupOf = grow.Scratch(g.groupOf, len(rows))
	if b.alike(rows) {
		g.addLook(b.store, b.key(rows[0]))
		g.groups[0].end = int32(len(rows))
	} else {
		g.assign(rows, b)
		rows = g.sort(rows)
	}

	// Each level takes the small objects from the one before. The sort is over, so groupOf is spare.
	for i := 1; i < len(g.groups); i++ {
		finer, level := &g.groups[i-1], &g.groups[i]
		if level.below > 0 {
			level.end = finer.end
			large := gauge.partition(rows[finer.start:finer.end], g.groupOf, &balls, level.below)
			finer.end = finer.start + int32(large)
			level.start = finer.end
		}
	}
	return rows
}

// assign gives each row the first group of its look.
func (g *grouper) assign(rows []int32, b *batch) {
	var last groupKey
	at := int32(-1)
	for i, row := range rows {
		if key := b.key(row); key != last || at < 0 {
			var known bool
			at, known = g.index[key]
			if !known {
				at = g.addLook(b.store, key)
			}
			last = key
		}
		g.groupOf[i] = at
	}
}

func (b *batch) key(row int32) groupKey {
	return groupKey{look: b.look(int(row)), mirrored: b.mirrored(row)}
}

// alike reports whether some rows all have one key, as those of a crowd usually do.
func (b *batch) alike(rows []int32) bool {
	if !allEqual(b.looks, rows) || !allEqual(b.models, rows) {
		return false
	}
	return b.matrices == nil || !slices.ContainsFunc(rows, b.mirrored)
}

// allEqual reports whether a column, which may be nil, has one value in some rows.
func allEqual[T comparable](column []T, rows []int32) bool {
	if column == nil {
		return true
	}
	first := column[rows[0]]
	for _, row := range rows {
		if column[row] != first {
			return false
		}
	}
	return true
}

func (b *batch) mirrored(row int32) bool {
	return b.matrices != nil && b.matrices[row].Determinant() < 0
}

// addLook adds the groups of a look, and returns the first.
func (g *grouper) addLook(store *asset.Store, key groupKey) int32 {
	first := int32(len(g.groups))
	g.index[key] = first
	like := group{mirrored: key.mirrored}
	model := key.drawnAs(store)
	if model == nil {
		g.addGroup(store, like, []gfx.Part{{Mesh: key.Mesh}}, key.Material)
		return first
	}
	like.facing = model.Facing
	like.idle = model.Idle
	g.addGroup(store, like, model.Parts, key.Material)
	for _, level := range model.Levels {
		like.below = level.Below
		g.addGroup(store, like, level.Parts, key.Material)
	}
	return first
}

func (g *grouper) addGroup(store *asset.Store, added group, parts []gfx.Part, fallback asset.Ref[gfx.Material]) {
	added.firstMesh = int32(len(g.meshes))
	eachMesh(store, parts, fallback, func(part Renderable) {
		g.meshes = append(g.meshes, part)
		added.skinned = added.skinned || gfx.Meshes.Get(store, part.Mesh).Skeleton != nil
	})
	added.endMesh = int32(len(g.meshes))
	g.skinned = g.skinned || added.skinned
	g.groups = append(g.groups, added)
}

func (g *grouper) sort(rows []int32) []int32 {
	groups := g.groups
	for _, at := range g.groupOf {
		groups[at].end++
	}
	var sum int32
	for i := range groups {
		count := groups[i].end
		groups[i].start, groups[i].end = sum, sum
		sum += count
	}
	g.sorted = grow.Scratch(g.sorted, len(rows))
	for i, at := range g.groupOf {
		g.sorted[groups[at].end] = rows[i]
		groups[at].end++
	}
	return g.sorted
}

// appendRuns cuts up the lists of a run that holds all the sorted objects.
func (g *grouper) appendRuns(runs []gfx.Run, all *gfx.Run) []gfx.Run {
	runs = slices.Grow(runs, len(g.meshes)) // so that a level that comes into view allocates nothing
	for _, found := range g.groups {
		if found.start == found.end {
			continue
		}
		run := gfx.Run{Mirrored: found.mirrored, Facing: found.facing}
		if all.Instances != nil {
			run.Instances = all.Instances[found.start:found.end]
		} else {
			run.Points = all.Points[found.start:found.end]
		}
		if all.Entities != nil {
			run.Entities = all.Entities[found.start:found.end]
		}
		if found.skinned {
			run.Poses = all.Poses[found.start:found.end]
		}
		for _, part := range g.meshes[found.firstMesh:found.endMesh] {
			run.Mesh, run.Material = part.Mesh, part.Material
			runs = append(runs, run)
		}
	}
	return runs
}
