// Package gltf reads glTF 2.0, as JSON or as a binary .glb.
//
// A file may decode to 4 million numbers and 16 more for each of its bytes, which keeps a few
// bytes from claiming all memory.
package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/internal/format/strict"
	"github.com/skein/skein/internal/format/utf"
)

var supported = []string{"KHR_materials_unlit", "KHR_materials_emissive_strength", "KHR_lights_punctual", "KHR_mesh_quantization", "KHR_texture_transform"}

// A reader stops doing anything costly at its first error.
type reader struct {
	document
	importer.Source
	model   importer.Model
	binary  []byte
	buffers [][]byte
	parts   [][]importer.Part // by mesh
	tried   map[whole]bool    // images
	budget  int               // numbers
	where   string
	err     error
}

// Read reads a file's default scene. Its errors begin with name.
func Read(name string, data []byte, source importer.Source) (*importer.Model, error) {
	r := &reader{Source: source, budget: 4<<20 + 16*len(data), tried: map[whole]bool{}}
	text, err := r.unwrap(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if err := r.parse(name, text); err != nil {
		return nil, err
	}
	for _, step := range []func(){r.checkHeader, r.readMaterials, r.readMeshes, r.readNodes} {
		if step(); r.err != nil {
			return nil, fmt.Errorf("%s: %w", name, r.err)
		}
	}
	return &r.model, nil
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%s%w", r.where, fmt.Errorf(format, args...))
	}
}

func (r *reader) enter(list string, i int) { r.where = fmt.Sprintf("%s[%d]: ", list, i) }

// pick returns an element of one of the document's lists, or after an error a zero one.
func pick[T any](r *reader, name string, list []T, i whole) *T {
	if int(i) >= len(list) {
		r.fail("the index %d is out of range, as the file has %d %s", i, len(list), name)
		return new(T)
	}
	return &list[i]
}

// numbers returns a list that must be as long as its default.
func (r *reader) numbers(name string, list []float32, otherwise ...float32) []float32 {
	if len(list) == len(otherwise) {
		return list
	} else if list != nil {
		r.fail("%s needs %d numbers, and has %d", name, len(otherwise), len(list))
	}
	return otherwise
}

// unwrap returns the JSON, and keeps the binary chunk of a .glb.
func (r *reader) unwrap(data []byte) (text []byte, err error) {
	if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
		return nil, errors.New("it is a pointer to a file in Git LFS; fetch the file itself")
	}
	if !bytes.HasPrefix(data, []byte("glTF")) {
		return utf.Decode(data), nil
	}
	word, short := binary.LittleEndian.Uint32, errors.New("the file is truncated")
	if len(data) < 20 || int(word(data[8:])) > len(data) || word(data[8:]) < 20 {
		return nil, short
	}
	if version := word(data[4:]); version != 2 {
		return nil, fmt.Errorf("it is glTF %d; export it as glTF 2.0", version)
	}
	for rest := data[12:word(data[8:])]; len(rest) > 0; {
		if len(rest) < 8 || int(word(rest)) > len(rest)-8 {
			return nil, short
		}
		switch chunk, kind := rest[8:][:word(rest)], string(rest[4:8]); {
		case text == nil && kind != "JSON":
			return nil, errors.New("its first chunk is not JSON")
		case text == nil:
			text = bytes.TrimRight(chunk, "\x00")
		case kind == "BIN\x00" && r.binary == nil:
			r.binary = chunk
		}
		rest = rest[8+word(rest):]
	}
	return text, nil
}

func (r *reader) parse(name string, text []byte) error {
	checker := strict.NewReader(name, text)
	if checker.Object(func([]byte) { checker.Skip() }); checker.End() != nil {
		return checker.Err()
	}
	err := json.Unmarshal(text, &r.document)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && !strings.HasPrefix(r.Asset.Version, "1") {
		return fmt.Errorf("%s: %s cannot be %s", name, wrong.Field, wrong.Value)
	}
	return nil // the header will show what else is wrong
}

func (r *reader) checkHeader() {
	switch a := r.Asset; {
	case a.Version == "":
		r.fail("it has no asset.version, so it is not glTF")
	case !strings.HasPrefix(a.Version, "2.") || a.MinVersion != "" && a.MinVersion != "2.0":
		r.fail("it is glTF %.20s; export it as glTF 2.0", max(a.Version, a.MinVersion))
	}
	for _, extension := range r.ExtensionsRequired {
		if !slices.Contains(supported, extension) {
			r.fail("it requires the extension %.60q, which is not supported; export it without that", extension)
		}
	}
	for _, extension := range r.ExtensionsUsed[:min(20, len(r.ExtensionsUsed))] {
		if !slices.Contains(supported, extension) && r.err == nil {
			r.Warn(fmt.Sprintf("the extension %.60q is ignored", extension))
		}
	}
	if len(r.Skins) > 0 {
		r.Warn("skins are not supported, so their meshes stay in the rest pose")
	}
	if len(r.Animations) > 0 {
		r.Warn("animations are not supported, so the model stays in its rest pose")
	}
	r.buffers = make([][]byte, len(r.Buffers))
	r.model.Counts = importer.Counts{Nodes: len(r.Nodes), Meshes: len(r.Meshes), Materials: len(r.Materials), Images: len(r.Images)}
}
