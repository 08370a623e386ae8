package gltf

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// readNodes adds the nodes of the default scene, or all of them if there is no scene, each after its parent.
func (r *reader) readNodes() {
	roots := r.roots()
	r.where = ""
	if len(r.Scenes) > 0 || r.Scene != nil {
		listed := pick(r, "scenes", r.Scenes, valueOr(r.Scene, 0)).Nodes
		for _, i := range listed {
			pick(r, "nodes", r.Nodes, i)
			if _, isRoot := slices.BinarySearch(roots, i); !isRoot {
				r.fail("the scene lists nodes[%d], which has a parent", i)
			}
		}
		if distinct := slices.Compact(slices.Sorted(slices.Values(listed))); len(distinct) < len(listed) {
			r.fail("the scene lists a node twice")
		}
		roots = listed
		if len(r.Scenes) > 1 {
			r.warn("it has %d scenes, and only scenes[%d] is read", len(r.Scenes), valueOr(r.Scene, 0))
		}
	}
	type visit struct {
		node   whole
		parent int
	}
	var stack []visit
	push := func(nodes []whole, parent int) {
		for _, n := range slices.Backward(nodes) {
			stack = append(stack, visit{node: n, parent: parent})
		}
	}
	push(roots, importer.None)
	r.placed = slices.Repeat([]int{importer.None}, len(r.Nodes))
	for len(stack) > 0 && r.err == nil {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		push(r.Nodes[v.node].Children, len(r.model.Nodes))
		r.placed[v.node] = len(r.model.Nodes)
		r.model.Nodes = append(r.model.Nodes, r.node(int(v.node), v.parent))
	}
}

// roots checks that the nodes are a forest, and returns its roots in order.
func (r *reader) roots() (roots []whole) {
	parents := make([]int, len(r.Nodes)) // plus 1
	for i, n := range r.Nodes {
		for _, child := range n.Children {
			r.enter("nodes", i)
			if parent := pick(r, "nodes", parents, child); *parent != 0 {
				r.fail("nodes[%d] is a child of nodes[%d] too; a node can have one parent, and be in no cycle",
					child, *parent-1)
			} else {
				*parent = i + 1
			}
		}
	}
	for i, parent := range parents {
		if parent == 0 {
			roots = append(roots, whole(i))
		}
	}
	// Clearing the parent of each node that a root reaches leaves those that are in a cycle, or below one.
	reached := slices.Clone(roots)
	for i := 0; i < len(reached) && r.err == nil; i++ {
		parents[reached[i]] = 0
		reached = append(reached, r.Nodes[reached[i]].Children...)
	}
	if i := slices.IndexFunc(parents, func(parent int) bool { return parent != 0 }); i >= 0 {
		r.enter("nodes", i)
		r.fail("its ancestors form a cycle")
	}
	return roots
}

func (r *reader) node(i, parent int) importer.Node {
	r.enter("nodes", i)
	from := &r.Nodes[i]
	n := importer.Node{Name: cmp.Or(from.Name, fmt.Sprint("node ", i)), Parent: parent, Pose: r.pose(from)}
	if from.Mesh != nil {
		n.Parts = *pick(r, "meshes", r.parts, *from.Mesh)
		r.spend(16 * len(n.Parts))
		r.warnOfNodeWeights(from)
	}
	if from.Camera != nil {
		n.Camera = r.camera(pick(r, "cameras", r.Cameras, *from.Camera))
	}
	if index := from.Extensions.Light.Light; index != nil {
		n.Light = r.light(pick(r, "lights", r.Extensions.Lights.Lights, *index))
	}
	return n
}

func (r *reader) pose(n *node) (p transform.Pose) {
	xyz := func(x []float32) vec.Vec3 { return vec.Vec3{X: x[0], Y: x[1], Z: x[2]} }
	if n.Matrix == nil {
		q := r.numbers("rotation", n.Rotation, 0, 0, 0, 1)
		p.Position = xyz(r.numbers("translation", n.Translation, 0, 0, 0))
		p.Scale = xyz(r.numbers("scale", n.Scale, 1, 1, 1))
		p.Rotation = vec.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}
		excess := vec.Abs(p.Rotation.Dot(p.Rotation) - 1)
		if excess > 0.05 { // more than rounding to two digits leaves
			r.warn("its rotation %v is no unit quaternion, so it is made one", q)
		}
		// Other readers take a rounded rotation as it stands, and bounds should agree with theirs.
		if excess > 1e-3 {
			p.Rotation = p.Rotation.Normalize()
		}
		return p
	}
	m := r.numbers("matrix", n.Matrix, make([]float32, 16)...)
	matrix := vec.Affine{X: xyz(m), Y: xyz(m[4:]), Z: xyz(m[8:]), Origin: xyz(m[12:])}
	if n.Translation != nil || n.Rotation != nil || n.Scale != nil {
		r.warn("it has a matrix, so its translation, rotation and scale are ignored")
	}
	if m[3] != 0 || m[7] != 0 || m[11] != 0 || vec.Abs(m[15]-1) > 1e-3 {
		r.warn("the last row of its matrix is taken as 0, 0, 0, 1; glTF lists a matrix by columns")
	}
	var exact bool
	p.Position, p.Rotation, p.Scale, exact = matrix.Decompose()
	if !exact {
		r.warn("its matrix is sheared, which glTF forbids, so the nearest pose is used")
	}
	return p
}

// endless stands for the far plane of a camera that has none. The projection is then the infinite one, to rounding.
const endless = 1e9

func (r *reader) camera(from *camera) *gfx.Camera {
	p, o := from.Perspective, from.Orthographic
	c := gfx.Camera{FOV: p.Yfov, Near: p.Znear, Far: cmp.Or(p.Zfar, endless*max(1, p.Znear))}
	aspect, _ := p.AspectRatio.(float64)
	if from.Type == "orthographic" {
		c = gfx.Camera{Projection: gfx.Orthographic, Height: 2 * vec.Abs(o.Ymag), Near: o.Znear, Far: o.Zfar}
		width, _ := o.Xmag.(float64)
		aspect = width / float64(o.Ymag)
		if width < 0 || o.Ymag < 0 {
			r.warn("its camera has an xmag or a ymag below 0, which does not mirror the picture")
		}
	}
	if err := c.Check(); err != nil {
		r.warn("its camera is left out, as %v", err)
		return nil
	}
	const usual = 16.0 / 9 // that of a picture by default
	if aspect > 0 && math.Abs(aspect-usual) > 0.01 {
		r.warn("its camera's aspect ratio of %.3g is ignored; it sees as high, and as wide as the picture is", aspect)
	}
	return &c
}
