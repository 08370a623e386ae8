package gltf_test

import (
	"encoding/base64"
	"fmt"
	"math"
	"net/url"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/format/gltf"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/vec"
)

// open reads a file that must open, with one warning for each text.
func open(t *testing.T, text string, want ...string) *importer.Model {
	t.Helper()
	files := &simtest.Files{Contents: map[string]string{"a b.bin": buffer}}
	model, err := gltf.Read("a.gltf", []byte(text), files)
	simtest.Must(t, err)
	ok := len(files.Warnings) == len(want)
	for i := 0; ok && i < len(want); i++ {
		ok = strings.Contains(files.Warnings[i], want[i])
	}
	if !ok {
		t.Errorf("the warnings are %q; want %q", files.Warnings, want)
	}
	return model
}

// adding returns the plain file with more at its top level, and with changes as pairs of the old and the new.
func adding(members string, changes ...string) string {
	return strings.NewReplacer(changes...).Replace(with(`"nodes"`, members+`, "nodes"`))
}

// withAccessor returns the plain file with a third accessor, which has these floats, and with changes.
func withAccessor(kind string, numbers []float32, changes ...string) string {
	data := pack(numbers...)
	count := len(numbers) / map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3}[kind]
	return strings.NewReplacer(append(changes,
		`"SCALAR"}`, fmt.Sprintf(`"SCALAR"}, {"bufferView": 4, "componentType": 5126, "count": %d, "type": %q}`,
			count, kind),
		`"byteStride": 4}`, fmt.Sprintf(`"byteStride": 4}, {"buffer": 1, "byteLength": %d}`, len(data)),
		`100}`, fmt.Sprintf(`100}, {"uri": "data:,%s", "byteLength": %d}`, url.PathEscape(data), len(data)),
	)...).Replace(plain)
}

// morphed has a target that doubles the triangle at a weight of 1.
func morphed(weights string) string {
	return with(`0}}]`, `0}, "targets": [{"POSITION": 0}]}], "weights": `+weights)
}

