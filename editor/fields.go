//go:build editor

package editor

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/schemajson"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// widget returns what edits a field on one line, or nil if its parts need a line each.
func (s subject) widget(f soa.Field) func(f soa.Field, path string) {
	switch kind := f.Kind(); {
	case f.Type() == reflect.TypeFor[vec.Quat]():
		return s.rotation
	case kind == soa.Struct && len(f.Fields()) == 4 && schemajson.New(f).Colour:
		return s.colour
	case kind == soa.Vector:
		return s.vector
	}
	return map[soa.Kind]func(soa.Field, string){
		soa.Bool: s.flag, soa.Int: s.number, soa.Uint: s.number, soa.Float: s.number, soa.Enum: s.choice, soa.String: s.text, soa.EntityRef: s.link, soa.AssetRef: s.asset,
	}[f.Kind()]
}

func (s subject) flag(f soa.Field, path string) {
	if on := f.Bool(s.entity); imgui.Checkbox("##", &on) {
		s.doc.TouchField(s.entity, s.schema)
		f.SetBool(s.entity, on)
	}
	s.gui.mark(path)
}

func (s subject) text(f soa.Field, path string) {
	if text := f.Text(s.entity); s.gui.input(path, "", &text, 0) {
		s.set(func() error { return f.SetText(s.entity, strings.ToValidUTF8(text, "\ufffd")) })
	}
}

// drag edits v[0], between v[1] and v[2].
func drag[T float64 | int64 | uint64](v *[3]T, kind imgui.DataType, speed float64, format string) bool {
	address := func(i int) uintptr { return uintptr(unsafe.Pointer(&v[i])) }
	return imgui.DragScalarV("##", kind, address(0), float32(speed), address(1), address(2), format, imgui.SliderFlagsAlwaysClamp|imgui.SliderFlagsNoRoundToFormat)
}

func (s subject) number(f soa.Field, path string) {
	defer s.gui.mark(path)
	e, held, shift := s.entity, &s.inspector, 64-f.Type().Bits()
	lo, hi, ranged := f.Range()
	if !ranged {
		lo, hi = -math.MaxFloat32, math.MaxFloat32
	}
	switch f.Kind() {
	case soa.Float:
		if held.float = [3]float64{f.Float(e), lo, hi}; drag(&held.float, imgui.DataTypeDouble, min(max(math.Abs(f.Float(e))/200, 0.01), (hi-lo)/200), "%.5g") {
			s.set(func() error { return f.SetFloat(e, held.float[0]) })
		}
	case soa.Int:
		if held.integer = [3]int64{f.Int(e), math.MinInt64 >> shift, math.MaxInt64 >> shift}; ranged {
			held.integer[1], held.integer[2] = max(held.integer[1], int64(max(math.Ceil(lo), -1<<62))), min(held.integer[2], int64(min(hi, 1<<62)))
		}
		if drag(&held.integer, imgui.DataTypeS64, 0.2, "%lld") {
			s.set(func() error { return f.SetInt(e, held.integer[0]) })
		}
	default:
		if held.unsigned = [3]uint64{f.Uint(e), 0, math.MaxUint64 >> shift}; ranged {
			held.unsigned[1], held.unsigned[2] = uint64(max(math.Ceil(lo), 0)), min(held.unsigned[2], uint64(min(max(hi, 0), 1<<63)))
		}
		if drag(&held.unsigned, imgui.DataTypeU64, 0.2, "%llu") {
			s.set(func() error { return f.SetUint(e, held.unsigned[0]) })
		}
	}
}

// across shares the rest of the line among n widgets.
func across(n int, widget func(i int)) {
	const gap = 3
	width := (imgui.ContentRegionAvail().X - gap*float32(n-1)) / float32(n)
	for i := range n {
		if i > 0 {
			imgui.SameLineV(0, gap)
		}
		imgui.PushIDInt(int32(i))
		imgui.SetNextItemWidth(width)
		widget(i)
		imgui.PopID()
	}
}

func (s subject) vector(f soa.Field, path string) {
	parts := f.Fields()
	across(len(parts), func(i int) { s.number(parts[i], path+"."+parts[i].Key()) })
}

