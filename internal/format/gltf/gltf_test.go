package gltf_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/simtest/gltftest"
	"github.com/skein/skein/internal/format/gltf"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/vec"
)

func pack[T any](values ...T) string {
	b, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(b)
}

// The buffer has a triangle packed at 0 and interleaved at 36, its last two corners at 12, their
// indices at 84, and the triangle as normalised bytes at 88.
var buffer = pack[float32](0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0, 9) + pack[uint16](1, 2) + pack[uint8](0, 0, 0, 7, 255, 0, 0, 7, 0, 255, 0, 7)

var plain = `{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}, {"bufferView": 2, "componentType": 5121, "count": 12, "type": "SCALAR"}],
"bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 48, "byteStride": 16}, {"buffer": 0, "byteOffset": 84, "byteLength": 16},
{"buffer": 0, "byteOffset": 88, "byteLength": 12, "byteStride": 4}], "buffers": [{"uri": "a%20b.bin", "byteLength": 100}]}`

func with(old, changed string) string { return strings.Replace(plain, old, changed, 1) }

func glb(text string) string {
	return "glTF" + pack(2, uint32(28+len(text)+len(buffer)), uint32(len(text))) + "JSON" + text + pack(uint32(len(buffer))) + "BIN\x00" + buffer
}

func read(text string) (*importer.Model, error) {
	return gltf.Read("a.gltf", []byte(text), &simtest.Files{Contents: map[string]string{"a b.bin": buffer}})
}

func TestEveryFormGivesTheSameTriangle(t *testing.T) {
	for _, text := range []string{
		plain, with(`"bufferView": 0`, `"bufferView": 1`), glb(with(`"uri": "a%20b.bin", `, "")), with(`"count": 3`, `"count": 3.0`),
		with(`"bufferView": 0, "componentType": 5126`, `"bufferView": 3, "componentType": 5121, "normalized": true`),
		with(`"bufferView": 0,`, `"sparse": {"count": 2, "indices": {"bufferView": 2, "componentType": 5123}, "values": {"bufferView": 0, "byteOffset": 12}},`),
		with("a%20b.bin", "data:application/octet-stream;base64,"+base64.StdEncoding.EncodeToString([]byte(buffer))), with(`0}}`, `0}, "mode": 5}`),
	} {
		model, err := read(text)
		simtest.Must(t, err)
		var corners []vec.Vec3
		for _, i := range model.Meshes[0].Indices {
			corners = append(corners, model.Meshes[0].Vertices[i].Position, model.Meshes[0].Vertices[i].Normal)
		}
		simtest.Equal(t, "corners and normals", corners, []vec.Vec3{{}, {Z: 1}, {X: 1}, {Z: 1}, {Y: 1}, {Z: 1}})
	}
}

func TestMatrixEqualsItsPartsAndAZeroScaleStays(t *testing.T) {
	for node, want := range map[string][2][3]float32{
		`"translation": [1, 2, 3], "rotation": [0, 0, 1, 0], "scale": [2, -3, 1]`: {{-1, 2, 3}, {1, 5, 3}},
		`"matrix": [-2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1]`:             {{-1, 2, 3}, {1, 5, 3}},
		`"scale": [0, 1, 1]`: {{}, {0, 1, 0}},
		`"matrix": [0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]`: {{}, {0, 1, 0}},
	} {
		model, err := read(with(`"mesh": 0`, `"mesh": 0, `+node))
		simtest.Must(t, err)
		if s := model.Summary(); s.Min != want[0] || s.Max != want[1] {
			t.Errorf("%s gives %v", node, s)
		}
	}
}

