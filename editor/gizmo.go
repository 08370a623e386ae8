//go:build editor

package editor

import (
	"math"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

type tool uint8

const (
	moving tool = iota
	rotating
	scaling
)

// The handles are the three axes, from 1, and then the middle.
const middle = 4

var (
	axes       = [...]vec.Vec3{1: {X: 1}, 2: {Y: 1}, 3: {Z: 1}, middle: {X: 1, Y: 1, Z: 1}}
	axisColors = [...]uint32{1: red, 2: green, 3: accent, middle: ink}
	snapSteps  = [...]float32{moving: 0.5, rotating: math.Pi / 12, scaling: 0.25}
)

// A gizmo moves and turns along the world's axes, and scales along the entity's own.
type gizmo struct {
	tool tool
	snap bool

	// The drag under way, if axis is not 0.
	axis    int
	start   transform.Pose
	world   vec.Affine
	grabbed vec.Vec2 // in the viewport
}

func snapped(x, step float32) float32 { return vec.Floor(x/step+0.5) * step }

// outline returns a handle as a line through the world.
func (g *gizmo) outline(m vec.Affine, axis int, size float32) (points []vec.Vec3) {
	way := axes[axis]
	switch {
	case axis == middle:
		return []vec.Vec3{m.Origin, m.Origin}
	case g.tool == scaling:
		way = m.Direction(way).Normalize()
	case g.tool == rotating:
		for i := range 49 {
			points = append(points, m.Origin.Add(vec.AxisAngle(way, float32(i)*math.Pi/24).Rotate(axes[axis%3+1]).Scale(size)))
		}
		return points
	}
	return []vec.Vec3{m.Origin.Add(way.Scale(size / 6)), m.Origin.Add(way.Scale(size))}
}

func (e *editor) showGizmo() {
	v, g := &e.viewport, &e.viewport.gizmo
	if !imgui.IsMouseDown(0) {
		g.axis = 0
	}
	if !e.doc.Has(e.selected) || !e.doc.Position.Has(e.selected) {
		return
	}
	if g.axis != 0 && v.pointer() != g.grabbed {
		if pose := e.dragged(); pose != e.doc.Local(e.selected) {
			e.doc.SetPose(e.selected, pose)
		}
	}
	m := e.doc.World(e.selected)
	_, distance := v.camera.Project(m.Origin)
	if distance <= v.camera.Camera.Near {
		return
	}
	var lines [middle + 1][]vec.Vec2
	pointed, nearest := 0, float32(9)
	for axis := 1; axis <= middle && (axis < middle || g.tool != rotating); axis++ {
		for _, p := range g.outline(m, axis, 90*distance/v.size.Y) {
			at, _ := v.project(p)
			lines[axis] = append(lines[axis], at)
		}
		if apart := distanceTo(lines[axis], place(imgui.MousePos())); apart < nearest && v.hovered {
			pointed, nearest = axis, apart
		}
	}
	if imgui.IsItemClicked() && pointed != 0 {
		g.axis, g.start, g.world, g.grabbed = pointed, e.doc.Local(e.selected), m, v.pointer()
	}
	for axis, line := range lines {
		e.drawHandle(axis, line, axis == g.axis || g.axis == 0 && axis == pointed)
	}
}

func distanceTo(line []vec.Vec2, p vec.Vec2) float32 {
	nearest := float32(math.MaxFloat32)
	for i := 1; i < len(line); i++ {
		a, way := line[i-1], line[i].Sub(line[i-1])
		nearest = min(nearest, a.Add(way.Scale(vec.Clamp(p.Sub(a).Dot(way)/max(way.LengthSquared(), 1e-6), 0, 1))).Sub(p).Length())
	}
	return nearest
}

func (e *editor) drawHandle(axis int, line []vec.Vec2, lit bool) {
	if line == nil {
		return
	}
	list, color, tool := imgui.WindowDrawList(), axisColors[axis], e.viewport.gizmo.tool
	if lit {
		color = amber
	}
	for i := 1; i < len(line); i++ {
		list.AddLineV(point(line[i-1]), point(line[i]), color, 3)
	}
	tip, way, box := line[len(line)-1], line[1].Sub(line[0]).Normalize().Scale(6), vec.Vec2{X: 5, Y: 5}
	if aside := (vec.Vec2{X: -way.Y, Y: way.X}); tool == scaling || axis == middle {
		list.AddRectFilled(point(tip.Sub(box)), point(tip.Add(box)), color)
	} else if tool == moving {
		list.AddTriangleFilled(point(tip.Add(way.Scale(2))), point(tip.Sub(aside)), point(tip.Add(aside)), color)
	}
	if grip := line[max(1, len(line)/8)]; e.gui.marks != nil {
		e.gui.marks["handle "+" xyzm"[axis:axis+1]] = [2]vec.Vec2{grip, grip}
	}
}

// dragged returns the pose that the drag has led to. Control turns snapping over.
func (e *editor) dragged() transform.Pose {
	v, g := &e.viewport, &e.viewport.gizmo
	pose, origin, way := g.start, g.world.Origin, axes[g.axis]
	round := func(x float32) float32 {
		if g.snap != e.gui.io.KeyCtrl() {
			return snapped(x, snapSteps[g.tool])
		}
		return x
	}
	parent, _ := e.doc.Parent.Get(e.selected)
	inverse, invertible := e.doc.World(parent).Inverse()
	normal := way.Cross(v.camera.Position.Sub(origin)).Cross(way) // of the plane through the axis that faces the camera most
	if g.tool == rotating {
		normal = way
	} else if g.axis == middle {
		normal = axes[2]
	}
	from, began := v.ray(g.grabbed).meet(origin, normal)
	to, ended := v.ray(v.pointer()).meet(origin, normal)
	switch {
	case g.tool == scaling:
		return e.scaled(round)
	case !began || !ended || !invertible:
		return e.doc.Local(e.selected)
	case g.tool == rotating:
		a, b := from.Sub(origin), to.Sub(origin)
		angle := round(vec.Atan2(a.Cross(b).Dot(way), a.Dot(b))) * inverse.Determinant() / vec.Abs(inverse.Determinant())
		pose.Rotation = vec.AxisAngle(inverse.Direction(way), angle).Mul(pose.Rotation).Normalize()
	default:
		if g.axis == middle {
			way.Y = 0
		}
		goal := origin.Add(to.Sub(from))
		pose.Position = inverse.Point(vec.Vec3{X: round(goal.X), Y: round(goal.Y), Z: round(goal.Z)}.Mul(way).Add(origin.Mul(axes[middle].Sub(way))))
	}
	return pose
}

// scaled follows the pointer along the handle as it lies on the screen, or for the middle to the right.
func (e *editor) scaled(round func(float32) float32) transform.Pose {
	v, g := &e.viewport, &e.viewport.gizmo
	pose, way, along := g.start, axes[g.axis], vec.Vec2{X: 1}
	if g.axis != middle {
		from, _ := v.project(g.world.Origin)
		to, _ := v.project(g.world.Origin.Add(g.world.Direction(way).Normalize().Scale(v.camera.Distance / 100)))
		along = to.Sub(from).Normalize()
	}
	factor := max(1+v.pointer().Sub(g.grabbed).Mul(v.size).Dot(along)/90, 0.01)
	for i, side := range []*float32{&pose.Scale.X, &pose.Scale.Y, &pose.Scale.Z} {
		if next := round(*side * factor); (g.axis == middle || g.axis == i+1) && next != 0 {
			*side = next
		}
	}
	return pose
}
