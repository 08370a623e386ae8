package main

// The archer is boxes on a skeleton. It faces -Z, with its feet at the origin.

import (
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/vec"
)

var (
	running  = gfx.Clips.Named("run")
	shooting = gfx.Clips.Named("shoot")
	falling  = gfx.Clips.Named("fall")
)

// The joints.
const (
	feet = iota // stays on the ground
	hips
	torso
	bowArm
	drawArm
	leftLeg
	rightLeg
)

func xyz(x, y, z float32) vec.Vec3 { return vec.Vec3{X: x, Y: y, Z: z} }

// swing returns the track of a joint that pitches forwards by some angles, evenly spaced in time.
func swing(joint int, seconds float32, angles ...float32) gfx.Track {
	track := gfx.Track{Joint: joint}
	for i, angle := range angles {
		track.Times = append(track.Times, seconds*float32(i)/float32(len(angles)-1))
		track.Rotations = append(track.Rotations, vec.AxisAngle(xyz(1, 0, 0), angle))
	}
	return track
}

// lift adds a height to each key of the track of the hips.
func lift(track gfx.Track, heights ...float32) gfx.Track {
	for _, height := range heights {
		track.Positions = append(track.Positions, xyz(0, height, 0))
	}
	return track
}

func newSkeleton() *gfx.Skeleton {
	const stride, draw, fall = 0.6, 1.4, 0.7 // in seconds
	joints := []gfx.Joint{
		feet:     {},
		hips:     {Parent: feet, Position: xyz(0, 0.85, 0)},
		torso:    {Parent: hips},
		bowArm:   {Parent: torso, Position: xyz(-0.3, 0.55, 0)},
		drawArm:  {Parent: torso, Position: xyz(0.3, 0.55, 0)},
		leftLeg:  {Parent: hips, Position: xyz(-0.12, 0, 0)},
		rightLeg: {Parent: hips, Position: xyz(0.12, 0, 0)},
	}
	run := gfx.Clip{Name: "run", Tracks: []gfx.Track{
		lift(swing(hips, stride, 0, 0, 0, 0, 0), 0.86, 0.76, 0.86, 0.76, 0.86),
		swing(torso, stride, -0.25, -0.25),
		swing(leftLeg, stride, 0, 0.85, 0, -0.85, 0),
		swing(rightLeg, stride, 0, -0.85, 0, 0.85, 0),
		swing(bowArm, stride, 0.9, 0.5, 0.9, 1.3, 0.9),
		swing(drawArm, stride, 0.2, 1.1, 0.2, -0.7, 0.2),
	}}
	shoot := gfx.Clip{Name: "shoot", Tracks: []gfx.Track{ // it looses, reaches for the quiver, and draws again
		swing(torso, draw, 0.2, 0, -0.1, 0.1, 0.2),
		swing(bowArm, draw, 1.8, 1.4, 1, 1.5, 1.8),
		swing(drawArm, draw, 1.7, 0.6, 3, 1.6, 1.7),
		swing(leftLeg, draw, 0.3, 0.3),
		swing(rightLeg, draw, -0.3, -0.3),
	}}
	die := gfx.Clip{Name: "fall", Tracks: []gfx.Track{
		lift(swing(hips, fall, 0, 0.4, 1.2, 1.57), 0.85, 0.75, 0.4, 0.16),
		swing(bowArm, fall, 1, 2, 2.8, 3),
		swing(drawArm, fall, 1, 1.8, 1, 0.1),
		swing(leftLeg, fall, 0, 0.5, 0.6, 0),
	}}
	skeleton, err := gfx.NewSkeleton(joints, run, shoot, die)
	if err != nil {
		panic(err)
	}
	return skeleton
}

// A figure is a mesh that is built of rigid pieces.
type figure struct{ gfx.Mesh }

func newFigure(skeleton *gfx.Skeleton) *figure {
	return &figure{gfx.Mesh{Skeleton: skeleton, Colored: true}}
}

