//go:build !(amd64 || arm64) || purego

package grid

import "github.com/skein/skein/internal/kernel"

func keys(kernel.Set, []uint32, []float32, []float32, []float32, *[3]Axis) {
	panic(kernel.ErrNoAssembly)
}

func pick(kernel.Set, *Picked, []uint32, uint32, uint32, uint32) int { panic(kernel.ErrNoAssembly) }

func bounds(kernel.Set, *Box, *Points, int, int) { panic(kernel.ErrNoAssembly) }

func sift(kernel.Set, *Sieve, []int32, *Points, []Run) int { panic(kernel.ErrNoAssembly) }

func within(kernel.Set, *Hits, int, *Tile, int, int, *Probe) int { panic(kernel.ErrNoAssembly) }

func cull(kernel.Set, []int32, *Spheres, int, int, int32, *Planes) int { panic(kernel.ErrNoAssembly) }
