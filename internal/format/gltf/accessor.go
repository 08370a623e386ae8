package gltf

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
)

// A component is a type of number that an accessor can hold.
type component struct {
	size int     // in bytes
	unit float64 // what stands for 1 if it is normalised
	get  func(b []byte) float64
}

const floatComponent = 5126

var le = binary.LittleEndian

// components is keyed by componentType, whose values are those of OpenGL.
var components = map[whole]component{
	5120: {size: 1, unit: 127, get: func(b []byte) float64 { return float64(int8(b[0])) }},
	5121: {size: 1, unit: 255, get: func(b []byte) float64 { return float64(b[0]) }},
	5122: {size: 2, unit: 32767, get: func(b []byte) float64 { return float64(int16(le.Uint16(b))) }},
	5123: {size: 2, unit: 65535, get: func(b []byte) float64 { return float64(le.Uint16(b)) }},
	5125: {size: 4, unit: math.MaxUint32, get: func(b []byte) float64 { return float64(le.Uint32(b)) }},
	5126: {size: 4, unit: 1, get: func(b []byte) float64 { return float64(math.Float32frombits(le.Uint32(b))) }},
}

// typeWidths is how many numbers make an element of each type of accessor.
var typeWidths = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

// A selection is some elements of an accessor.
type selection struct {
	count int      // of all its elements
	only  []uint32 // in rising order; nil means all
}

func (s selection) len() int {
	if s.only == nil {
		return s.count
	}
	return len(s.only)
}

// element returns the accessor's index of a selected element.
func (s selection) element(i int) int {
	if s.only == nil {
		return i
	}
	return int(s.only[i])
}

// find undoes element.
func (s selection) find(element int) (i int, ok bool) {
	if s.only == nil {
		return element, true
	}
	return slices.BinarySearch(s.only, uint32(element))
}

// elements returns width numbers for each selected element of a buffer view.
func (r *reader) elements(view, offset, kind whole, s selection, width int) []float64 {
	data, stride := r.view(view)
	c, ok := components[kind]
	if stride == 0 {
		stride = c.size * width
	}
	switch {
	case !ok:
		r.fail("%d is no componentType", kind)
	case stride < c.size*width || stride > 252:
		r.fail("bufferViews[%d] has a byteStride of %d, for elements of %d bytes", view, stride, c.size*width)
	case s.count > 0 && int(offset)+(s.count-1)*stride+c.size*width > len(data):
		r.fail("a count of %d from byte %d runs past the %d bytes of bufferViews[%d]", s.count, offset, len(data), view)
	}
	if r.err != nil {
		return nil
	}
	values := make([]float64, s.len()*width)
	for i := range values {
		values[i] = c.get(data[int(offset)+s.element(i/width)*stride+i%width*c.size:])
	}
	return values
}

// read returns all of an accessor's numbers, of which width make an element.
func (r *reader) read(name string, i whole, width int) []float64 {
	a := pick(r, "accessors", r.Accessors, i)
	values, _ := r.readSome(name, a, selection{count: int(a.Count)}, width)
	return values
}

// readSome returns the numbers of some elements, and how many make an element, which must be one of widths.
func (r *reader) readSome(name string, a *accessor, s selection, widths ...int) (values []float64, width int) {
	width = typeWidths[a.Type]
	if !slices.Contains(widths, width) {
		r.fail("%s cannot be of the type %.20q", name, a.Type)
	}
	if !r.spend(s.len() * width) {
		return nil, widths[0]
	}
	if a.BufferView != nil {
		values = r.elements(*a.BufferView, a.ByteOffset, a.ComponentType, s, width)
	} else {
		values = make([]float64, s.len()*width)
	}
	if sparse := a.Sparse; sparse != nil && r.spend(int(sparse.Count)*width) {
		all := selection{count: int(sparse.Count)}
		places := r.elements(sparse.Indices.BufferView, sparse.Indices.ByteOffset, sparse.Indices.ComponentType, all, 1)
		changes := r.elements(sparse.Values.BufferView, sparse.Values.ByteOffset, a.ComponentType, all, width)
		for j := 0; j < len(places) && r.err == nil; j++ {
			if i, ok := s.find(r.index("the sparse "+name, places[j], s.count)); ok {
				copy(values[i*width:], changes[j*width:][:width])
			}
		}
	}
	if r.err != nil {
		return nil, width
	}
	if c, ok := components[a.ComponentType]; ok && r.isNormalized(name, a) {
		for j, x := range values {
			values[j] = max(x/c.unit, -1)
		}
	}
	return values, width
}

// isNormalized reports whether an accessor's integers stand for fractions. Where glTF allows only one answer, that
// overrides the file's.
func (r *reader) isNormalized(name string, a *accessor) bool {
	want := a.Normalized
	switch {
	case a.ComponentType == floatComponent:
		return false
	case name == "COLOR_0":
		want = true
	case strings.HasPrefix(name, "TEXCOORD_") && !want && !r.quantized:
		r.warn(`%s has integers and is not "normalized", so each is a whole width of the texture`, name)
	case name == "indices" || strings.HasPrefix(name, "JOINTS_"):
		want = false
	}
	if want != a.Normalized {
		r.warn(`the accessor of %s must have "normalized": %v, and is read as if it did`, name, want)
	}
	return want
}

func (r *reader) index(name string, x float64, count int) int {
	if inside := x >= 0 && x < float64(count); !inside {
		r.fail("%s has the index %v, which is out of range for %d vertices", name, x, count)
		return 0
	}
	if x != math.Trunc(x) {
		r.warn("%s has the index %v, which is rounded down", name, x)
	}
	return int(x)
}

// fits reports whether a number is finite as a float32.
func fits(x float64) bool { return math.Abs(x) <= math.MaxFloat32 }

// readFinite is like read, for numbers that must fit a float32.
func (r *reader) readFinite(name string, i whole, width int) []float64 {
	values := r.read(name, i, width)
	for j, x := range values {
		if !fits(x) {
			r.fail("element %d of %s has %v, which is not finite", j/width, name, x)
			return nil
		}
	}
	return values
}
