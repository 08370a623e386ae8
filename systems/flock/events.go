package flock

import (
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// Wrapped says that a boid has crossed a side of the box.
type Wrapped struct {
	Boid soa.Entity
	Jump vec.Vec3 // what was added to its position
}
