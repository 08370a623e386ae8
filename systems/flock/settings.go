package flock

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/skein/skein/spatial"
	"github.com/skein/skein/vec"
)

// Settings are the flock's parameters.
type Settings struct {
	Size       Box      `help:"the box: one number, or x,y,z; a z of 0 makes it flat"`
	Radius     float32  `help:"a neighbour is any other boid nearer than this" branch:"ok"`
	Personal   float32  `help:"reach of separation; at most the radius"`
	Cohesion   float32  `help:"pull towards the neighbours' centre"`
	Alignment  float32  `help:"pull towards the neighbours' velocity"`
	Separation float32  `help:"push away from neighbours that are too near"`
	MinSpeed   float32  `help:"least speed" branch:"ok"`
	MaxSpeed   float32  `help:"greatest speed" branch:"ok"`
	FOV        float32  `help:"field of view around the heading, in degrees"`
	Boundary   Boundary `help:"periodic, reflect for walls, or open for no sides"`
	Noise      float32  `help:"strength of random acceleration"`
	Neighbours int32    `help:"if not 0, steer by this many nearest, not by radius"`
}

// Limits keep every square and sum within float32.
const (
	smallest = 1e-9
	largest  = 1e9
)

// mostNeighbours is far above the six or seven that a starling heeds.
const mostNeighbours = 1024

// Check returns the first thing that is wrong with the settings.
func (s Settings) Check() error {
	type bound struct {
		key           string
		value, lo, hi float32
		hint          string
	}
	bounds := []bound{
		{"radius", s.Radius, smallest, largest / 2, ""},
		{"personal", s.Personal, 0, s.Radius, " (the radius)"},
		{"cohesion", s.Cohesion, -1e6, 1e6, ""},
		{"alignment", s.Alignment, -1e6, 1e6, ""},
		{"separation", s.Separation, -1e6, 1e6, ""},
		{"max-speed", s.MaxSpeed, 0, largest, ""},
		{"min-speed", s.MinSpeed, 0, s.MaxSpeed, " (max-speed)"},
		{"fov", s.FOV, smallest, 360, ""},
		{"noise", s.Noise, 0, 1e6, ""},
		{"boundary", float32(s.Boundary), float32(Periodic), float32(Open), ""},
		{"neighbours", float32(s.Neighbours), 0, mostNeighbours, ""},
	}
	for _, b := range bounds {
		if inside := b.value >= b.lo && b.value <= b.hi; !inside {
			return fmt.Errorf("%s is %v, and must be from %v to %v%s", b.key, b.value, b.lo, b.hi, b.hint)
		}
	}
	for axis, side := range s.Size.sides() {
		if inside := side >= 2*s.Radius && side <= largest; !inside && (axis < 2 || side != 0) {
			return fmt.Errorf("size is %v on %c, and must be from %v (twice the radius) to %v", side, "xyz"[axis], 2*s.Radius, float32(largest))
		}
	}
	return nil
}

func (s Settings) forces() forces {
	f := forces{
		cohesion: s.Cohesion, alignment: s.Alignment, minSpeed: s.MinSpeed, maxSpeed: s.MaxSpeed,
		noise: s.Noise, flat: s.Size.Z == 0, narrow: s.FOV < 360,
	}
	if f.narrow {
		cos := vec.Sin((180 - s.FOV) * (math.Pi / 360)) // exactly 0 at 180 degrees
		f.cone = cos * vec.Abs(cos)
	}
	if s.Personal >= smallest {
		f.personal2 = float32(s.Personal * s.Personal)
		f.repulsion = s.Separation / f.personal2
	}
	return f
}

// filter returns which boids are a boid's neighbours.
func (s Settings) filter() spatial.Filter {
	if s.Neighbours > 0 {
		return spatial.Filter{Nearest: int(s.Neighbours)}
	}
	return spatial.Filter{Radius: s.Radius}
}

// period returns the sides across which offsets wrap.
func (s Settings) period() vec.Vec3 {
	if s.Boundary != Periodic {
		return vec.Vec3{}
	}
	return vec.Vec3(s.Size)
}

// Boundary is what happens at the sides of the box.
type Boundary uint8

// The boundaries.
const (
	Periodic Boundary = iota // opposite sides are joined
	Reflect                  // a boid is mirrored back, and that part of its velocity changes sign
	Open                     // there are no sides, and the box is only where boids are spawned
)

// EnumNames names the boundaries.
func (Boundary) EnumNames() []string { return []string{"periodic", "reflect", "open"} }

// MarshalText gives the boundary's name.
func (b Boundary) MarshalText() ([]byte, error) { return []byte(b.EnumNames()[min(b, Open)]), nil }

// UnmarshalText takes a boundary's name.
func (b *Boundary) UnmarshalText(text []byte) error {
	i := slices.Index(b.EnumNames(), strings.ToLower(string(text)))
	if i < 0 {
		return errors.New("give periodic, reflect or open")
	}
	*b = Boundary(i)
	return nil
}

// Box is the sides of the world, which runs from 0 up to but not including each.
// A Z of 0 makes the world flat.
type Box vec.Vec3

// BoxFor returns the cube, or if flat the square, that holds n boids at a density and is
// at least twice the radius wide.
func BoxFor(n int, density, radius float32, flat bool) Box {
	volume := float32(float64(n) / float64(density))
	if flat {
		side := max(vec.Sqrt(volume), 2*radius)
		return Box{X: side, Y: side}
	}
	side := max(vec.Cbrt(volume), 2*radius)
	return Box{X: side, Y: side, Z: side}
}

func (b Box) sides() [3]float32 { return [3]float32{b.X, b.Y, b.Z} }

// MarshalText gives "x,y,z", or nothing for the zero Box.
func (b Box) MarshalText() ([]byte, error) {
	if b == (Box{}) {
		return nil, nil
	}
	return fmt.Appendf(nil, "%v,%v,%v", b.X, b.Y, b.Z), nil
}

// UnmarshalText takes "x,y,z", or one number for a cube.
func (b *Box) UnmarshalText(text []byte) error {
	var sides []float32
	for word := range strings.SplitSeq(string(text), ",") {
		side, err := strconv.ParseFloat(strings.TrimSpace(word), 32)
		if err != nil {
			return errBox
		}
		sides = append(sides, float32(side))
	}
	if len(sides) == 1 {
		sides = append(sides, sides[0], sides[0])
	}
	if len(sides) != 3 || sides[0] == 0 {
		return errBox
	}
	*b = Box{X: sides[0], Y: sides[1], Z: sides[2]}
	return nil
}

var errBox = errors.New("give one positive number, or x,y,z with a z of 0 for a flat world")
