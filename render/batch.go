package render

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// A batcher turns runs into draws, and fills the instance buffers for them.
type batcher struct {
	cache                       *cache
	instanceBuffer, pointBuffer rhi.Buffer
	lineMaterial                *material
	lines                       []gfx.Instance

	pieces  []piece
	blended depthSorter
	filled  [2]int // of the instances and the points
	stats   Stats

	instances      []gfx.Instance // the buffers, while they are mapped
	points         []gfx.Point
	copyPieces     func(w *jobs.Worker, lo, hi int)
	scatterBlended func(w *jobs.Worker, lo, hi int)
	blendedPieces  []piece
	blendedSlots   []int32 // by place in the order from back to front
}

// A batch is what objects must share to be in one draw.
type batch struct {
	mesh             *mesh
	material         *material
	points, mirrored bool
}

// A piece is a part of a run, small enough for one job.
type piece struct {
	batch
	order int // in the list
	run   gfx.Run
	slot  int // where it goes in its buffer
}

const pieceSize = 4096

func (p *piece) len() int { return len(p.run.Instances) + len(p.run.Points) }

func (b *batcher) init(c *cache) {
	b.cache, b.instanceBuffer, b.pointBuffer = c, c.device.NewBuffer(), c.device.NewBuffer()
	b.copyPieces, b.scatterBlended = b.copyRange, b.scatterRange
	b.blended.init()
}

func (b *batcher) record(w *jobs.Worker, list *gfx.DrawList, commands *rhi.CommandList) Stats {
	b.gather(list)
	slices.SortFunc(b.pieces, comparePieces)
	first, end := b.firstWith(gfx.Blended), b.firstWith(gfx.Additive)
	b.blendedPieces, b.filled, b.stats = b.pieces[first:end], [2]int{}, Stats{}
	b.blended.sort(w, b.blendedPieces, &list.View)
	b.blendedSlots = grow.Scratch(b.blendedSlots, len(b.blended.order))

	var open batch
	for i := range b.pieces[:first] {
		b.pieces[i].slot = b.extend(commands, &open, b.pieces[i].batch, b.pieces[i].len())
	}
	for i, o := range b.blended.order {
		b.blendedSlots[i] = int32(b.extend(commands, &open, b.blendedPieces[o.piece()].batch, 1))
	}
	for i := end; i < len(b.pieces); i++ {
		b.pieces[i].slot = b.extend(commands, &open, b.pieces[i].batch, b.pieces[i].len())
	}

	d := b.cache.device
	b.instances, b.points = rhi.MapAs[gfx.Instance](d, b.instanceBuffer, b.filled[0]), rhi.MapAs[gfx.Point](d, b.pointBuffer, b.filled[1])
	w.For(len(b.pieces), b.copyPieces)
	w.For(len(b.blendedSlots), b.scatterBlended)
	d.Unmap(b.instanceBuffer)
	d.Unmap(b.pointBuffer)
	return b.stats
}

func (b *batcher) gather(list *gfx.DrawList) {
	b.pieces, b.lines = b.pieces[:0], b.lines[:0]
	for i := range list.Runs {
		run := &list.Runs[i]
		b.add(batch{mesh: b.cache.mesh(run.Mesh), material: b.cache.material(run.Material), mirrored: run.Mirrored}, run.Instances, run.Points)
	}
	for _, l := range list.Lines {
		b.lines = append(b.lines, gfx.Instance{Matrix: vec.Affine{X: l.To.Sub(l.From), Origin: l.From}, Tint: l.Color})
	}
	if b.lineMaterial == nil {
		b.lineMaterial = b.cache.translate(&gfx.Material{Color: gfx.White, Unlit: true, Blend: gfx.Blended})
		b.lineMaterial.uniforms.Fogless = 1
	}
	b.add(batch{mesh: b.cache.line, material: b.lineMaterial}, b.lines, nil)
}

func (b *batcher) add(key batch, instances []gfx.Instance, points []gfx.Point) {
	if len(key.mesh.source.Indices) == 0 {
		return
	}
	for part := range slices.Chunk(instances, pieceSize) {
		b.pieces = append(b.pieces, piece{batch: key, order: len(b.pieces), run: gfx.Run{Instances: part}})
	}
	key.points, key.mirrored = true, false
	for part := range slices.Chunk(points, pieceSize) {
		b.pieces = append(b.pieces, piece{batch: key, order: len(b.pieces), run: gfx.Run{Points: part}})
	}
}

// comparePieces goes by UUIDs, so that the picture is the same in every run.
func comparePieces(a, b piece) int {
	if a.batch == b.batch {
		return a.order - b.order
	}
	return cmp.Or(
		cmp.Compare(a.material.state.Blend, b.material.state.Blend), bytes.Compare(a.material.shaderID[:], b.material.shaderID[:]),
		bytes.Compare(a.material.id[:], b.material.id[:]), bytes.Compare(a.mesh.id[:], b.mesh.id[:]),
		cmp.Compare(flag(a.points), flag(b.points)), cmp.Compare(flag(a.mirrored), flag(b.mirrored)), a.order-b.order)
}

func (b *batcher) firstWith(blend gfx.Blend) int {
	i, _ := slices.BinarySearchFunc(b.pieces, blend, func(p piece, blend gfx.Blend) int { return cmp.Compare(p.material.state.Blend, blend) })
	return i
}

// extend adds n objects to the open draw, or to a new one, and returns the first one's slot.
func (b *batcher) extend(commands *rhi.CommandList, open *batch, key batch, n int) (slot int) {
	buffer, filled, source := b.instanceBuffer, &b.filled[0], key.mesh.source
	if key.points {
		buffer, filled = b.pointBuffer, &b.filled[1]
	}
	if *open != key {
		state := key.material.state
		state.Topology, state.Points, state.Mirrored = source.Topology, key.points, key.mirrored
		commands.Add(&rhi.Draw{
			Pipeline: b.cache.pipeline(state), Vertices: key.mesh.vertices, Indices: key.mesh.indices, Instances: buffer,
			IndexCount: len(source.Indices), FirstInstance: *filled, Maps: key.material.maps, Uniforms: key.material.uniforms,
		})
		*open = key
		b.stats.Draws++
	}
	commands.Draws[len(commands.Draws)-1].InstanceCount += n
	b.stats.Objects += n
	b.stats.Primitives += n * (len(source.Indices) / source.Topology.Corners())
	*filled += n
	return *filled - n
}

func (b *batcher) copyRange(_ *jobs.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		switch p := &b.pieces[i]; {
		case p.material.state.Blend == gfx.Blended:
		case p.points:
			copy(b.points[p.slot:], p.run.Points)
		default:
			copy(b.instances[p.slot:], p.run.Instances)
		}
	}
}

func (b *batcher) scatterRange(_ *jobs.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		o := b.blended.order[i]
		if p := &b.blendedPieces[o.piece()]; p.points {
			b.points[b.blendedSlots[i]] = p.run.Points[o.row()]
		} else {
			b.instances[b.blendedSlots[i]] = p.run.Instances[o.row()]
		}
	}
}
