// Package baked is a skeleton's clips as the renderer reads them: a matrix for each joint in each frame.
//
//	           joint 0  joint 1  joint 2
//	frame 0    ·        ·        ·          the rest pose
//	frame 1    ·        ·        ·        ╮
//	frame 2    ·        ·        ·        │ a clip, whose Times say when each frame is
//	frame 3    ·        ·        ·        ╯
//	frame 4    ·        ·        ·          the next clip begins
//
// A pose between two frames is a linear blend of their matrices. Frames need not be evenly spaced, so every key has a
// frame of its own, and a jump has two at the same time.
//
// The layout is not public because it is a contract with the back ends, which must stay free to change.
package baked

import (
	"math"

	"github.com/skein/skein/vec"
)

// Table is all the frames of one skeleton.
type Table struct {
	Joints   int
	Matrices []vec.Affine // by frame and then by joint; each takes a vertex to its place in the model
}

// Frames is a pose as places in a [Table]. The whole part of a place is a frame, and its fraction the share of the
// next one. The zero value is the rest pose.
type Frames struct {
	Now, Before float32
	Fade        float32 // the share of Before
}

// Matrix returns a joint's matrix in a pose. Its twin is in surface.vert.
func (t *Table) Matrix(f Frames, joint int) vec.Affine {
	m := t.at(f.Now, joint)
	if f.Fade > 0 {
		before := t.at(f.Before, joint)
		blend(&m, &before, f.Fade)
	}
	return m
}

func (t *Table) at(place float32, joint int) vec.Affine {
	frame := int(place)
	m := t.Matrices[frame*t.Joints+joint]
	if share := place - float32(frame); share > 0 {
		blend(&m, &t.Matrices[(frame+1)*t.Joints+joint], share)
	}
	return m
}

// blend moves m a share of the way to another matrix.
func blend(m, to *vec.Affine, share float32) {
	m.X = m.X.Lerp(to.X, share)
	m.Y = m.Y.Lerp(to.Y, share)
	m.Z = m.Z.Lerp(to.Z, share)
	m.Origin = m.Origin.Lerp(to.Origin, share)
}

// Clip turns times into places in a [Table].
type Clip struct {
	first       int       // its first frame in the table
	times       []float32 // of its frames, from 0 and never falling
	duration    float64
	perDuration float64

	// even says that the frames are equally spaced, as they usually are, so that a place needs no look at the times.
	even bool

	// buckets spares a search. It cuts the clip into equal spans, and holds a frame at or before the start of each.
	buckets []int32
}

// NewClip returns a clip whose frames begin at first.
func NewClip(first int, times []float32) Clip {
	c := Clip{first: first, times: times, duration: float64(times[len(times)-1])}
	if c.duration == 0 {
		return c
	}
	c.perDuration = 1 / c.duration
	c.even = true
	for i, time := range times {
		const tolerance = 1e-3 // of a frame
		c.even = c.even && math.Abs(float64(time)*c.perDuration*float64(len(times)-1)-float64(i)) < tolerance
	}
	c.buckets = make([]int32, 4*len(times))
	frame := 0
	for i := range c.buckets {
		start := c.duration * float64(i) / float64(len(c.buckets))
		for float64(times[frame+1]) < start {
			frame++
		}
		c.buckets[i] = int32(frame)
	}
	return c
}

// Duration returns the clip's length in seconds.
func (c *Clip) Duration() float32 { return float32(c.duration) }

// Place returns the place of a time. Beyond its ends the clip repeats, or if once is set holds still.
func (c *Clip) Place(seconds float64, once bool) float32 {
	phase := seconds * c.perDuration
	if !once {
		phase -= math.Floor(phase)
	}
	last := len(c.times) - 1
	if phase >= 1 || c.duration == 0 {
		return float32(c.first + last)
	}
	if begun := phase > 0; !begun { // NaN has not begun.
		phase = 0
	}
	if c.even {
		return float32(float64(c.first) + phase*float64(last))
	}
	now := float32(phase * c.duration)
	frame := int(c.buckets[int(phase*float64(len(c.buckets)))])
	for frame < last && c.times[frame+1] <= now {
		frame++
	}
	if frame == last {
		return float32(c.first + last)
	}
	return float32(c.first+frame) + (now-c.times[frame])/(c.times[frame+1]-c.times[frame])
}

// A Loop is a shortcut to [Clip.Place] for a clip that repeats, small enough to be inlined in a loop over a crowd.
type Loop struct {
	perDuration float64
	first       float32
	perUnit     float32 // frames, for each unit of a phase that counts to 2²⁴
}

// Loop returns the clip's shortcut, or false if its frames are not evenly spaced.
func (c *Clip) Loop() (Loop, bool) {
	return Loop{
		perDuration: c.perDuration * phaseUnits,
		first:       float32(c.first),
		perUnit:     float32(len(c.times)-1) / phaseUnits,
	}, c.even
}

const phaseUnits = 1 << 24

// Place is like [Clip.Place]. It wraps the phase with a mask, so whatever the time the place is within the clip.
func (l Loop) Place(seconds float64) float32 {
	return l.first + float32(int64(seconds*l.perDuration)&(phaseUnits-1))*l.perUnit
}

// Holder lets a public type own a table without offering it to programs, as paint.Holder does for triangles.
type Holder struct {
	table Table
	clips []Clip
}

func (h *Holder) held() *Holder { return h }

// Owner is a pointer to a struct that embeds a [Holder].
type Owner interface{ held() *Holder }

// Hold returns a holder of a table and its clips.
func Hold(table Table, clips []Clip) Holder { return Holder{table: table, clips: clips} }

// Of returns an owner's table and clips.
func Of(owner Owner) (*Table, []Clip) {
	h := owner.held()
	return &h.table, h.clips
}
