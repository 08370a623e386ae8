package game

import (
	"time"

	"github.com/skein/skein/vec"
)

type Unit struct {
	Alive bool
	Born  time.Time
	Pos   vec.Vec3
	Body  Body
	Ammo  [slots]int16
	Name  string
}

type Broken struct{ X Missing }
