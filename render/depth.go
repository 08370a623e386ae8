package render

import (
	"math"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// A depthSorter puts the objects of some pieces in order from back to front.
type depthSorter struct {
	order, spare []sorted
	pieces       []piece
	eye, back    vec.Vec3
	measure      func(w *jobs.Worker, lo, hi int)
}

type sorted struct {
	key   uint32 // grows towards the camera
	place uint32
}

func (s sorted) piece() int { return int(s.place / pieceSize) }
func (s sorted) row() int   { return int(s.place % pieceSize) }

func (d *depthSorter) init() { d.measure = d.measureRange }

// sort is stable, as it goes by radix.
func (d *depthSorter) sort(w *jobs.Worker, pieces []piece, view *gfx.View) {
	total := 0
	for i := range pieces {
		pieces[i].slots.object = int32(total)
		total += pieces[i].len()
	}
	d.order, d.spare = grow.Scratch(d.order, total), grow.Scratch(d.spare, total)
	d.pieces, d.eye, d.back = pieces, view.Position, view.Rotation.Rotate(unitZ)
	w.For(len(pieces), d.measure)
	const bits = 11
	for shift := 0; shift < 32 && total > 1; shift += bits {
		var starts [1<<bits + 1]int32
		for _, s := range d.order {
			starts[s.key>>shift%(1<<bits)+1]++
		}
		for i := range 1 << bits {
			starts[i+1] += starts[i]
		}
		for _, s := range d.order {
			at := &starts[s.key>>shift%(1<<bits)]
			d.spare[*at] = s
			*at++
		}
		d.order, d.spare = d.spare, d.order
	}
}

func (d *depthSorter) measureRange(_ *jobs.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		p := &d.pieces[i]
		center, _ := p.mesh.source.Bounds()
		for row := range p.len() {
			var at vec.Vec3
			if p.points {
				at = p.pointList[row].Position
			} else {
				at = p.instanceList[row].Matrix.Point(center)
			}
			key := math.Float32bits(at.Sub(d.eye).Dot(d.back))
			d.order[int(p.slots.object)+row] = sorted{key ^ (uint32(int32(key)>>31) | 1<<31), uint32(i*pieceSize + row)}
		}
	}
}
