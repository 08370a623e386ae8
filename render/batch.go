package render

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/internal/rhi/baked"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

// A batcher turns runs into draws, and fills the instance buffers for them.
type batcher struct {
	cache                                   *cache
	instanceBuffer, pointBuffer, poseBuffer rhi.Buffer
	lineMaterial                            *material
	lines                                   []gfx.Instance

	pieces  []piece
	blended depthSorter
	filled  struct{ instances, points, poses int }
	stats   Stats

	instances      []gfx.Instance // the buffers, while they are mapped
	points         []gfx.Point
	poses          []baked.Frames
	copyPieces     func(w *jobs.Worker, lo, hi int)
	scatterBlended func(w *jobs.Worker, lo, hi int)
	blendedPieces  []piece
	blendedSlots   []slots // by place in the order from back to front
}

// A batch is what objects must share to be in one draw.
type batch struct {
	mesh             *mesh
	material         *material
	points, mirrored bool
	facing           gfx.Facing // only of points
}

// A piece is a part of a run, small enough for one job.
type piece struct {
	batch
	objects
	order       int // in the list
	slots       slots
	unknownClip clipRef // one that its poses name and its skeleton lacks
}

// objects is either instances or points, and perhaps a pose for each.
type objects struct {
	instanceList []gfx.Instance
	pointList    []gfx.Point
	poses        []gfx.Pose
}

// slots is where an object goes in its own buffer, and if it is skinned in that of the poses.
type slots struct{ object, pose int32 }

const pieceSize = 4096

func (p *piece) len() int { return len(p.instanceList) + len(p.pointList) }

func (b *batcher) init(c *cache) {
	b.cache = c
	b.instanceBuffer = c.device.NewBuffer()
	b.pointBuffer = c.device.NewBuffer()
	b.poseBuffer = c.device.NewBuffer()
	b.copyPieces, b.scatterBlended = b.copyRange, b.scatterRange
	b.blended.init()
}

func (b *batcher) record(w *jobs.Worker, list *gfx.DrawList, commands *rhi.CommandList) Stats {
	b.gather(list)
	slices.SortFunc(b.pieces, comparePieces)
	first, end := b.firstWith(gfx.Blended), b.firstWith(gfx.Additive)
	b.blendedPieces = b.pieces[first:end]
	b.filled.instances, b.filled.points, b.filled.poses = 0, 0, 0
	b.stats = Stats{}
	b.blended.sort(w, b.blendedPieces, &list.View)
	b.blendedSlots = grow.Scratch(b.blendedSlots, len(b.blended.order))

	var open batch
	for i := range b.pieces[:first] {
		b.pieces[i].slots = b.extend(commands, &open, b.pieces[i].batch, b.pieces[i].len())
	}
	for i, o := range b.blended.order {
		b.blendedSlots[i] = b.extend(commands, &open, b.blendedPieces[o.piece()].batch, 1)
	}
	for i := end; i < len(b.pieces); i++ {
		b.pieces[i].slots = b.extend(commands, &open, b.pieces[i].batch, b.pieces[i].len())
	}
	b.fillBuffers(w)
	return b.stats
}

func (b *batcher) fillBuffers(w *jobs.Worker) {
	d := b.cache.device
	b.instances = rhi.MapAs[gfx.Instance](d, b.instanceBuffer, b.filled.instances)
	b.points = rhi.MapAs[gfx.Point](d, b.pointBuffer, b.filled.points)
	b.poses = rhi.MapAs[baked.Frames](d, b.poseBuffer, b.filled.poses)
	w.For(len(b.pieces), b.copyPieces)
	w.For(len(b.blendedSlots), b.scatterBlended)
	d.Unmap(b.instanceBuffer)
	d.Unmap(b.pointBuffer)
	d.Unmap(b.poseBuffer)
	for i := range b.pieces {
		b.cache.warnOfClip(b.pieces[i].mesh, b.pieces[i].unknownClip)
	}
}

func (b *batcher) gather(list *gfx.DrawList) {
	b.pieces, b.lines = b.pieces[:0], b.lines[:0]
	for i := range list.Runs {
		run := &list.Runs[i]
		if n := len(run.Instances) + len(run.Points); len(run.Poses) != 0 && len(run.Poses) != n {
			panic(fmt.Sprintf("render: run %d has %d poses for %d objects; give one for each", i, len(run.Poses), n))
		}
		b.add(b.cache.mesh(run.Mesh), b.cache.material(run.Material), run)
	}
	for _, l := range list.Lines {
		b.lines = append(b.lines, gfx.Instance{Matrix: vec.Affine{X: l.To.Sub(l.From), Origin: l.From}, Tint: l.Color})
	}
	if b.lineMaterial == nil {
		b.lineMaterial = b.cache.translate(&gfx.Material{Color: gfx.White, Unlit: true, Blend: gfx.Blended})
		b.lineMaterial.uniforms.Fogless = 1
	}
	b.add(b.cache.line, b.lineMaterial, &gfx.Run{Instances: b.lines})
}