// omissions returns files by the one warning that each should get.
func omissions() map[string]string {
	const attributes, node = `"POSITION": 0`, `"mesh": 0`
	const textured = `"materials": [{"emissiveTexture": {"index": 0, "texCoord": %d}}], ` +
		`"textures": [{"source": 0, "sampler": 0}], "samplers": [{%s}], "images": [{"uri": "` + pixel + `"}]`
	const camera = `"cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": %d, "aspectRatio": 1}}]`
	const identity = `"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]`
	nan := float32(math.NaN())
	return map[string]string{
		"materials[0]: its normalTexture is ignored, as there are no normal maps (and 1 more like it)": adding(
			`"materials": [{"normalTexture": {"index": 9}}, {"normalTexture": 5}]`),
		"its occlusionTexture is ignored": adding(`"materials": [{"occlusionTexture": {}}]`),
		"its metallicRoughnessTexture is ignored": adding(
			`"materials": [{"pbrMetallicRoughness": {"metallicRoughnessTexture": {}}}]`),
		"textures[0] has no source": adding(
			`"materials": [{"emissiveTexture": {"index": 0}}], "textures": [{}]`),
		"the minFilter of samplers[0]": adding(fmt.Sprintf(textured, 0, `"minFilter": 9728`)),
		"the unknown magFilter 5":      adding(fmt.Sprintf(textured, 0, `"magFilter": 5`)),
		"the unknown wrap 5":           adding(fmt.Sprintf(textured, 0, `"wrapT": 5`)),
		"it lacks TEXCOORD_3":          adding(fmt.Sprintf(textured, 3, ""), `0}}]`, `0}, "material": 0}]`),
		"the texCoord -1":              adding(fmt.Sprintf(textured, -1, ""), `0}}]`, `0}, "material": 0}]`),

		`the extension "EXT_x" is ignored`: adding(`"extensionsUsed": ["EXT_x", "KHR_materials_unlit"]`),
		"it has 2 scenes":                  adding(`"scenes": [{"nodes": [0]}, {}]`),
		"aspect ratio of 1 is ignored":     adding(fmt.Sprintf(camera, 1), node, `"camera": 0`),
		"nodes[0]: its camera is left out": adding(fmt.Sprintf(camera, 0), node, `"camera": 0`),
		"nodes[0]: it has a matrix, so":    with(node, identity+`, "scale": [2, 2, 2]`),
		"the last row of its matrix":       with(node, strings.Replace(identity, "1, 0, 0, 0", "1, 0, 0, 7", 1)),
		"nodes[0]: its matrix is sheared":  with(node, strings.Replace(identity, "1, 0", "1, 1", 1)),
		"nodes[0]: its own weights":        with(node, node+`, "weights": [1]`),

		`the extension "EXT_unlisted" is ignored`: with(node, node+`, "extras": {"extensions": {"EXT_no": 1}}, `+
			`"extensions": {"EXT_unlisted": {}}}, {"extensions": {"EXT_unlisted": {}}`),
		`the extension "EXT_listed" is ignored`: adding(
			`"extensionsUsed": ["EXT_listed"], "extensions": {"EXT_listed": []}`),
		`"/bufferViews/0" lacks its buffer`: with(`"buffer": 0, `, ""),
		`"/materials/0/emissiveTexture" lacks its index`: adding(
			strings.Replace(fmt.Sprintf(textured, 0, ""), `"index": 0, `, "", 1)),
		"its rotation [0 90 0 0] is no unit": with(node, node+`, "rotation": [0, 90, 0, 0]`),
		"its baseColorFactor is outside 0 to 1": adding(
			`"materials": [{"pbrMetallicRoughness": {"baseColorFactor": [255, 128, 0, 1]}}]`),
		"its COLOR_0 is outside 0 to 1": withAccessor("VEC3", []float32{0, 0, 0, 255, 0, 0, 0, 0, 0},
			attributes, attributes+`, "COLOR_0": 2`),
		`TEXCOORD_0 has integers and is not "normalized"`: strings.NewReplacer(
			attributes, attributes+`, "TEXCOORD_0": 1`,
			`"count": 12, "type": "SCALAR"`, `"count": 3, "type": "VEC2"`).Replace(plain),

		"meshes[0]: its morph targets do not play": morphed("[0]"),
		"primitives[0]: it has no POSITION":        with(attributes, ""),
		`the attributes ["COLOR_1" "_HEAT"]`:       with(attributes, attributes+`, "_HEAT": 0, "COLOR_1": 0`),
		"it draws nothing, as it has 2 indices":    with(`"count": 3`, `"count": 2`),
		"its 3 indices are no multiple of 2":       with(`0}}`, `0}, "mode": 1}`),
		"some normals are zero":                    with(attributes, attributes+`, "NORMAL": 0`),
		"the index 1.5, which is rounded": withAccessor("SCALAR", []float32{0, 1.5, 2},
			`0}}`, `0}, "indices": 2}`),
		"TEXCOORD_0 has elements that are not finite": withAccessor("VEC2", []float32{0, 0, nan, 0, 0, 0},
			attributes, attributes+`, "TEXCOORD_0": 2`),
	}
}

// pixel is a PNG of one grey pixel.
const pixel = "data:image/png;base64," +
	"iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg=="

func TestWhatIsNotHonouredIsNamedInOneWarning(t *testing.T) {
	for want, text := range omissions() {
		open(t, text, want)
	}
}

func TestEveryFormOfURILoads(t *testing.T) {
	encoded := base64.StdEncoding.EncodeToString([]byte(buffer))
	for _, uri := range []string{
		"data:," + url.PathEscape(buffer),
		` data:;base64,` + encoded[:8] + `\r\n\t` + encoded[8:] + " ",
		` a%20b.bin\n`,
		"data:application/gltf-buffer;base64," + url.QueryEscape(encoded),
		"DATA:application/octet-stream;charset=utf-8;BASE64," + encoded + `\n`,
	} {
		simtest.Equal(t, uri, open(t, with("a%20b.bin", uri)).Summary().Max, [3]float32{1, 1, 0})
	}
	_, err := read(with("a%20b.bin", "data:,%zz"))
	simtest.Fails(t, err, `buffers[0]: its embedded data has an invalid URL escape "%zz"`)
}

func TestMeshTakesTheShapeOfItsDefaultWeights(t *testing.T) {
	const still = "do not play"
	simtest.Equal(t, "the corner", open(t, morphed("[0.5]"), still).Summary().Max, [3]float32{1.5, 1.5, 0})
	for want, text := range map[string]string{
		"weights cannot be string":    morphed(`"all"`),
		"the index 9 is out of range": strings.Replace(morphed("[1]"), `[{"POSITION": 0}]`, `[{"POSITION": 9}]`, 1),
	} {
		simtest.Equal(t, want, open(t, text, still, want).Summary().Max, [3]float32{1, 1, 0})
	}
}

