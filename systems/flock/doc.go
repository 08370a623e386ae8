// Package flock is Reynolds' boids with exact neighbourhoods in a periodic box.
//
// Every boid reads the state of the step before. With d the shortest offset to each of
// its n neighbours, which are all the other boids nearer than the radius:
//
//	a  = cohesion   × Σd / n
//	   + alignment  × (Σv_neighbour / n − v)
//	   − separation × Σ d × max(0, 1 − |d|² / personal²)      and a = 0 if n = 0
//	v′ = v + a×dt, scaled to a length from min-speed to max-speed; zero stays zero
//	p′ = p + v′×dt, wrapped into the box
//
// Four settings are for experiments, and at their defaults change neither bits nor speed.
// With a field of view, a neighbour counts only if d·v ≥ cos(fov/2) |d| |v|. With walls or an open
// boundary, offsets do not wrap. Noise adds noise/√dt times a standard normal draw to each axis of a
// that is not flat. And the neighbours can be the k nearest, of which the field of view may hide some.
//
// The steering is a compiled rule on the public API: see rules.go.
//
// No neighbour is capped, sampled or averaged by cell. A boid is any entity with the
// [Flock.Boid] tag and the position and velocity of package transform, whatever else it
// has, and boids can come and go at any step.
package flock
