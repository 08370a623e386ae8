package transform

import (
	"fmt"
	"slices"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
)

// A tree lists the entities that have parents, level by level, so that each level can be
// done in parallel. It is only a cache: every use first checks it against the world.
type tree struct {
	query    *soa.Query // over all that has a position
	children *soa.Query
	parent   soa.Column[soa.Entity, []soa.Entity]
	placed   func(c soa.Chunk) bool // the chunk has matrices, so its parents count

	chunks []treeChunk
	nodes  []node
	levels []int // where each ends in nodes

	found       []node // in the order of their rows
	depths      []int32
	path, order []int32
	first       int // of the level under way
	body        func(w *jobs.Worker, lo, hi int)
}

type treeChunk struct {
	soa.Chunk
	entities, parents []soa.Entity
	firstNode         int32 // in found
}

type place struct{ chunk, row int32 }

type node struct {
	entity, parent soa.Entity
	at, above      place
	up             int32 // the parent's node, or one of the constants
}

const (
	root   = -1 // the parent has no parent
	orphan = -2 // the parent is gone
)

// newTree returns a tree whose descend calls visit on ranges of nodes.
func newTree(q *soa.Query, p Poses, visit func(lo, hi int)) *tree {
	matrix := soa.ReadOptional(q, p.Matrix)
	t := &tree{query: q, children: q.Access().Query().With(p.Position, p.Parent, p.Matrix), parent: soa.ReadOptional(q, p.Parent), placed: matrix.Present}
	t.body = func(_ *jobs.Worker, lo, hi int) { visit(t.first+lo, t.first+hi) }
	return t
}

// update makes the tree agree with the world. With no children, it lists no chunks.
func (t *tree) update() error {
	t.chunks = t.chunks[:0]
	if t.children.Count() == 0 {
		t.nodes, t.levels = t.nodes[:0], t.levels[:0]
		return nil
	}
	count := 0
	for c := range t.query.Chunks() {
		chunk := treeChunk{Chunk: c, entities: c.Entities(), firstNode: int32(count)}
		if t.placed(c) {
			chunk.parents = t.parent.In(c)
		}
		t.chunks, count = append(t.chunks, chunk), count+len(chunk.parents)
	}
	if count == len(t.nodes) && t.holds() {
		return nil
	}
	return t.rebuild()
}

func (t *tree) has(at place, e soa.Entity) bool {
	return int(at.chunk) < len(t.chunks) && int(at.row) < len(t.chunks[at.chunk].entities) && t.chunks[at.chunk].entities[at.row] == e
}

func (t *tree) holds() bool {
	for i := range t.nodes {
		n := &t.nodes[i]
		if !t.has(n.at, n.entity) {
			return false
		}
		if parents := t.chunks[n.at.chunk].parents; parents == nil || parents[n.at.row] != n.parent {
			return false
		}
		if n.up != orphan {
			if !t.has(n.above, n.parent) {
				return false
			}
		} else if _, _, back := t.query.Locate(n.parent); back {
			return false
		}
	}
	return true
}

func (t *tree) rebuild() error {
	t.found, t.nodes, t.levels = t.found[:0], t.nodes[:0], t.levels[:0]
	for i := range t.chunks {
		for row, parent := range t.chunks[i].parents {
			n := node{entity: t.chunks[i].entities[row], parent: parent, at: place{int32(i), int32(row)}, up: orphan}
			if chunk, row, ok := t.query.Locate(parent); ok {
				if n.above, n.up = (place{int32(chunk), int32(row)}), root; t.chunks[chunk].parents != nil {
					n.up = t.chunks[chunk].firstNode + int32(row)
				}
			}
			t.found = append(t.found, n)
		}
	}
	if err := t.measureDepths(); err != nil {
		t.levels = t.levels[:0]
		return err
	}
	// A counting sort by depth, after which each cursor rests at its level's end.
	sum := 0
	for level, count := range t.levels {
		t.levels[level], sum = sum, sum+count
	}
	t.nodes, t.order = slices.Grow(t.nodes, sum)[:sum], t.order[:0]
	for _, depth := range t.depths {
		t.order = append(t.order, int32(t.levels[depth-1]))
		t.levels[depth-1]++
	}
	for i, n := range t.found {
		if n.up >= 0 {
			n.up = t.order[n.up]
		}
		t.nodes[t.order[i]] = n
	}
	return nil
}

// measureDepths sets each node's depth, from 1, and counts those of each in levels.
func (t *tree) measureDepths() error {
	const onPath = -1
	t.depths = slices.Grow(t.depths[:0], len(t.found))[:len(t.found)]
	clear(t.depths)
	for i := range t.found {
		at, depth := int32(i), int32(0)
		for t.path = t.path[:0]; at >= 0 && t.depths[at] == 0; at = t.found[at].up {
			t.path, t.depths[at] = append(t.path, at), onPath
		}
		if at >= 0 {
			if depth = t.depths[at]; depth == onPath {
				return fmt.Errorf("%v has %v for a parent: %w", t.found[at].entity, t.found[at].parent, ErrCycle)
			}
		}
		for _, below := range slices.Backward(t.path) {
			if depth++; int(depth) > len(t.levels) {
				t.levels = append(t.levels, 0)
			}
			t.depths[below] = depth
			t.levels[depth-1]++
		}
	}
	return nil
}

// descend visits every node, each after its parent.
func (t *tree) descend(w *jobs.Worker) {
	t.first = 0
	for _, end := range t.levels {
		w.For(end-t.first, t.body)
		t.first = end
	}
}
