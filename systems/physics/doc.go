// Package physics is point masses, spheres that touch, and casts. Nothing rotates or bounces.
//
// A [Body] falls and is slowed by drag. Without drag it follows the exact parabola at any step
// rate, so what [Launch] aims at is hit. A [Sphere] reports its contacts, or is pushed apart
// from others, or both. A [Caster] asks what a ray or a moving sphere meets first, and a [Shot]
// does that for its own path in each step, so it passes through nothing however fast it is.
//
// Spheres are found by their position, so they should have no parent.
package physics