func (f *figure) face(joint uint16, c gfx.Color, corners ...vec.Vec3) {
	f.AddFace(c, corners...)
	for f.Skeleton != nil && len(f.Influences) < len(f.Vertices) {
		f.Influences = append(f.Influences, gfx.Influence{Joints: [4]uint16{joint}})
	}
}

// limb adds a bar that rises from one point to another. Its cross-section has half a width and half a depth, and is
// scaled by taper at the top.
func (f *figure) limb(joint uint16, c gfx.Color, from, to vec.Vec3, width, depth, taper float32) {
	var low, high [4]vec.Vec3
	corners := []vec.Vec3{xyz(-width, 0, depth), xyz(width, 0, depth), xyz(width, 0, -depth), xyz(-width, 0, -depth)}
	for i, corner := range corners {
		low[i] = from.Add(corner)
		high[i] = to.Add(corner.Scale(taper))
	}
	for i := range 4 {
		f.face(joint, c, low[i], low[(i+1)%4], high[(i+1)%4], high[i])
	}
	f.face(joint, c, high[:]...)
}

var (
	skin    = gfx.Hex(0xe0a878)
	leather = gfx.Hex(0x3a2a22)
	yew     = gfx.Hex(0x8a5a2c)
	shadow  = gfx.Hex(0x24261a)
)

// helmet returns a pale form of a colour.
func helmet(c gfx.Color) gfx.Color { return gfx.Color{R: c.R + 0.2, G: c.G + 0.2, B: c.B + 0.2, A: 1} }

// nearArcher returns the archer in full.
func nearArcher(skeleton *gfx.Skeleton, livery gfx.Color) *gfx.Mesh {
	f := newFigure(skeleton)
	f.face(feet, shadow, xyz(-0.36, 0.02, 0), xyz(0, 0.02, 0.36), xyz(0.36, 0.02, 0), xyz(0, 0.02, -0.36))
	f.limb(leftLeg, leather, xyz(-0.12, 0, 0), xyz(-0.12, 0.85, 0), 0.07, 0.08, 1.4)
	f.limb(rightLeg, leather, xyz(0.12, 0, 0), xyz(0.12, 0.85, 0), 0.07, 0.08, 1.4)
	f.limb(torso, livery, xyz(0, 0.68, 0), xyz(0, 1.46, 0), 0.25, 0.17, 0.9)
	f.limb(torso, skin, xyz(0, 1.46, 0), xyz(0, 1.66, 0), 0.1, 0.11, 1.1)
	f.limb(torso, helmet(livery), xyz(0, 1.64, 0), xyz(0, 1.9, 0), 0.15, 0.16, 0.1)
	f.limb(torso, yew, xyz(0.05, 0.95, 0.22), xyz(0.16, 1.6, 0.24), 0.05, 0.05, 1.2) // the quiver
	f.limb(bowArm, livery, xyz(-0.3, 0.8, 0), xyz(-0.3, 1.44, 0), 0.05, 0.05, 1.7)
	f.limb(drawArm, livery, xyz(0.3, 0.8, 0), xyz(0.3, 1.44, 0), 0.05, 0.05, 1.7)
	for _, end := range []float32{-0.65, 0.65} { // the bow, which is upright once the arm is raised
		f.limb(bowArm, yew, xyz(-0.3, 0.72, 0), xyz(-0.3, 1, end), 0.03, 0.08, 0.5)
	}
	return &f.Mesh
}

// farArcher returns as much of the archer as shows at a few pixels.
func farArcher(skeleton *gfx.Skeleton, livery gfx.Color) *gfx.Mesh {
	f := newFigure(skeleton)
	f.limb(hips, livery, xyz(0, 0.4, 0), xyz(0, 1.46, 0), 0.2, 0.14, 1.4)
	f.limb(hips, helmet(livery), xyz(0, 1.46, 0), xyz(0, 1.9, 0), 0.15, 0.16, 0.4)
	return &f.Mesh
}
