package transform

import (
	"github.com/skein/skein/internal/kernel/columns"
	"github.com/skein/skein/internal/kernel/poses"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// drawing is the columns of a query that writes drawn poses.
type drawing struct {
	source
	point soa.Column[DrawnPoint, DrawnPoints]
	pose  soa.Column[DrawnPose, DrawnPoses]
}

func writeDrawn(q *soa.Query, p Poses) drawing {
	return drawing{readPoses(q, p), soa.WriteOptional(q, p.DrawnPoint), soa.WriteOptional(q, p.DrawnPose)}
}

func addRemembering(s *systems.Schedule, p Poses) {
	// In a chunk that has not changed since the last step, before and now agree already.
	q := new(soa.Query).Changed(p.Position, p.Rotation, p.Scale)
	q.Access().Presents()
	d := writeDrawn(q, p)
	s.Each(Remember, q, func(_ systems.Context, c soa.Chunk) {
		now := d.in(c)
		if point := d.point.In(c); point.lag != nil {
			copy(point.px, now[0])
			copy(point.py, now[1])
			copy(point.pz, now[2])
			copy(point.lag, ones)
		}
		if pose := d.pose.In(c); pose.lag != nil {
			for i, column := range pose.before() {
				copy(column, now[i])
			}
			copy(pose.lag, ones)
		}
	}).Early()
}

// blending blends each entity's own pose, and then multiplies children by their parents,
// so that they follow the arc of a parent that turns.
type blending struct {
	drawing
	poses  Poses
	query  *soa.Query
	matrix soa.Column[vec.Affine, []vec.Affine]
	tree   *tree
	chunks []drawnChunk
	ctx    systems.Context
	visit  func(w *jobs.Worker, c soa.Chunk)
}

type drawnChunk struct {
	poses    poses.Columns // with the drawn position, if it has one
	matrices []vec.Affine  // the drawn ones, or else those of the last step, or nil
	placed   []vec.Affine  // those of the last step, or nil
	blended  bool
}

func addBlending(s *systems.Schedule, p Poses) {
	q := new(soa.Query)
	b := &blending{drawing: writeDrawn(q, p), poses: p, query: q, matrix: soa.ReadOptional(q, p.Matrix)}
	b.tree, b.visit = newTree(q, p, b.inherit), b.blendChunk
	s.Run(Blend, q.Access(), b.run).In(systems.Frame).Early()
}

func (b *blending) run(ctx systems.Context) error {
	b.ctx = ctx
	b.query.Each(ctx.Worker(), b.visit)
	if err := b.tree.update(); err != nil {
		return err
	}
	b.chunks = b.chunks[:0]
	for _, c := range b.tree.chunks {
		chunk := drawnChunk{
			poses:    b.in(c.Chunk),
			matrices: b.pose.In(c.Chunk).Matrix,
			placed:   b.matrix.In(c.Chunk),
			blended:  b.pose.Present(c.Chunk),
		}
		if !chunk.blended {
			chunk.matrices = chunk.placed
		}
		if point := b.point.In(c.Chunk); point.X != nil {
			chunk.poses[0], chunk.poses[1], chunk.poses[2] = point.X, point.Y, point.Z
		}
		b.chunks = append(b.chunks, chunk)
	}
	b.tree.descend(ctx.Worker())
	return nil
}

func (b *blending) blendChunk(w *jobs.Worker, c soa.Chunk) {
	now, back := b.in(c), 1-b.ctx.Alpha()
	if point := b.point.In(c); point.lag != nil {
		columns.Mix(point.X, now[0], point.px, point.lag, back)
		columns.Mix(point.Y, now[1], point.py, point.lag, back)
		columns.Mix(point.Z, now[2], point.pz, point.lag, back)
		b.ctx.On(w).Count(c.Len())
	}
	if pose := b.pose.In(c); pose.lag != nil {
		before := pose.before()
		for i := poses.Blend(poses.AsMatrices(pose.Matrix), &now, &before, pose.lag, back); i < c.Len(); i++ {
			from, to, t := poseAt(&now, i), poseAt(&before, i), float32(pose.lag[i]*back)
			pose.Matrix[i] = vec.Compose(from.Position.Lerp(to.Position, t), from.Rotation.Nlerp(to.Rotation, t), from.Scale.Lerp(to.Scale, t))
		}
		b.ctx.On(w).Count(c.Len())
	}
}

func (b *blending) inherit(lo, hi int) {
	for i := lo; i < hi; i++ {
		n := &b.tree.nodes[i]
		own, above := &b.chunks[n.at.chunk], &b.chunks[n.above.chunk]
		if !own.blended {
			continue
		}
		if n.up == orphan {
			// A parent that has died since the step's matrices were made leaves its child where that put it.
			if placed := &own.placed[n.at.row]; b.poses.isDead(n.parent) && *placed != (vec.Affine{}) {
				own.matrices[n.at.row] = *placed
			}
			continue
		}
		if m := &own.matrices[n.at.row]; above.matrices != nil {
			prepend(&above.matrices[n.above.row], m)
		} else {
			*m = poseAt(&above.poses, int(n.above.row)).Matrix().Mul(*m)
		}
	}
}
