package transform

import (
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

// Move is the name of the system that adds velocity × dt to position.
const Move = "transform.move"

// Motion is the components that all movement shares.
type Motion struct {
	Position, Velocity soa.Component[vec.Vec3, vec.Vec3s]
}

// MotionOf returns a world's position and velocity, registering them if need be.
func MotionOf(w *soa.World) Motion {
	return Motion{soa.Split[vec.Vec3, vec.Vec3s](w, "position"), soa.Split[vec.Vec3, vec.Vec3s](w, "velocity")}
}

// Moving is the module that integrates each entity with a position and a velocity,
// once a step. Systems that set velocities should run before [Move].
//
// It warns once, in the App's log, if it finds an entity so far from the origin that
// rounding its position to float32 spoils its motion.
var Moving = systems.NewModule("motion", struct{}{}, installMoving)

func installMoving(s *systems.Schedule, _ struct{}) (Motion, error) {
	m := MotionOf(s.World())
	var q soa.Query
	position, velocity := soa.Write(&q, m.Position), soa.Read(&q, m.Velocity)
	precision := &precisionCheck{log: s.Assets().Log()}
	s.Each(Move, &q, func(ctx systems.Context, c soa.Chunk) {
		positions, velocities := position.In(c), velocity.In(c)
		if precision.due(ctx, c) {
			precision.inspect(c, positions, velocities, ctx.Dt())
		}
		positions.AddScaled(velocities, ctx.Dt())
	}).Fusible()
	return m, nil
}
