package main

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/skein/skein/vec"
)

func pack[T any](values ...T) []byte {
	b, _ := binary.Append(nil, binary.LittleEndian, values) // all have a fixed size
	return b
}

// glb writes one primitive with positions and colours. Readers make flat normals for it.
func glb(s *shape) []byte {
	var positions []vec.Vec3
	var colors []uint16
	lo, hi := s.Vertices[0].Position, s.Vertices[0].Position
	for _, v := range s.Vertices {
		p, c := v.Position, v.Color.Scale(65535)
		positions, colors = append(positions, p), append(colors, uint16(c.R), uint16(c.G), uint16(c.B), 65535)
		lo, hi = vec.Vec3{X: min(lo.X, p.X), Y: min(lo.Y, p.Y), Z: min(lo.Z, p.Z)}, vec.Vec3{X: max(hi.X, p.X), Y: max(hi.Y, p.Y), Z: max(hi.Z, p.Z)}
	}
	n, data := len(positions), append(append(pack(positions...), pack(colors...)...), pack(s.Indices...)...)
	text := fmt.Sprintf(`{"asset":{"version":"2.0","extras":{"facing":"-z"}},`+
		`"scene":0,"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],`+
		`"meshes":[{"primitives":[{"attributes":{"POSITION":0,"COLOR_0":1},"indices":2,"material":0}]}],`+
		`"materials":[{"pbrMetallicRoughness":{"metallicFactor":0,"roughnessFactor":0.6}}],`+
		`"accessors":[{"bufferView":0,"componentType":5126,"count":%d,"type":"VEC3","min":[%v,%v,%v],"max":[%v,%v,%v]},`+
		`{"bufferView":1,"componentType":5123,"normalized":true,"count":%d,"type":"VEC4"},{"bufferView":2,"componentType":5125,"count":%d,"type":"SCALAR"}],`+
		`"bufferViews":[{"buffer":0,"byteLength":%d},{"buffer":0,"byteOffset":%d,"byteLength":%d},{"buffer":0,"byteOffset":%d,"byteLength":%d}],"buffers":[{"byteLength":%d}]}`,
		n, lo.X, lo.Y, lo.Z, hi.X, hi.Y, hi.Z, n, len(s.Indices), 12*n, 12*n, 8*n, 20*n, 4*len(s.Indices), len(data))
	text += strings.Repeat(" ", -len(text)&3)
	return fmt.Appendf(nil, "glTF%sJSON%s%sBIN\x00%s", pack(2, uint32(28+len(text)+len(data)), uint32(len(text))), text, pack(uint32(len(data))), data)
}

const rate = 22050

// wave writes one channel of 16 bits.
func wave(seconds float32, sound func(t float32) float32) []byte {
	samples := make([]int16, int(seconds*rate))
	for i := range samples {
		samples[i] = int16(32767 * vec.Clamp(sound(float32(i)/rate), -1, 1))
	}
	size := uint32(2 * len(samples))
	return fmt.Appendf(nil, "RIFF%sWAVEfmt %sdata%s%s", pack(36+size), pack[uint32](16, 1|1<<16, rate, 2*rate, 2|16<<16), pack(size), pack(samples...))
}
