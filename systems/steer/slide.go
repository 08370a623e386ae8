package steer

import "github.com/skein/skein/vec"

const (
	// standOff is the share of a full step by which an agent stops short, so that rounding never carries it in.
	standOff = 1.0 / 8
	// bounce is the share of a move by which it leaves a surface, so that rounding does not make it stick.
	bounce = 1.0 / 1024
)

// margin returns the distance that an agent keeps from a surface.
func (a Avoid) margin(b *body, dt float32) float32 {
	return a.Clearance + float32(b.MaxSpeed*dt*standOff)
}

// slide changes an agent's velocity so that this step takes it into no obstacle, and no deeper into one.
func (o *obstacles) slide(b *body, own Avoid, dt float32) {
	move := b.velocity.Scale(dt)
	length := move.Length()
	if !(length > 0) {
		return
	}
	margin := own.margin(b, dt)
	inReach := within(length + margin)
	// excess returns how far a move would overshoot an obstacle's nearest tangent plane.
	excess := func(i int, offset vec.Vec3) (inward vec.Vec3, gap, over float32) {
		inward = offset.Normalize()
		gap = max(0, offset.Length()-o.radii.Values()[i]-margin)
		return inward, gap, move.Dot(inward) - gap
	}
	var touched bool
	for i, offset := range o.index.Find(b.position, inReach) {
		if inward, _, over := excess(i, offset); over > 0 {
			// An agent that is held to a plane must give way further, for a sphere whose centre is off that.
			inPlane := o.level(inward)
			move = move.Sub(inPlane.Scale((over + float32(length*bounce)) / max(inPlane.LengthSquared(), bounce)))
			touched = true
		}
	}
	if !touched {
		return
	}
	move = move.ClampLength(length)
	// Sliding off one obstacle may lead into its neighbour. Going less far is safe from all.
	for i, offset := range o.index.Find(b.position, inReach) {
		if _, gap, over := excess(i, offset); over > 0 {
			move = move.Scale(gap / (gap + over))
		}
	}
	b.velocity = move.Scale(1 / dt)
}
