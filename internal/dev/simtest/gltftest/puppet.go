// Package gltftest has an animated glTF model for tests, and a plain way to pose any such model.
package gltftest

import (
	_ "embed" // for the puppet
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

//go:embed puppet.json
var puppetText string

// An Accessor is floats, with the glTF type of their elements.
type Accessor struct {
	Type    string
	Numbers []float32
}

// PuppetAccessors returns those of the puppet, for a test to spoil.
func PuppetAccessors() []Accessor {
	const half = 0.70710678
	return []Accessor{
		0: {"VEC3", []float32{-0.3, 0, 0, 0.3, 0, 0, 0.3, 1, 0, -0.3, 0, 0, 0.3, 1, 0, 0, 2, 0.2}},     // positions
		1: {"VEC4", []float32{0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0}}, // joints
		2: {"VEC4", []float32{1, 0, 0, 0, 1, 0, 0, 0, 0.25, 0.75, 0, 0, 1, 0, 0, 0, 0.25, 0.75, 0, 0, 1, 0, 0, 0}},
		3: {"MAT4", []float32{ // inverse binds
			1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
			1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1,
		}},
		4: {"SCALAR", []float32{0.1, 0.43, 1}},                                   // times
		5: {"VEC4", []float32{0, 0, 0, 1, 0, 0, half, half, -half, 0, 0, -half}}, // rotations
		6: {"VEC3", []float32{0, 0, 0, 1, 0.5, 0, -1, 0, 0.5}},                   // translations
		7: {"VEC3", []float32{ // cubic scales
			0, 0, 0, 1, 1, 1, 2, 0, 0,
			0, 1, 0, 2, 1, 1, 0, -3, 0,
			1, 0, 1, 1, 0.5, 1, 0, 0, 0,
		}},
	}
}

// Puppet returns a model with two materials: a skinned body, and a flag that hangs from one of its bones. Its clips
// are "bend", which is linear, "hop", which has steps, and one with no name, which is cubic.
func Puppet() string { return PuppetWith(PuppetAccessors()) }

// PuppetWith returns the puppet with other accessors.
func PuppetWith(accessors []Accessor) string {
	var data []byte
	var list []map[string]any
	for _, a := range accessors {
		list = append(list, map[string]any{
			"bufferView": 0, "byteOffset": len(data), "componentType": 5126,
			"type": a.Type, "count": len(a.Numbers) / widths[a.Type],
		})
		data, _ = binary.Append(data, binary.LittleEndian, a.Numbers) // Floats have a fixed size.
	}
	uri := "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(data)
	storage, _ := json.Marshal(map[string]any{ //nolint:errchkjson // these are all plain values
		"accessors":   list,
		"bufferViews": []map[string]int{{"buffer": 0, "byteLength": len(data)}},
		"buffers":     []map[string]any{{"uri": uri, "byteLength": len(data)}},
	})
	return strings.TrimSuffix(strings.TrimSpace(puppetText), "}") + "," + string(storage[1:])
}

// Sample returns the .glb of one of Khronos's sample models, or skips the test if there are none.
func Sample(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("SKEIN_GLTF_SAMPLES")
	if dir == "" {
		t.Skip("SKEIN_GLTF_SAMPLES names no folder of glTF samples")
	}
	data, err := os.ReadFile(filepath.Join(dir, name, "glTF-Binary", name+".glb"))
	if err != nil {
		t.Skip("SKEIN_GLTF_SAMPLES lacks a model: ", err)
	}
	return string(data)
}
