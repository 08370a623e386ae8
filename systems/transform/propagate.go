package transform

import (
	"slices"
	"sync/atomic"

	"github.com/skein/skein/internal/kernel/poses"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// propagation makes the matrices in two passes. A kernel composes the own poses of every
// chunk that has changed. Then each child is multiplied by its parent, if either has changed.
// What counts as changed is part of the world's state, so skipping survives a rollback.
type propagation struct {
	changed     *soa.Query
	changedPose source
	fresh       soa.Column[vec.Affine, []vec.Affine]
	compose     func(w *jobs.Worker, c soa.Chunk)
	ctx         systems.Context

	tree        *tree
	pose        source
	read, write soa.Column[vec.Affine, []vec.Affine]
	chunks      []placedChunk
	moved       []bool // by node
}

type placedChunk struct {
	poses    poses.Columns
	matrices []vec.Affine
	changed  bool
	written  uint32 // set by any job that writes a matrix of a chunk that had not changed
}

func addPropagation(s *systems.Schedule, p Poses, name string) *systems.System {
	access := s.World().NewAccess()
	changed, all := access.Query().Changed(p.Position, p.Rotation, p.Scale, p.Parent), access.Query()
	g := &propagation{
		changed: changed, changedPose: readPoses(changed, p), fresh: soa.WriteOptional(changed, p.Matrix),
		pose: readPoses(all, p), read: soa.ReadOptional(all, p.Matrix), write: soa.WriteOptional(all, p.Matrix),
	}
	g.tree, g.compose = newTree(all, p, g.inherit), g.composeChunk
	return s.Run(name, access, g.run)
}

func (g *propagation) run(ctx systems.Context) error {
	if err := g.tree.update(); err != nil {
		return err
	}
	g.chunks = g.chunks[:0]
	for _, c := range g.tree.chunks {
		g.chunks = append(g.chunks, placedChunk{poses: g.pose.in(c.Chunk), matrices: g.read.In(c.Chunk)})
	}
	g.ctx, g.moved = ctx, slices.Grow(g.moved[:0], len(g.tree.nodes))[:len(g.tree.nodes)]
	g.changed.Each(ctx.Worker(), g.compose)
	g.tree.descend(ctx.Worker())
	for i := range g.chunks {
		if g.chunks[i].written != 0 {
			g.write.In(g.tree.chunks[i].Chunk) // marks it as changed for others
		}
	}
	return nil
}

func (g *propagation) composeChunk(w *jobs.Worker, c soa.Chunk) {
	if len(g.chunks) > 0 {
		g.chunks[c.Index()].changed = true
	}
	if matrices := g.fresh.In(c); matrices != nil {
		columns := g.changedPose.in(c)
		for i := poses.Compose(poses.AsMatrices(matrices), &columns); i < len(matrices); i++ {
			matrices[i] = poseAt(&columns, i).Matrix()
		}
		g.ctx.On(w).Count(len(matrices))
	}
}

func (g *propagation) inherit(lo, hi int) {
	for i := lo; i < hi; i++ {
		n := &g.tree.nodes[i]
		own, above := &g.chunks[n.at.chunk], &g.chunks[n.above.chunk]
		g.moved[i] = own.changed || n.up == orphan || n.up == root && above.changed || n.up >= 0 && g.moved[n.up]
		if !g.moved[i] {
			continue
		}
		m := &own.matrices[n.at.row]
		if !own.changed {
			*m = poseAt(&own.poses, int(n.at.row)).Matrix()
			if atomic.LoadUint32(&own.written) == 0 {
				atomic.StoreUint32(&own.written, 1)
			}
		}
		switch {
		case n.up == orphan:
		case above.matrices != nil:
			prepend(&above.matrices[n.above.row], m)
		default:
			*m = poseAt(&above.poses, int(n.above.row)).Matrix().Mul(*m)
		}
	}
}

// prepend is *m = a.Mul(*m), with the same bits and without copying either.
func prepend(a, m *vec.Affine) {
	x, y, z := a.X, a.Y, a.Z
	for _, v := range [...]*vec.Vec3{&m.X, &m.Y, &m.Z, &m.Origin} {
		*v = x.Scale(v.X).Add(y.Scale(v.Y)).Add(z.Scale(v.Z))
	}
	m.Origin = m.Origin.Add(a.Origin)
}