func TestWrongNormalizedFlagChangesNoValue(t *testing.T) {
	floats := withAccessor("VEC3", []float32{0, 0, 0, -5, 0, 0, 0, 1, 0},
		`"POSITION": 0`, `"POSITION": 2`)
	floats = strings.Replace(floats, `"bufferView": 4`, `"bufferView": 4, "normalized": true`, 1)
	simtest.Equal(t, "the corner", open(t, floats).Summary().Min, [3]float32{-5, 0, 0})

	bytes := strings.NewReplacer(`"POSITION": 0`, `"POSITION": 0, "COLOR_0": 1`,
		`2, "componentType": 5121, "count": 12, "type": "SCALAR"`,
		`3, "componentType": 5121, "count": 3, "type": "VEC3"`)
	model := open(t, bytes.Replace(plain), `COLOR_0 must have "normalized": true`)
	simtest.Equal(t, "red", model.Meshes[0].Vertices[1].Color.R, 1)
}

func TestPrimitivesCanShareOneLargeAccessor(t *testing.T) {
	const vertices, primitives = 9000, 600
	var data strings.Builder
	for i := range vertices {
		data.WriteString(pack(float32(i), float32(i%3), 0))
	}
	for i := range uint16(vertices) {
		data.WriteString(pack(vertices - 1 - i))
	}
	for _, each := range []int{vertices / primitives, vertices / 3} { // a piece each, or all the same third
		accessors := fmt.Sprintf(`{"bufferView": 0, "componentType": 5126, "count": %d, "type": "VEC3"}`, vertices)
		var list []string
		for i := range primitives {
			accessors += fmt.Sprintf(`, {"bufferView": 0, "byteOffset": %d, "componentType": 5123, "count": %d,
				"type": "SCALAR"}`, 12*vertices+2*(i*each%vertices), each)
			index := 1 + i%(vertices/each)
			list = append(list, fmt.Sprintf(`{"attributes": {"POSITION": 0}, "indices": %d}`, index))
		}
		model := open(t, fmt.Sprintf(`{"asset": {"version": "2.0"}, "meshes": [{"primitives": [%s]}], "accessors": [%s],
			"bufferViews": [{"buffer": 0, "byteLength": %d}], "buffers": [{"uri": "data:,%s", "byteLength": %[3]d}]}`,
			strings.Join(list, ","), accessors, data.Len(), url.PathEscape(data.String())))
		for i, mesh := range model.Meshes {
			simtest.Equal(t, "indices", len(mesh.Indices), each)
			for j, index := range mesh.Indices {
				want := vertices - 1 - (i*each+j)%vertices
				if got := mesh.Vertices[index].Position; got != (vec.Vec3{X: float32(want), Y: float32(want % 3)}) {
					t.Fatalf("corner %d of primitive %d is at %v; want vertex %d", j, i, got, want)
				}
			}
		}
	}
}

func TestSparseValuesReachAPrimitiveThatUsesOnlySomeVertices(t *testing.T) {
	text := withAccessor("SCALAR", []float32{7, 2, 1}, `0}}`, `0}, "indices": 2}`,
		`"bufferView": 0, "componentType": 5126, "count": 3`, `"componentType": 5126, "count": 8, "sparse": {"count": 2,
		"indices": {"bufferView": 2, "componentType": 5123}, "values": {"bufferView": 0, "byteOffset": 12}}`)
	v := open(t, text).Meshes[0].Vertices
	simtest.Equal(t, "corners", []vec.Vec3{v[0].Position, v[1].Position, v[2].Position}, []vec.Vec3{{}, {Y: 1}, {X: 1}})
}

// lit has a light 10 above the triangle.
func lit(kind string, intensity float32) string {
	return adding(
		fmt.Sprintf(`"extensions": {"KHR_lights_punctual": {"lights": [{"type": %q, "intensity": %v}]}}`,
			kind, intensity),
		`{"mesh": 0}`, `{"mesh": 0}, {"translation": [0, 0, 10], "extensions": {"KHR_lights_punctual": {"light": 0}}}`)
}

func TestLightsAreDimmedOnlyIfTheyWouldWashTheModelOut(t *testing.T) {
	for text, want := range map[string]float32{
		lit("directional", 3):   3,
		lit("directional", 683): 683.0 / 1024,
		lit("directional", 1e5): 1e5 / 131072.0,
		lit("point", 80):        80,
		lit("point", 54351):     54351.0 / 1024,
		lit("spot", 54351):      54351.0 / 1024,
	} {
		simtest.Equal(t, "brightness", open(t, text).Nodes[1].Light.Color.R, want)
	}
}
