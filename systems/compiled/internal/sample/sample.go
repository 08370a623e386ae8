// Package sample holds the rules that package compiled is tested with. Each product is converted, so that the plain
// functions are an oracle on every processor.
package sample

//go:generate go tool skeinc

import (
	"math"

	"github.com/skein/skein/rule"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// Env is the rules' settings.
type Env struct {
	Name  string
	Drain []float32 // by kind
}

// Unit has numbers of every size, and something that is none.
type Unit struct {
	Kind   uint8
	Label  string
	Awake  bool
	Stock  [2]int16
	Health float32
	Wealth float64
	Target soa.Entity
}

// Units is the mirror of [Unit].
type Units struct {
	Kind   []uint8
	Label  []string
	Awake  []bool
	Stock  [][2]int16
	Health []float32
	Wealth []float64
	Target []soa.Entity
}

// Age uses every kind of parameter but neighbours.
//
//skein:rule
func Age(
	env *Env,
	step rule.Step,
	self soa.Entity,
	position vec.Vec3,
	unit *Unit,
	wealth *rule.Sum[float64],
	awake *rule.Count,
	weakest *rule.Least[float32],
	most *rule.Greatest[int32],
	died *rule.Mark,
) {
	if !unit.Awake {
		unit.Awake = position.X > 5
		return
	}
	random := step.Rand(self.ID(), 7)
	unit.Health -= float32(env.Drain[unit.Kind] * step.Dt)
	unit.Stock[unit.Kind%2] -= int16(random.Uint64() % 8)
	unit.Wealth += float64(position.Y)
	unit.Target = self
	wealth.Add(unit.Wealth)
	awake.Add()
	weakest.Add(unit.Health)
	most.Add(int32(unit.Stock[0]))
	*died = unit.Health < 0
}

// Other is a neighbour with all that can be known of it.
type Other struct {
	Entity soa.Entity
	rule.Neighbour
	Unit Unit
}

// Meet writes the component that its neighbours read, and depends on their order.
//
//skein:rule
func Meet(unit *Unit, pull *vec.Vec3, near rule.Near[Other], pairs *rule.Count, lonely *rule.Mark) {
	*lonely = true
	for other := range near.All() {
		*lonely = false
		pairs.Add()
		*pull = pull.Scale(0.5).Add(other.Offset)
		if !other.Unit.Awake {
			continue
		}
		unit.Health += other.Distance2 / other.Unit.Health
		unit.Wealth -= other.Unit.Wealth / 3
		unit.Stock[0] += other.Unit.Stock[1]
		unit.Target = other.Entity
	}
}

// Seek leaves its loops early, and has one within another.
//
//skein:rule
func Seek(unit *Unit, near rule.Near[Other]) {
	for first := range near.All() {
		if first.Unit.Kind == 0 {
			break
		}
		for second := range near.All() {
			if second.Distance2 < first.Distance2 && second.Unit.Kind == 1 {
				unit.Target = second.Entity
				return
			}
			unit.Stock[1]++
		}
	}
	unit.Awake = !unit.Awake
}

// Share fails for an entity with no neighbour.
//
//skein:rule
func Share(unit *Unit, near rule.Near[rule.Neighbour]) {
	var count int16
	for range near.All() {
		count++
	}
	unit.Stock[0] /= count
}

// Census has an array of totals, and a path that leaves the vector code.
//
//skein:rule
func Census(unit *Unit, near rule.Near[rule.Neighbour], pairsByKind *[3]rule.Count) {
	for range near.All() {
		pairsByKind[unit.Kind].Add()
	}
	if unit.Wealth > 900 {
		unit.Wealth = math.Mod(unit.Wealth, 7)
	}
}

// Drift runs on slices.
//
//skein:rule slices
func Drift(step rule.Step, position *vec.Vec3, speed float32) { position.X += float32(speed * step.Dt) }
