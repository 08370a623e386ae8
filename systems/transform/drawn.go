package transform

import (
	"github.com/skein/skein/internal/kernel/poses"
	"github.com/skein/skein/vec"
)

// DrawnPoint is where to draw an entity of which only the position matters. It is valid
// in the frame phase, after [Blend].
//
//nolint:unused // the fields are reached through the mirror
type DrawnPoint struct {
	X, Y, Z    float32
	px, py, pz float32 // the position before the last step
	lag        float32 // 1, or 0 if there is no such position to blend from
}

// DrawnPoints is the column mirror of [DrawnPoint].
type DrawnPoints struct {
	X, Y, Z    []float32
	px, py, pz []float32
	lag        []float32
}

// Shift says that row i has jumped by an offset in this step, as across a seam, so that it
// is drawn arriving from that much further on.
func (d DrawnPoints) Shift(i int, offset vec.Vec3) {
	d.px[i] += offset.X
	d.py[i] += offset.Y
	d.pz[i] += offset.Z
}

// DrawnPose is like [DrawnPoint] for a whole pose.
//
//nolint:unused // the fields are reached through the mirror
type DrawnPose struct {
	Matrix vec.Affine // to the world's space

	px, py, pz, rx, ry, rz, rw, sx, sy, sz float32
	lag                                    float32
}

// DrawnPoses is the column mirror of [DrawnPose].
type DrawnPoses struct {
	Matrix []vec.Affine

	px, py, pz, rx, ry, rz, rw, sx, sy, sz []float32
	lag                                    []float32
}

// Shift says that row i has jumped by an offset in this step, as across a seam, so that it is drawn arriving from that
// much further on.
func (d DrawnPoses) Shift(i int, offset vec.Vec3) {
	d.px[i] += offset.X
	d.py[i] += offset.Y
	d.pz[i] += offset.Z
}

func (d *DrawnPoses) before() poses.Columns {
	return poses.Columns{d.px, d.py, d.pz, d.rx, d.ry, d.rz, d.rw, d.sx, d.sy, d.sz}
}
