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
	levels []gfx.Level
	facing gfx.Facing
	idle   asset.Ref[gfx.Clip]
}

// group returns some rows, of which there is at least one, in the order of their groups.
func (g *grouper) group(rows []int32, b *batch, balls spheres, gauge *gauge) []int32 {
	if g.index == nil {
		g.index = map[groupKey]int32{}
	}
	clear(g.index)
	g.groups = g.groups[:0]
	g.meshes = g.meshes[:0]
	g.skinned = false
	g.groupOf = grow.Scratch(g.groupOf, len(rows))

	for lo := 0; lo < len(rows); {
		key, n := b.leadingLook(rows[lo:])
		first, known := g.index[key]
		if !known {
			first = g.addLook(b.store, key)
		}
		groupOf := g.groupOf[lo : lo+n]
		for i := range groupOf {
			groupOf[i] = first
		}
		if levels := g.groups[first].levels; len(levels) > 0 {
			gauge.addLevels(groupOf, rows[lo:lo+n], &balls, levels)
		}
		lo += n
	}
	if len(g.groups) == 1 {
		g.groups[0].end = int32(len(rows))
		return rows
	}
	return g.sort(rows)
}

// leadingLook returns the key of the first of some rows, and how many in a row have that.
func (b *batch) leadingLook(rows []int32) (key groupKey, n int) {
	key = groupKey{look: b.look(int(rows[0])), mirrored: b.mirrored(rows[0])}
	for n = 1; n < len(rows); n++ {
		row := rows[n]
		if b.look(int(row)) != key.look || b.matrices != nil && b.mirrored(row) != key.mirrored {
			break
		}
	}
	return key, n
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
	like.levels = model.Levels
	like.facing = model.Facing
	like.idle = model.Idle
	g.addGroup(store, like, model.Parts, key.Material)
	for _, level := range model.Levels {
		g.addGroup(store, like, level.Parts, key.Material)
	}
	return first
}

func (g *grouper) addGroup(store *asset.Store, added group, parts []gfx.Part, fallback asset.Ref[gfx.Material]) {
	added.firstMesh = int32(len(g.meshes))
	eachMesh(store, parts, fallback, 1, func(part Renderable) {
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
