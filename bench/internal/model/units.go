package model

//go:generate go tool skeinc

import (
	"github.com/skein/skein/rule"
	"github.com/skein/skein/vec"
)

// Move is the simplest rule.
//
//skein:rule
func Move(step rule.Step, position *vec.Vec3, velocity vec.Vec3) {
	*position = position.Add(velocity.Scale(step.Dt))
}

// Unit is a soldier of a strategy game.
type Unit struct {
	Health, Stamina, Cooldown float32
	Distance, Threat          float32
	Ammunition, Order         int32
}

// Units is the mirror of [Unit].
type Units struct {
	Health, Stamina, Cooldown []float32
	Distance, Threat          []float32
	Ammunition, Order         []int32
}

// The orders.
const (
	hold = iota
	advance
	fire
	retreat
)

// Decide has five branches, of which each goes either way for random units.
//
//skein:rule
func Decide(step rule.Step, u *Unit) {
	u.Order = hold
	if u.Health < u.Threat {
		u.Order = retreat
		u.Distance += float32(u.Stamina * step.Dt)
	}
	if u.Distance > 0.5 {
		u.Order = advance
		u.Stamina -= step.Dt
	}
	if u.Cooldown > 0.5 {
		u.Cooldown -= step.Dt
	} else if u.Ammunition&1 != 0 {
		u.Order = fire
		u.Ammunition--
		u.Cooldown = 1
	}
	if u.Stamina > 0.5 {
		u.Health += float32(0.1 * step.Dt)
	}
}

// DecideAll is [Decide] as a user's loop over the columns, written out since Go would not inline it.
func DecideAll(dt float32, u Units) {
	n := len(u.Health)
	stamina, cooldown, distance, threat := u.Stamina[:n], u.Cooldown[:n], u.Distance[:n], u.Threat[:n]
	ammunition, orders := u.Ammunition[:n], u.Order[:n]
	for i, health := range u.Health {
		var order int32 = hold
		if health < threat[i] {
			order = retreat
			distance[i] += float32(stamina[i] * dt)
		}
		if distance[i] > 0.5 {
			order = advance
			stamina[i] -= dt
		}
		if cooldown[i] > 0.5 {
			cooldown[i] -= dt
		} else if ammunition[i]&1 != 0 {
			order = fire
			ammunition[i]--
			cooldown[i] = 1
		}
		if stamina[i] > 0.5 {
			u.Health[i] = health + float32(0.1*dt)
		}
		orders[i] = order
	}
}
