// Package frozen is version 1 of the output of skeinc, as a user would have committed it. It must build and run with
// every later release, so never generate it again, and do not edit the rules. Patterns such as ./... skip this folder.
package frozen

import (
	"math"

	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// Env is the settings of [Burn].
type Env struct{ Rates []float32 }

// Reserve is a variable of the package that a rule reads.
var Reserve float32 = 10

// Burn has every kind of parameter but neighbours, an index that can fail, and a path that leaves the vector code.
//
//skein:rule
func Burn(
	env *Env,
	step rule.Step,
	self soa.Entity,
	kind int32,
	fuel *float32,
	total *rule.Sum[float32],
	count *rule.Count,
	least *rule.Least[float32],
	most *rule.Greatest[int32],
	low *rule.Mark,
) {
	*fuel -= float32(env.Rates[kind] * step.Dt)
	if *fuel > 90 {
		*fuel = float32(math.Mod(float64(*fuel), 7))
	}
	total.Add(*fuel)
	count.Add()
	least.Add(*fuel)
	most.Add(int32(self.ID()))
	*low = *fuel < Reserve
}

// Other is a neighbour.
type Other struct {
	rule.Neighbour
	Kind int32
}

// Pull has neighbours.
//
//skein:rule
func Pull(velocity *vec.Vec3, near rule.Near[Other]) {
	for other := range near.All() {
		velocity.X += other.Offset.X
		velocity.Y += other.Distance2
		velocity.Z += float32(other.Kind)
	}
}

// Drift runs on slices.
//
//skein:rule slices
func Drift(step rule.Step, x *float32, speed float32) { *x += float32(speed * step.Dt) }
