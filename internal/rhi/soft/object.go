package soft

import (
	"image"
	"image/color"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/vec"
)

// An object is one instance, placed as surface.vert would.
type object struct {
	call     *call
	instance int
	model    vec.Affine // to the world's axes, with the eye at their origin
	tint     gfx.Color
	toClip   [4]clipPoint // by column
	posed    posedJoints
}

type clipPoint struct{ x, y, z, w float32 }

func xyz(v mgl32.Vec4) vec.Vec3 { return vec.Vec3{X: v[0], Y: v[1], Z: v[2]} }

func (o *object) place(scene *rhi.Scene, c *call, instance int) {
	var tint color.NRGBA
	m := &o.model
	if c.Points {
		p := &c.points[instance]
		x, y, z := headingAxes(p.Heading, xyz(scene.Vertical), c.Uniforms.Turn)
		*m, tint = vec.Affine{X: x.Scale(p.Scale), Y: y.Scale(p.Scale), Z: z.Scale(p.Scale), Origin: p.Position}, p.Tint
	} else {
		*m, tint = c.instances[instance].Matrix, c.instances[instance].Tint
	}
	if c.Uniforms.Billboard != 0 {
		m.X, m.Y, m.Z = xyz(scene.Right).Scale(m.X.Length()), xyz(scene.Up).Scale(m.Y.Length()), xyz(scene.Back).Scale(m.Z.Length())
	}
	m.Origin = m.Point(xyz(c.Uniforms.Origin)).Sub(xyz(scene.Eye))
	o.call, o.instance, o.tint = c, instance, gfx.Linear(tint)
	if c.Skinned {
		o.posed.reset(c.poses[instance])
	}
	k := &scene.Clip
	for i, v := range [...]*vec.Vec3{&m.X, &m.Y, &m.Z, &m.Origin} {
		o.toClip[i] = clipPoint{k[0]*v.X + k[4]*v.Y + k[8]*v.Z, k[1]*v.X + k[5]*v.Y + k[9]*v.Z, k[2]*v.X + k[6]*v.Y + k[10]*v.Z, k[3]*v.X + k[7]*v.Y + k[11]*v.Z}
	}
	last := &o.toClip[3]
	*last = clipPoint{last.x + k[12], last.y + k[13], last.z + k[14], last.w + k[15]}
}

func headingAxes(heading, vertical vec.Vec3, turn mgl32.Vec2) (x, y, z vec.Vec3) {
	if heading.LengthSquared() < 1e-24 {
		return vec.Vec3{X: 1}, vec.Vec3{Y: 1}, vec.Vec3{Z: 1}
	}
	z = heading.Scale(-1 / heading.Length())
	if x = vertical.Cross(z); x.LengthSquared() < 1e-8 {
		x = vec.Vec3{X: vertical.Y, Y: vertical.Z, Z: -vertical.X}.Cross(z)
	}
	x = x.Normalize()
	cos, sin := turn[0], turn[1]
	return x.Scale(cos).Sub(z.Scale(sin)), z.Cross(x), x.Scale(sin).Add(z.Scale(cos))
}

func (o *object) clip(index uint32) clipPoint {
	p, m := o.call.vertices[index].Position, &o.toClip
	if o.call.Skinned {
		p = o.skinnedPosition(index)
	}
	return clipPoint{
		m[0].x*p.X + m[1].x*p.Y + m[2].x*p.Z + m[3].x, m[0].y*p.X + m[1].y*p.Y + m[2].y*p.Z + m[3].y,
		m[0].z*p.X + m[1].z*p.Y + m[2].z*p.Z + m[3].z, m[0].w*p.X + m[1].w*p.Y + m[2].w*p.Z + m[3].w,
	}
}

// turnNormal turns a normal by the cofactors of a matrix, which stay right under uneven scales.
func turnNormal(m *vec.Affine, n vec.Vec3) vec.Vec3 {
	x := m.Y.Cross(m.Z)
	n = x.Scale(n.X).Add(m.Z.Cross(m.X).Scale(n.Y)).Add(m.X.Cross(m.Y).Scale(n.Z)).Normalize()
	if x.Dot(m.X) < 0 {
		return n.Scale(-1)
	}
	return n
}

// extent returns pixels that hold all that the primitives cover.
func (o *object) extent(indices []uint32, size image.Point) image.Rectangle {
	const margin = 2 // for the width of lines and points
	x0, y0, x1, y1, behind := float32(2), float32(2), float32(-2), float32(-2), 0
	for _, index := range indices {
		c := o.clip(index)
		if ahead := c.z >= -c.w && c.w > 0; !ahead {
			behind++
			continue
		}
		x, y := c.x/c.w, c.y/c.w
		if x < x0 {
			x0 = x
		}
		if x > x1 {
			x1 = x
		}
		if y < y0 {
			y0 = y
		}
		if y > y1 {
			y1 = y
		}
	}
	whole := image.Rectangle{Max: size}
	switch behind {
	case len(indices):
		return image.Rectangle{}
	case 0:
		pixel := func(v float32, side int) int { return int((vec.Clamp(v, -2, 2)/2 + 0.5) * float32(side)) }
		return image.Rectangle{Min: image.Pt(pixel(x0, size.X)-margin, pixel(y0, size.Y)-margin), Max: image.Pt(pixel(x1, size.X)+1+margin, pixel(y1, size.Y)+1+margin)}.Intersect(whole)
	}
	return whole
}
