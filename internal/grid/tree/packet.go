package tree

import (
	"math"

	"github.com/skein/skein/internal/kernel/grid"
)

// packet searches for the nearest points to all the points of a group at once, a lane for each.
// It is the search of nearest.go, but enters a child if any lane could gain from it.
type packet struct {
	tree   *Tree
	view   *view
	groups int       // that it has offered to the lanes
	empty  grid.Rank // what a place holds until a point enters it: the least entry that is too far
	lanes  grid.Packet
	query  grid.Query // the group's box, which puts children in order
}

// search fills the ranks for a group of source, with the limits and layers that are in own.
func (p *packet) search(source *Tree, group int, own *searchers, k int) {
	first, n := source.Group(group)
	p.lanes.Space = p.tree.space
	p.query.Space = p.tree.space
	p.query.Box = source.Boxes[group]
	p.lanes.Wanted = own.wanted

	p.empty = grid.Rank{} // an idle lane keeps 0, which nothing is below
	for lane := range grid.Lanes {
		slot := first + min(lane, n-1)
		for axis := range p.lanes.Centers {
			p.lanes.Centers[axis][lane] = source.Points[axis][slot]
		}
		p.lanes.Self[lane] = source.selfIn(p.tree, slot)
	}
	for lane, limit := range own.limits[:n] {
		*p.empty.Lane(lane) = grid.MakeEntry(uint32(limit), 0)
	}
	p.lanes.Reset(k, &p.empty)
	p.visit(p.tree.top(), p.tree.root())
}

// found writes the ids in a lane's list, and returns how many there are. ids has room for a full list.
func (p *packet) found(ids []int32, lane int) int {
	ranks, empty := p.lanes.Ranks[:len(ids)], *p.empty.Lane(lane)
	for place := range ids {
		entry := *ranks[place].Lane(lane)
		if entry == empty {
			return place
		}
		ids[place] = int32(entry.ID())
	}
	return len(ids)
}

// selfIn returns the id that the point in a slot must skip when it searches target.
func (t *Tree) selfIn(target *Tree, slot int) int32 {
	if target != t {
		return noID
	}
	return int32(t.ID(slot))
}

// visit searches below a node.
func (p *packet) visit(level int, index int32) {
	var f frontier
	t := p.tree
	f.reset()
	f.push(&p.query, t, level, index)
	for {
		c, ok := f.pop(p.lanes.Furthest)
		if !ok {
			return
		}
		node, layers := &t.nodes[c.parent], uint32(math.MaxUint32)
		if len(p.view.nodes.Layers) > 0 {
			layers = p.view.nodes.Layers[c.parent][c.lane]
		}
		switch index := node.Children[c.lane]; {
		case !p.lanes.Reaches(node, c.lane, t.least[c.parent][c.lane], layers):
		case c.level == 0:
			p.groups++
			p.lanes.Admit(&p.view.points, grid.Run{Lo: t.Starts[index], Hi: t.Starts[index+1]})
		case f.full():
			p.visit(c.level-1, index)
		default:
			f.push(&p.query, t, c.level-1, index)
		}
	}
}
