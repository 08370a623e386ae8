package tree

import (
	"math/bits"
	"slices"

	"github.com/skein/skein/internal/kernel/grid"
)

// Cull appends the ids of the spheres that touch the planes' region. The ids must be by Ref.
func (t *Tree) Cull(visible []int32, planes *grid.Planes) []int32 {
	v := t.view(true, false)
	for _, node := range t.crown {
		visible = t.cullBelow(visible, v, planes, t.crownLevel, node)
	}
	return visible
}

func (t *Tree) cullBelow(visible []int32, v *view, planes *grid.Planes, level int, index int32) []int32 {
	node := &t.nodes[index]
	crossed := planes.Crosses(node, &v.nodes.Radii[index]) & firstLanes(width(node))
	for ; crossed != 0; crossed &= crossed - 1 {
		child := node.Children[bits.TrailingZeros32(crossed)]
		if level > 0 {
			visible = t.cullBelow(visible, v, planes, level-1, child)
			continue
		}
		visible = slices.Grow(visible, grid.Lanes)
		run := grid.Run{Lo: t.Starts[child], Hi: t.Starts[child+1]}
		n := grid.Cull(visible[len(visible):cap(visible)], &v.points, run, 0, planes)
		visible = visible[:len(visible)+n]
	}
	return visible
}
