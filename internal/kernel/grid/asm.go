//go:build (amd64 || arm64) && !purego

package grid

import "github.com/skein/skein/internal/kernel"

//go:noescape
func keys(set kernel.Set, dst []uint32, x, y, z []float32, axes *[3]Axis)

//go:noescape
func pick(set kernel.Set, dst *Picked, keys []uint32, lo, hi, first uint32) int

//go:noescape
func bounds(set kernel.Set, box *Box, points *Points, first, n int)

//go:noescape
func descend(set kernel.Set, query *Query, dst []int32, src *Nodes, list []int32) int

//go:noescape
func pair(set kernel.Set, pairing *Pairing, lanes int, src *Groups, starts []uint32, list []int32) int

//go:noescape
func siftPairs(set kernel.Set, pairing *Pairing, dst []int32, ends []uint32, src *Tile, starts []uint32)

//go:noescape
func sift(set kernel.Set, query *Query, dst []int32, src *Tile, starts []uint32, list []int32) int

//go:noescape
func measureNode(set kernel.Set, query *Query, dst *Order, node *Node)

//go:noescape
func measurePoints(set kernel.Set, query *Query, dst *Rank, src *Tile, first, ahead int) int

//go:noescape
func reaches(set kernel.Set, packet *Packet, node *Node, child int, leastID int32, layers uint32, last *Rank) int

//go:noescape
func admit(set kernel.Set, packet *Packet, src *Tile, lo, hi int, last *Rank)

//go:noescape
func within(set kernel.Set, dst *Hits, src *Tile, n int, probes *Probes, lo, hi int)

//go:noescape
func cull(set kernel.Set, dst []int32, src *Tile, lo, hi int, offset int32, planes *Planes) int

//go:noescape
func cullNode(set kernel.Set, node *Node, radii *[Lanes]float32, planes *Planes) int

//go:noescape
func narrow(
	set kernel.Set, n *Narrowing, dst []int32, p *Pairing, lane int, paired []int32, own, src *Points, starts []uint32,
) int
