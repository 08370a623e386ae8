package game

import "github.com/skein/skein/vec"

const slots = 5

type Body struct {
	Vel  vec.Vec3
	Mass float32
}
