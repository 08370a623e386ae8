//go:build !(amd64 || arm64) || purego

package grid

import "github.com/skein/skein/internal/kernel"

func keys(kernel.Set, []uint32, []float32, []float32, []float32, *[3]Axis) {
	panic(kernel.ErrNoAssembly)
}

func pick(kernel.Set, *Picked, []uint32, uint32, uint32, uint32) int {
	panic(kernel.ErrNoAssembly)
}

func bounds(kernel.Set, *Box, *Points, int, int) {
	panic(kernel.ErrNoAssembly)
}

func descend(kernel.Set, *Query, []int32, *Nodes, []int32) int {
	panic(kernel.ErrNoAssembly)
}

func pair(kernel.Set, *Pairing, int, *Groups, []uint32, []int32) int {
	panic(kernel.ErrNoAssembly)
}

func siftPairs(kernel.Set, *Pairing, []int32, []uint32, *Tile, []uint32) {
	panic(kernel.ErrNoAssembly)
}

func sift(kernel.Set, *Query, []int32, *Tile, []uint32, []int32) int {
	panic(kernel.ErrNoAssembly)
}

func measureNode(kernel.Set, *Query, *Order, *Node) {
	panic(kernel.ErrNoAssembly)
}

func measurePoints(kernel.Set, *Query, *Rank, *Tile, int, int) int {
	panic(kernel.ErrNoAssembly)
}

func reaches(kernel.Set, *Packet, *Node, int, int32, uint32, *Rank) int {
	panic(kernel.ErrNoAssembly)
}

func admit(kernel.Set, *Packet, *Tile, int, int, *Rank) {
	panic(kernel.ErrNoAssembly)
}

func within(kernel.Set, *Hits, *Tile, int, *Probes, int, int) {
	panic(kernel.ErrNoAssembly)
}

func cull(kernel.Set, []int32, *Tile, int, int, int32, *Planes) int {
	panic(kernel.ErrNoAssembly)
}

func cullNode(kernel.Set, *Node, *[Lanes]float32, *Planes) int {
	panic(kernel.ErrNoAssembly)
}

func narrow(kernel.Set, *Narrowing, []int32, *Pairing, int, []int32, *Points, *Points, []uint32) int {
	panic(kernel.ErrNoAssembly)
}