// add cuts a run into pieces.
func (b *batcher) add(mesh *mesh, material *material, run *gfx.Run) {
	if len(mesh.source.Indices) == 0 {
		return
	}
	poses := run.Poses
	addPiece := func(key batch, o objects) {
		p := piece{batch: key, objects: o, order: len(b.pieces)}
		if len(poses) > 0 {
			p.poses, poses = poses[:p.len()], poses[p.len():]
		}
		b.pieces = append(b.pieces, p)
	}
	for part := range slices.Chunk(run.Instances, pieceSize) {
		addPiece(batch{mesh: mesh, material: material, mirrored: run.Mirrored}, objects{instanceList: part})
	}
	facing := cmp.Or(run.Facing, mesh.source.Facing, gfx.FacesMinusZ)
	for part := range slices.Chunk(run.Points, pieceSize) {
		addPiece(batch{mesh: mesh, material: material, points: true, facing: facing}, objects{pointList: part})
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
		cmp.Compare(flag(a.points), flag(b.points)), cmp.Compare(flag(a.mirrored), flag(b.mirrored)),
		cmp.Compare(a.facing, b.facing), a.order-b.order)
}

func (b *batcher) firstWith(blend gfx.Blend) int {
	i, _ := slices.BinarySearchFunc(b.pieces, blend, func(p piece, blend gfx.Blend) int { return cmp.Compare(p.material.state.Blend, blend) })
	return i
}

// extend adds n objects to the open draw, or to a new one, and returns the first one's slots.
func (b *batcher) extend(commands *rhi.CommandList, open *batch, key batch, n int) slots {
	filled, source := &b.filled.instances, key.mesh.source
	if key.points {
		filled = &b.filled.points
	}
	first := slots{object: int32(*filled), pose: int32(b.filled.poses)}
	if *open != key {
		b.addDraw(commands, key, first)
		*open = key
	}
	commands.Draws[len(commands.Draws)-1].InstanceCount += n
	b.stats.Objects += n
	b.stats.Primitives += n * (len(source.Indices) / source.Topology.Corners())
	*filled += n
	if key.mesh.skeleton != nil {
		b.filled.poses += n
	}
	return first
}

// addDraw starts a draw that has no objects yet.
func (b *batcher) addDraw(commands *rhi.CommandList, key batch, first slots) {
	state := key.material.state
	state.Topology = key.mesh.source.Topology
	state.TwoSided = state.TwoSided || key.mesh.source.TwoSided
	state.Points = key.points
	state.Mirrored = key.mirrored
	state.Skinned = key.mesh.skeleton != nil
	draw := rhi.Draw{
		Pipeline:      b.cache.pipeline(state),
		Vertices:      key.mesh.vertices,
		Indices:       key.mesh.indices,
		Instances:     b.instanceBuffer,
		IndexCount:    len(key.mesh.source.Indices),
		FirstInstance: int(first.object),
		Maps:          key.material.maps,
		Uniforms:      key.material.uniforms,
	}
	draw.Uniforms.Origin = vec4(key.mesh.source.Origin, 0)
	if key.points {
		draw.Instances = b.pointBuffer
		draw.Uniforms.Turn = turnOf(key.facing)
	}
	if s := key.mesh.skeleton; s != nil {
		draw.Uniforms.Joints = float32(s.joints)
		draw.Skin = rhi.Skin{
			Influences: key.mesh.influences, Bones: s.bones, Poses: b.poseBuffer, FirstPose: int(first.pose),
		}
	}
	commands.Add(&draw)
	b.stats.Draws++
}

// turnOf returns the Turn of [rhi.Uniforms] for a facing.
func turnOf(facing gfx.Facing) mgl32.Vec2 {
	switch facing {
	case gfx.FacesPlusZ:
		return mgl32.Vec2{-1, 0}
	case gfx.FacesMinusX:
		return mgl32.Vec2{0, -1}
	case gfx.FacesPlusX:
		return mgl32.Vec2{0, 1}
	default:
		return mgl32.Vec2{1, 0}
	}
}

func (b *batcher) copyRange(_ *jobs.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		p := &b.pieces[i]
		switch {
		case p.material.state.Blend == gfx.Blended:
			p.checkClips()
			continue
		case p.points:
			copy(b.points[p.slots.object:], p.pointList)
		default:
			copy(b.instances[p.slots.object:], p.instanceList)
		}
		if p.mesh.skeleton != nil {
			p.fillFrames(b.poses[p.slots.pose:][:p.len()], 0, &p.unknownClip)
		}
	}
}

// fillFrames converts the poses of a skinned piece, from a row on.
func (p *piece) fillFrames(out []baked.Frames, row int, unknown *clipRef) {
	if p.poses == nil {
		clear(out)
		return
	}
	p.mesh.skeleton.fillFrames(out, p.poses[row:][:len(out)], unknown)
}

// checkClips sets unknownClip for a blended piece. The jobs that scatter its objects share it, and so cannot.
func (p *piece) checkClips() {
	for i := 0; i < len(p.poses) && p.mesh.skeleton != nil; i++ {
		p.mesh.skeleton.frames(&p.poses[i], &p.unknownClip)
	}
}

func (b *batcher) scatterRange(_ *jobs.Worker, lo, hi int) {
	var unknown clipRef // checkClips has found it already
	for i := lo; i < hi; i++ {
		o, to := b.blended.order[i], b.blendedSlots[i]
		p := &b.blendedPieces[o.piece()]
		if p.points {
			b.points[to.object] = p.pointList[o.row()]
		} else {
			b.instances[to.object] = p.instanceList[o.row()]
		}
		if p.mesh.skeleton != nil {
			p.fillFrames(b.poses[to.pose:][:1], o.row(), &unknown)
		}
	}
}