func TestNullInAVectorCountsAsZeroWithOneWarning(t *testing.T) {
	files := &simtest.Files{Contents: map[string]string{"a b.bin": buffer}}
	text := with(`"mesh": 0`, `"mesh": 0, "translation": [1, null, 3], "scale": [1, 1, null]`)
	model, err := gltf.Read("a.gltf", []byte(text), files)
	simtest.Must(t, err)
	simtest.Equal(t, "position", model.Nodes[0].Pose.Position, vec.Vec3{X: 1, Z: 3})
	simtest.Equal(t, "warnings", files.Warnings, []string{
		"nodes[0]: translation has null where a number should be; every such null counts as 0 (and 1 more like it)",
	})
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		plain[:100]: "a.gltf:1: meshes[0]", glb(plain)[:200]: "the file is truncated", "{}": "it is not glTF",
		with(`"byteLength": 100`, `"byteLength": 101`):                                    "buffers[0] is truncated",
		with(`"mesh": 0`, `"mesh": 1`):                                                    "nodes[0]: the index 1 is out of range",
		with(`"mesh": 0`, `"mesh": -1`):                                                   "cannot be -1",
		with(`0}}`, `0}, "indices": 1}`):                                                  "the index 7, which is out of range for 3 vertices",
		with(`"count": 3`, `"count": 4`):                                                  "runs past the 36 bytes",
		with(`"mesh": 0}`, `"children": [1]}, {"children": [0]}`):                         "its ancestors form a cycle",
		with(`"mesh": 0}`, `"children": [1, 1]}, {}`):                                     "a node can have one parent",
		with(`"mesh": 0`, `"scale": [1, 2]`):                                              "scale needs 3 numbers",
		with(`"bufferView": 0, "componentType": 5126, "count": 3`, `"count": 4000000000`): "is absurd",
		with("a%20b.bin", "https://example.com/a.bin"):                                    "outside the asset root",
		with(`"nodes"`, `"extensionsRequired": ["KHR_draco_mesh_compression"], "nodes"`):  `requires the extension "KHR_draco_mesh_compression"`,
	} {
		_, err := read(text)
		simtest.Fails(t, err, want)
	}
}

type folder string

func (f folder) Open(name string) ([]byte, error) { return os.ReadFile(filepath.Join(string(f), name)) }
func (folder) Warn(string)                        {}

func TestKhronosSamplesMatchTheirTable(t *testing.T) {
	dir := os.Getenv("SKEIN_GLTF_SAMPLES")
	table, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	if err != nil {
		t.Skip("SKEIN_GLTF_SAMPLES names no folder with an expected.tsv")
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		cells := strings.Split(line, "\t")
		data, err := folder(dir).Open(cells[0])
		simtest.Must(t, err)
		model, err := gltf.Read(cells[0], data, folder(filepath.Join(dir, filepath.Dir(cells[0]))))
		simtest.Must(t, err)
		s := model.Summary()
		simtest.Equal(t, cells[0], fmt.Sprint(s.Nodes, s.Meshes, s.Primitives, s.Triangles, s.Materials, s.Images), strings.Join(cells[1:7], " "))
		for i, got := range append(s.Min[:], s.Max[:]...) {
			if want, _ := strconv.ParseFloat(cells[7+i], 32); vec.Abs(got-float32(want)) > 1e-5 {
				t.Errorf("%s: bound %d is %v; want %v", cells[0], i, got, want)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(plain)
	f.Add(gltftest.Puppet())
	f.Add(morphed("[0.5]"))
	f.Add(lit("spot", 54351))
	for _, text := range slices.Sorted(maps.Values(omissions())) {
		f.Add(text)
	}
	f.Add(glb(with(`"nodes"`, `"materials": [{"emissiveTexture": {"index": 0}}], "textures": [{}], "scenes": [{"nodes": [0]}], "nodes"`)))
	f.Fuzz(func(t *testing.T, text string) {
		if model, err := read(text); err == nil {
			model.Summary() // it panics if an index is out of range
			model.Merge(new(simtest.Files))
			store := asset.NewStore(slog.New(slog.DiscardHandler))
			for _, mesh := range model.Meshes {
				_, err := gfx.Meshes.Add(store, "mesh", mesh) // A fault here would keep the whole file from opening.
				simtest.Must(t, err)
			}
		} else if !strings.HasPrefix(err.Error(), "a.gltf") {
			t.Error(err)
		}
	})
}
