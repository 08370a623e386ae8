package main

import (
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/physics"
	"github.com/skein/skein/systems/steer"
	"github.com/skein/skein/systems/visibility"
	"github.com/skein/skein/vec"
)

// A kind is something to buy. Each is beaten by the next.
type kind uint8

const (
	swarm kind = iota
	tank
	cannon
	kinds
)

const (
	price     = 100 // of any kind
	laneCount = 3
	laneWidth = 3.4
)

type breed struct {
	name                               string
	count                              int
	health, armour, damage, leak       int32
	speed, radius, mass, sight, reload float32
}

var breeds = [kinds]breed{
	swarm:  {name: "Swarm", count: 16, health: 10, damage: 2, leak: 1, speed: 3.2, radius: 0.26, mass: 1, sight: 3.5, reload: 0.5},
	tank:   {name: "Tank", count: 1, health: 420, armour: 1, damage: 6, leak: 16, speed: 1.6, radius: 1.1, mass: 300, sight: 3.5, reload: 1},
	cannon: {name: "Cannon", count: 1, health: 110, damage: 240, leak: 16, speed: 2.2, radius: 0.6, mass: 20, sight: 6.5, reload: 1.5},
}

type unit struct {
	Kind   kind
	Side   uint8
	Health int32
	Track  float32 // the Z of its way along the lane
	Reload float32 // seconds until it can strike
	Flight float32 // seconds until a leap ends
	Target soa.Entity
}

// A field has its portals at -reach and reach on X. A stress test has more lanes, and longer.
type field struct {
	reach, apart float32
	lanes        int
}

func newField(armies int) field {
	scale := max(1, vec.Sqrt(float32(armies)/700))
	if armies == 0 {
		return field{23, 7, laneCount}
	}
	return field{23 * scale, 4, int(7 * scale)}
}

func (f field) laneAt(lane int) float32 { return float32(f.apart * float32(2*lane-f.lanes+1) / 2) }

// forward returns the sign of X towards the enemy.
func forward(side uint8) float32 { return float32(1 - 2*int(side)) }

var sideColors = [2]uint32{0x5cc8ff, 0xff6a4a}

// recruit spawns what one purchase gives, at a distance from its portal.
func (g *game) recruit(side uint8, k kind, lane int, out float32, r *vec.Rand) {
	b := &breeds[k]
	for range b.count {
		track := g.laneAt(lane) + float32(r.Range(-1, 1)*(laneWidth/2-b.radius)*float32(min(b.count-1, 1)))
		at := vec.Vec3{X: float32(forward(side) * (out + r.Range(1, 3) - g.reach)), Z: r.Range(-1, 1)}
		if g.Armies > 0 {
			at.Z = track
		}
		g.Stage.World().Spawn(
			g.Position.With(at), g.Velocity.With(vec.Vec3{X: forward(side) * b.speed}), g.DrawnPoint.Zero(), g.unit.With(unit{Kind: k, Side: side, Health: b.health, Track: track}),
			g.steer.Agent.With(steer.Agent{MaxSpeed: b.speed, MaxAcceleration: 14}), g.steer.Seek.With(steer.Seek{Goal: steer.Goal{Point: at}}),
			g.physics.Sphere.With(physics.Sphere{Radius: b.radius, Mass: b.mass, Solid: true}), g.physics.Body.With(physics.Body{Weightless: true}),
			g.Renderable.With(visibility.Renderable{Mesh: g.models[k], Material: g.spirit}), g.Tint.With(gfx.Tint(sideColors[side])))
	}
}

// onward returns where a unit with no enemy in sight heads for: along its lane, which at the far
// end bends to the portal.
func (g *game) onward(u *unit, at vec.Vec3) vec.Vec3 {
	if way := forward(u.Side); g.Armies > 0 || at.X*way < g.reach-8 {
		return vec.Vec3{X: at.X + float32(2*way), Z: u.Track}
	}
	return vec.Vec3{X: forward(u.Side) * (g.reach + 1)}
}
