package flow_test

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/field"
	"github.com/skein/skein/systems/flow"
	"github.com/skein/skein/systems/steer"
	"github.com/skein/skein/vec"
)

type rig struct {
	*simtest.Sim
	*flow.Flows
	field.Lattice
	steering *steer.Steering
}

func newRig(t testing.TB, workers int, settings flow.Settings) rig {
	sim := simtest.New(t, workers)
	flows, err := flow.Module.Install(sim.Schedule, settings)
	simtest.Must(t, err)
	steering := steer.Module.Use(sim.Schedule)
	return rig{Sim: sim, Flows: flows, Lattice: settings.Lattice.WithDefaults(), steering: steering}
}

func ground(x, z int32) flow.Settings {
	return flow.Settings{Lattice: field.Lattice{Cells: field.Coords{X: x, Z: z}}}
}

func (r rig) place(at vec.Vec3, values ...soa.Value) soa.Entity {
	return r.World().Spawn(append(values, r.steering.Position.With(at))...)
}

func (r rig) follower(at vec.Vec3, agent steer.Agent, more ...soa.Value) soa.Entity {
	return r.place(at, append(more, r.steering.Velocity.Zero(), r.steering.Agent.With(agent), r.Follow.Zero())...)
}

func (r rig) at(e soa.Entity) vec.Vec3 {
	p, _ := r.steering.Position.Get(e)
	return p
}

func (r rig) centerOf(index int) vec.Vec3 { return r.Center(r.Coords(int32(index))) }

// carveMaze blocks all but the passages of a maze, which are one cell wide and join all cells with odd coordinates.
func (r rig) carveMaze(random *vec.Rand) {
	cost := r.Cost.View()
	cost.Fill(flow.Blocked)
	var carve func(x, z int32)
	carve = func(x, z int32) {
		cost.Values[r.Index(field.Coords{X: x, Z: z})] = 1
		ways := [][2]int32{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}
		first := random.IntN(4)
		for i := range ways {
			way := ways[(first+i)%4]
			next := field.Coords{X: x + 2*way[0], Z: z + 2*way[1]}
			inside := next.X > 0 && next.Z > 0 && next.X < r.Cells.X && next.Z < r.Cells.Z
			if inside && cost.Values[r.Index(next)] != 1 {
				cost.Values[r.Index(field.Coords{X: x + way[0], Z: z + way[1]})] = 1
				carve(next.X, next.Z)
			}
		}
	}
	carve(1, 1)
}
