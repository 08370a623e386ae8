package gltf

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"math"
	"net/url"
	"slices"
	"strings"
)

// fetch returns the data that a URI embeds, or the file that it names.
func (r *reader) fetch(uri string) ([]byte, error) {
	if strings.HasPrefix(uri, "data:") {
		_, encoded, ok := strings.Cut(uri, ";base64,")
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
		if !ok || err != nil {
			return nil, errors.New("its embedded data is not valid base64")
		}
		return data, nil
	}
	if strings.Contains(uri, "://") {
		return nil, errors.New("its URI is outside the asset root; put the file beside the model")
	}
	if name, err := url.PathUnescape(uri); err == nil {
		uri = name
	}
	data, err := r.Open(uri)
	r.budget += 16 * len(data)
	return data, err
}

func (r *reader) buffer(i whole) []byte {
	b := pick(r, "buffers", r.Buffers, i)
	if r.err != nil || r.buffers[i] != nil {
		return *pick(r, "buffers", r.buffers, i)
	}
	var data []byte
	var err error
	if b.URI != "" {
		data, err = r.fetch(b.URI)
	} else if i == 0 {
		data = r.binary
	}
	switch {
	case err != nil:
		r.fail("buffers[%d]: %w", i, err)
	case len(data) < int(b.ByteLength):
		r.fail("buffers[%d] is truncated: it has %d of its %d bytes", i, len(data), b.ByteLength)
	default:
		r.buffers[i] = data[:b.ByteLength]
	}
	return r.buffers[i]
}

func (r *reader) view(i whole) (data []byte, stride int) {
	v := pick(r, "bufferViews", r.BufferViews, i)
	data = r.buffer(v.Buffer)
	if int(v.ByteOffset+v.ByteLength) > len(data) {
		r.fail("bufferViews[%d] ends at byte %d, past the %d of its buffer", i, v.ByteOffset+v.ByteLength, len(data))
		return nil, 0
	}
	return data[v.ByteOffset:][:v.ByteLength], int(v.ByteStride)
}

// A component is a type of number that an accessor can hold.
type component struct {
	size int     // in bytes
	unit float64 // what stands for 1 if it is normalised
	get  func(b []byte) float64
}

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

// elements returns count × width numbers from a buffer view.
func (r *reader) elements(view, offset, kind, count whole, width int) []float64 {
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
	case count > 0 && int(offset)+int(count-1)*stride+c.size*width > len(data):
		r.fail("a count of %d from byte %d runs past the %d bytes of bufferViews[%d]", count, offset, len(data), view)
	}
	if r.err != nil {
		return nil
	}
	values := make([]float64, int(count)*width)
	for i := range values {
		values[i] = c.get(data[int(offset)+i/width*stride+i%width*c.size:])
	}
	return values
}

// spend takes some numbers from the budget, and reports whether reading may go on.
func (r *reader) spend(numbers int) bool {
	r.budget -= numbers
	if r.budget < 0 {
		r.fail("a count of %d numbers is absurd for a file of this size", numbers)
	}
	return r.err == nil
}

// read returns an accessor's numbers, and how many make an element, which must be one of widths.
func (r *reader) read(name string, i whole, widths ...int) (values []float64, width int) {
	a := pick(r, "accessors", r.Accessors, i)
	width = typeWidths[a.Type]
	if !slices.Contains(widths, width) {
		r.fail("%s cannot be of the type %.20q", name, a.Type)
	}
	if !r.spend(int(a.Count) * width) {
		return nil, widths[0]
	}
	if a.BufferView != nil {
		values = r.elements(*a.BufferView, a.ByteOffset, a.ComponentType, a.Count, width)
	} else {
		values = make([]float64, int(a.Count)*width)
	}
	if s := a.Sparse; s != nil && r.spend(int(s.Count)*width) {
		places := r.elements(s.Indices.BufferView, s.Indices.ByteOffset, s.Indices.ComponentType, s.Count, 1)
		changes := r.elements(s.Values.BufferView, s.Values.ByteOffset, a.ComponentType, s.Count, width)
		for j := 0; j < len(places) && r.err == nil; j++ {
			copy(values[r.index("the sparse "+name, places[j], int(a.Count))*width:], changes[j*width:][:width])
		}
	}
	if c, ok := components[a.ComponentType]; a.Normalized && ok {
		for j, x := range values {
			values[j] = max(x/c.unit, -1)
		}
	}
	if r.err != nil {
		return nil, width
	}
	return values, width
}

func (r *reader) index(name string, x float64, count int) int {
	if inside := x >= 0 && x < float64(count); !inside {
		r.fail("%s has the index %v, which is out of range for %d vertices", name, x, count)
		return 0
	}
	return int(x)
}
