package manual

import (
	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

//skein:rule
func burn(step rule.Step, fuel *float32, left *rule.Sum[float32], empty *rule.Mark) {
	*fuel = max(0, *fuel-step.Dt)
	left.Add(*fuel)
	*empty = *fuel == 0
}

// addBurning despawns what has run out of fuel, and returns the fuel that the latest step has left.
func addBurning(schedule *systems.Schedule, fuel soa.Component[float32, []float32]) *rule.Sum[float32] {
	var q soa.Query
	var left rule.Sum[float32]
	commands := q.Access().Commands()
	despawn := func(_ systems.Context, marked []soa.Row) error {
		for _, row := range marked {
			commands.At(0).Despawn(row.Entity())
		}
		return nil
	}
	addBurn(schedule, &q, fuel, &left, despawn)
	return &left
}

//skein:rule slices
func drift(step rule.Step, position *vec.Vec3, wind float32) {
	position.X += wind * step.Dt
}
