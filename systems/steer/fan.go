package steer

import (
	"math"
	"math/bits"

	"github.com/skein/skein/vec"
)

// A fan is 64 rays from an agent, evenly spaced all round in one plane. Ray 0 points ahead, and ray 16 to the side.
type fan struct {
	ahead, side vec.Vec3
	reach       float32
	blocked     uint64 // a bit for each ray
}

const rayAngle = 2 * math.Pi / 64

// block marks the rays that meet a sphere.
func (f *fan) block(offset vec.Vec3, radius float32) {
	center := vec.Vec2{X: offset.Dot(f.ahead), Y: offset.Dot(f.side)}
	// From here on, the sphere is the circle in which the plane cuts it.
	radius2 := float32(radius*radius) - (offset.LengthSquared() - center.LengthSquared())
	distance, tangent2 := center.Length(), center.LengthSquared()-radius2
	if radius2 <= 0 || distance-vec.Sqrt(radius2) >= f.reach {
		return
	}
	halfAngle := float32(math.Pi / 2) // from within, every way that leads deeper
	if tangent2 > 0 {
		// The outermost ray either grazes the circle, or ends on it.
		length := min(vec.Sqrt(tangent2), f.reach)
		halfAngle = vec.Acos(min(1, (tangent2+float32(length*length))/(2*length*distance)))
	}
	angle := vec.Atan2(center.Y, center.X)
	first := -vec.ToInt32(vec.Floor((halfAngle - angle) / rayAngle))
	last := vec.ToInt32(vec.Floor((angle + halfAngle) / rayAngle))
	if last >= first {
		f.blocked |= bits.RotateLeft64(1<<(last-first+1)-1, int(first))
	}
}

// freeWay returns the first free ray on one side or the other, whichever is nearer to a velocity. It is zero if
// there is none.
func (f *fan) freeWay(velocity vec.Vec3) vec.Vec3 {
	free := ^(f.blocked | 1)
	if free == 0 {
		return vec.Vec3{}
	}
	one, other := f.ray(bits.TrailingZeros64(free)), f.ray(bits.Len64(free)-1)
	leaning := velocity.Add(f.ahead.Scale(f.reach / 1024)) // which decides for an agent at rest
	if other.Dot(leaning) > one.Dot(leaning) {
		return other
	}
	return one
}

func (f *fan) ray(n int) vec.Vec3 {
	sin, cos := vec.SinCos(float32(n) * rayAngle)
	return f.ahead.Scale(cos).Add(f.side.Scale(sin))
}
