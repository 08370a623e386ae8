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
func sift(set kernel.Set, sieve *Sieve, dst []int32, points *Points, runs []Run) int

//go:noescape
func within(set kernel.Set, dst *Hits, n int, src *Tile, lo, hi int, probe *Probe) int

//go:noescape
func cull(set kernel.Set, dst []int32, src *Spheres, lo, hi int, offset int32, planes *Planes) int