// rotation shows degrees about X, Y and Z. Z applies first, and Y last.
func (s subject) rotation(f soa.Field, path string) {
	const degree = math.Pi / 180
	parts, held := f.Fields(), &s.inspector
	get := func(i int) float32 { return float32(parts[i].Float(s.entity)) }
	if q := (vec.Quat{X: get(0), Y: get(1), Z: get(2), W: get(3)}); q != held.forTurn {
		x, y, z := q.Rotate(vec.Vec3{X: 1}), q.Rotate(vec.Vec3{Y: 1}), q.Rotate(vec.Vec3{Z: 1})
		held.forTurn, held.angles = q, [3]float32{vec.Atan2(0-z.Y, vec.Sqrt(z.X*z.X+z.Z*z.Z)) / degree, vec.Atan2(z.X, z.Z) / degree, vec.Atan2(x.Y, y.Y) / degree}
		if vec.Abs(z.Y) > 0.99999 { // yaw and roll are then one
			held.angles[1], held.angles[2] = vec.Atan2(0-x.Z, x.X)/degree, 0
		}
	}
	across(3, func(i int) {
		if imgui.DragFloatV("##", &held.angles[i], 0.5, 0, 0, "%.1f°", 0) {
			a := held.angles
			held.forTurn = vec.AxisAngle(vec.Vec3{Y: 1}, a[1]*degree).Mul(vec.AxisAngle(vec.Vec3{X: 1}, a[0]*degree)).Mul(vec.AxisAngle(vec.Vec3{Z: 1}, a[2]*degree))
			for j, x := range [4]float32{held.forTurn.X, held.forTurn.Y, held.forTurn.Z, held.forTurn.W} {
				s.set(func() error { return parts[j].SetFloat(s.entity, float64(x)) })
			}
		}
		s.gui.mark(path + "." + "xyz"[i:i+1])
	})
}

// colour shows light as it looks, by the usual stand-in for the curve of sRGB.
func (s subject) colour(f soa.Field, path string) {
	parts, gammas, flags := f.Fields(), [4]float64{2.2, 2.2, 2.2, 1}, imgui.ColorEditFlagsAlphaPreviewHalf
	var shown [4]float32
	for i, part := range parts {
		if part.Kind() == soa.Float {
			shown[i], flags = float32(math.Pow(max(part.Float(s.entity), 0), 1/gammas[i])), flags|imgui.ColorEditFlagsFloat|imgui.ColorEditFlagsHDR
		} else {
			shown[i] = float32(part.Uint(s.entity)) / 255
		}
	}
	before := shown
	imgui.ColorEdit4V("##", &shown, flags)
	s.gui.mark(path)
	for i, part := range parts {
		switch x := max(float64(shown[i]), 0); {
		case shown[i] == before[i] || math.IsNaN(x):
		case part.Kind() == soa.Float:
			s.set(func() error { return part.SetFloat(s.entity, math.Pow(x, gammas[i])) })
		default:
			s.set(func() error { return part.SetUint(s.entity, uint64(min(x, 1)*255+0.5)) })
		}
	}
}

func (s subject) choice(f soa.Field, path string) {
	s.gui.chooser(path, f.Text(s.entity))
	if i := s.gui.choices(f.Choices); i >= 0 {
		s.set(func() error { return f.SetInt(s.entity, int64(i)) })
	}
}

func (s subject) link(f soa.Field, path string) {
	point := func(to soa.Entity) {
		s.doc.TouchField(s.entity, s.schema)
		f.SetEntity(s.entity, to)
	}
	s.gui.chooser(path, s.nameOf(f.Entity(s.entity)))
	if c := s.dropped(); c != nil && s.doc.Has(c.entity) && !f.ReadOnly() {
		point(c.entity)
	}
	all := func() []soa.Entity { return append([]soa.Entity{{}}, s.doc.Entities()...) }
	if i := s.gui.choices(func() []string { return names(all(), s.nameOf) }); i >= 0 && i < len(all()) {
		point(all()[i])
	}
}

func (s subject) asset(f soa.Field, path string) {
	const none = "(none)"
	store, label := s.doc.Schedule.Assets(), none
	if id := f.UUID(s.entity); id != [16]byte{} {
		label = store.Label(f.Type(), id)
	}
	s.gui.chooser(path, label)
	if c := s.dropped(); c != nil && c.path != "" && !f.ReadOnly() {
		s.report(s.doc.SetAsset(s.entity, s.schema, f, c.path))
	}
	i := s.gui.choices(func() []string {
		if f.Type() == reflect.TypeFor[asset.Ref[gfx.Clip]]() {
			return append([]string{none}, s.clipsOf(s.entity)...)
		}
		isUnlisted := func(text string) bool { return text == "" || strings.HasPrefix(text, ".") }
		return append([]string{none}, slices.DeleteFunc(store.Choices(f.Type()), isUnlisted)...)
	})
	if i == 0 {
		s.report(s.doc.SetAsset(s.entity, s.schema, f, ""))
	} else if i > 0 {
		s.report(s.doc.SetAsset(s.entity, s.schema, f, s.gui.options[i]))
	}
}
