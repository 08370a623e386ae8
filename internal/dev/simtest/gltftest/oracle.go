package gltftest

// This file follows the glTF specification word for word, in float64. It shares no code with the engine, bakes nothing,
// and trusts its input.

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

// Oracle poses a model by plain skinning.
type Oracle struct {
	file document
	data []byte
}

type document struct {
	Scenes []struct{ Nodes []int }
	Nodes  []struct {
		Children                     []int
		Mesh, Skin                   *int
		Translation, Rotation, Scale []float64
	}
	Meshes []struct{ Primitives []primitive }
	Skins  []struct {
		Joints              []int
		InverseBindMatrices int
	}
	Animations []struct {
		Channels []struct {
			Sampler int
			Target  struct {
				Node int
				Path string
			}
		}
		Samplers []sampler
	}
	Accessors []struct {
		BufferView, ByteOffset, ComponentType, Count int
		Type                                         string
	}
	BufferViews []struct{ ByteOffset, ByteStride int }
	Buffers     []struct{ URI string }
}

type primitive struct {
	Attributes map[string]int
	Indices    *int
	Material   int
}

type sampler struct {
	Input, Output int
	Interpolation string
}

var widths = map[string]int{"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}

// NewOracle reads a .glb, or a .gltf with its one buffer embedded.
func NewOracle(t testing.TB, file string) *Oracle {
	o := new(Oracle)
	text := []byte(file)
	if strings.HasPrefix(file, "glTF") {
		end := 20 + binary.LittleEndian.Uint32(text[12:])
		text, o.data = text[20:end], text[end+8:]
	}
	err := json.Unmarshal(text, &o.file)
	if err == nil && o.data == nil {
		_, encoded, _ := strings.Cut(o.file.Buffers[0].URI, ",")
		o.data, err = base64.StdEncoding.DecodeString(encoded)
	}
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// element returns one of an accessor's.
func (o *Oracle) element(accessor, i int) (numbers []float64) {
	a := o.file.Accessors[accessor]
	view := o.file.BufferViews[a.BufferView]
	size := map[int]int{5121: 1, 5123: 2, 5126: 4}[a.ComponentType]
	at := view.ByteOffset + a.ByteOffset + i*max(view.ByteStride, size*widths[a.Type])
	for b := range slices.Chunk(o.data[at:][:size*widths[a.Type]], size) {
		switch size {
		case 1:
			numbers = append(numbers, float64(b[0]))
		case 2:
			numbers = append(numbers, float64(binary.LittleEndian.Uint16(b)))
		default:
			numbers = append(numbers, float64(math.Float32frombits(binary.LittleEndian.Uint32(b))))
		}
	}
	return numbers
}

// Duration returns the time of an animation's last key.
func (o *Oracle) Duration(animation int) (seconds float64) {
	for _, s := range o.file.Animations[animation].Samplers {
		seconds = max(seconds, o.element(s.Input, o.file.Accessors[s.Input].Count-1)[0])
	}
	return seconds
}

func quat(x []float64) mgl64.Quat { return mgl64.Quat{W: x[3], V: mgl64.Vec3(x)}.Normalize() }

func (o *Oracle) sample(s sampler, time float64) []float64 {
	keys, k := o.file.Accessors[s.Input].Count, 0
	for k+1 < keys && o.element(s.Input, k+1)[0] <= time {
		k++
	}
	start, cubic := o.element(s.Input, k)[0], s.Interpolation == "CUBICSPLINE"
	if time < start || k+1 == keys || s.Interpolation == "STEP" {
		if cubic {
			k = 3*k + 1
		}
		return o.element(s.Output, k)
	}
	span := o.element(s.Input, k+1)[0] - start
	t := (time - start) / span
	if cubic {
		return o.sum(s.Output, 3*k+1, 2*t*t*t-3*t*t+1, span*(t*t*t-2*t*t+t), span*(t*t*t-t*t), 3*t*t-2*t*t*t)
	}
	from, to := o.element(s.Output, k), o.element(s.Output, k+1)
	if len(from) == 4 {
		dot := quat(from).Dot(quat(to))
		if angle := math.Acos(min(1, math.Abs(dot))); angle > 1e-6 {
			return o.sum(s.Output, k, math.Sin((1-t)*angle), math.Copysign(math.Sin(t*angle), dot))
		}
		return from
	}
	return o.sum(s.Output, k, 1-t, t)
}

// sum adds up consecutive elements, each times its weight.
func (o *Oracle) sum(accessor, first int, weights ...float64) []float64 {
	total := make([]float64, widths[o.file.Accessors[accessor].Type])
	for i, weight := range weights {
		for j, x := range o.element(accessor, first+i) {
			total[j] += weight * x
		}
	}
	return total
}

// local returns a node's own matrix. An animation of -1 is the rest pose.
func (o *Oracle) local(node, animation int, time float64) mgl64.Mat4 {
	n := o.file.Nodes[node]
	parts := map[string][]float64{
		"translation": slices.Concat(n.Translation, []float64{0, 0, 0}),
		"rotation":    slices.Concat(n.Rotation, []float64{0, 0, 0, 1}),
		"scale":       slices.Concat(n.Scale, []float64{1, 1, 1}),
	}
	if animation >= 0 {
		a := o.file.Animations[animation]
		for _, c := range a.Channels {
			if c.Target.Node == node {
				parts[c.Target.Path] = o.sample(a.Samplers[c.Sampler], time)
			}
		}
	}
	t, s := parts["translation"], parts["scale"]
	rotation := quat(parts["rotation"]).Mat4()
	return mgl64.Translate3D(t[0], t[1], t[2]).Mul4(rotation).Mul4(mgl64.Scale3D(s[0], s[1], s[2]))
}

// Corners returns those of all the triangles, at a time of an animation, or for -1 at rest. They are grouped by
// material, and otherwise in the order of the tree of nodes.
func (o *Oracle) Corners(animation int, time float64) (corners []mgl64.Vec3) {
	placed := make([]mgl64.Mat4, len(o.file.Nodes))
	var order []int
	var descend func(nodes []int, above mgl64.Mat4)
	descend = func(nodes []int, above mgl64.Mat4) {
		for _, n := range nodes {
			placed[n] = above.Mul4(o.local(n, animation, time))
			order = append(order, n)
			descend(o.file.Nodes[n].Children, placed[n])
		}
	}
	descend(o.file.Scenes[0].Nodes, mgl64.Ident4())

	var materials []int
	byMaterial := map[int][]mgl64.Vec3{}
	for _, n := range order {
		if o.file.Nodes[n].Mesh == nil {
			continue
		}
		for _, p := range o.file.Meshes[*o.file.Nodes[n].Mesh].Primitives {
			if byMaterial[p.Material] == nil {
				materials = append(materials, p.Material)
			}
			for _, vertex := range o.indices(p) {
				byMaterial[p.Material] = append(byMaterial[p.Material], o.place(n, p, vertex, placed))
			}
		}
	}
	for _, material := range materials {
		corners = append(corners, byMaterial[material]...)
	}
	return corners
}

func (o *Oracle) indices(p primitive) (indices []int) {
	if p.Indices == nil {
		for i := range o.file.Accessors[p.Attributes["POSITION"]].Count {
			indices = append(indices, i)
		}
		return indices
	}
	for i := range o.file.Accessors[*p.Indices].Count {
		indices = append(indices, int(o.element(*p.Indices, i)[0]))
	}
	return indices
}

func (o *Oracle) place(node int, p primitive, vertex int, placed []mgl64.Mat4) (sum mgl64.Vec3) {
	position := mgl64.Vec3(o.element(p.Attributes["POSITION"], vertex)).Vec4(1)
	if o.file.Nodes[node].Skin == nil {
		return placed[node].Mul4x1(position).Vec3()
	}
	skin := o.file.Skins[*o.file.Nodes[node].Skin]
	weights := o.element(p.Attributes["WEIGHTS_0"], vertex)
	for i, joint := range o.element(p.Attributes["JOINTS_0"], vertex) {
		inverseBind := mgl64.Mat4(o.element(skin.InverseBindMatrices, int(joint)))
		sum = sum.Add(placed[skin.Joints[int(joint)]].Mul4(inverseBind).Mul4x1(position).Vec3().Mul(weights[i]))
	}
	return sum
}
