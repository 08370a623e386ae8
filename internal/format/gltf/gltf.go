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

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/internal/format/jsonfile"
	"github.com/skein/skein/internal/format/text"
)

var supported = []string{
	"KHR_materials_unlit",
	"KHR_materials_emissive_strength",
	"KHR_lights_punctual",
	"KHR_mesh_quantization",
	"KHR_texture_transform",
}

// A reader turns a document into a model. It stops doing anything costly at its first error.
type reader struct {
	document
	importer.Source
	model   importer.Model
	binary  []byte            // the binary chunk of a .glb
	buffers [][]byte          // the contents of those that have been read, by index
	parts   [][]importer.Part // by mesh
	placed  []int             // by node: its index in the model, or importer.None if it is not in the scene
	facing  gfx.Facing        // of all the meshes
	tried   map[whole]bool    // the images that have been read, or have failed
	budget  int               // how many more numbers the file may decode to
	where   string            // what errors begin with, such as "nodes[3]: "
	sawNull bool              // a null in a vector has had its warning
	err     error
}

// Read reads a file's default scene. Its errors begin with name.
func Read(name string, data []byte, source importer.Source) (*importer.Model, error) {
	r := &reader{Source: source, budget: 4<<20 + 16*len(data), tried: map[whole]bool{}}
	document, err := r.unwrap(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if err := r.parse(name, document); err != nil {
		return nil, err
	}
	steps := []func(){r.checkHeader, r.readMaterials, r.readMeshes, r.readNodes, r.readSkins, r.readAnimations}
	for _, step := range steps {
		step()
		if r.err != nil {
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
func (r *reader) numbers(name string, list vector, otherwise ...float32) []float32 {
	if list == nil {
		return otherwise
	}
	if len(list) != len(otherwise) {
		r.fail("%s needs %d numbers, and has %d", name, len(otherwise), len(list))
		return otherwise
	}
	if !r.sawNull && slices.Contains(list, nil) {
		r.sawNull = true
		r.Warn(fmt.Sprintf("%s%s has null where a number should be; every such null counts as 0", r.where, name))
	}
	values := make([]float32, len(list))
	for i, x := range list {
		values[i] = valueOr(x, 0)
	}
	return values
}

// unwrap returns a file's JSON.
func (r *reader) unwrap(data []byte) ([]byte, error) {
	switch {
	case bytes.HasPrefix(data, []byte("version https://git-lfs")):
		return nil, errors.New("it is a pointer to a file in Git LFS; fetch the file itself")
	case bytes.HasPrefix(data, []byte("glTF")):
		return r.unwrapBinary(data)
	default:
		return text.Decode(data), nil
	}
}

var errTruncated = errors.New("the file is truncated")

// unwrapBinary returns the JSON chunk of a .glb, and keeps its binary chunk. Each number is 32 bits, little-endian:
//
//	"glTF" version length │ length "JSON" bytes │ length "BIN\0" bytes │ other chunks
func (r *reader) unwrapBinary(data []byte) (document []byte, err error) {
	const fileHeader, chunkHeader = 12, 8 // bytes
	word := binary.LittleEndian.Uint32
	if len(data) < fileHeader+chunkHeader {
		return nil, errTruncated
	}
	length := int(word(data[8:]))
	if length > len(data) || length < fileHeader+chunkHeader {
		return nil, errTruncated
	}
	if version := word(data[4:]); version != 2 {
		return nil, fmt.Errorf("it is glTF %d; export it as glTF 2.0", version)
	}
	for rest := data[fileHeader:length]; len(rest) > 0; {
		if len(rest) < chunkHeader || int(word(rest)) > len(rest)-chunkHeader {
			return nil, errTruncated
		}
		kind := string(rest[4:chunkHeader])
		chunk := rest[chunkHeader:][:word(rest)]
		switch {
		case document == nil && kind != "JSON":
			return nil, errors.New("its first chunk is not JSON")
		case document == nil:
			document = bytes.TrimRight(chunk, "\x00") // Some exporters pad it with zeros and not with spaces.
		case kind == "BIN\x00" && r.binary == nil:
			r.binary = chunk
		}
		rest = rest[chunkHeader+len(chunk):]
	}
	return document, nil
}

// parse fills in the reader's document. It checks the syntax first, since Unmarshal gives no line for a fault, and
// lets repeated keys pass.
func (r *reader) parse(name string, document []byte) error {
	checker := jsonfile.NewReader(name, document)
	checker.SkipObject()
	if err := checker.End(); err != nil {
		return err
	}
	err := json.Unmarshal(document, &r.document)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && !strings.HasPrefix(r.Asset.Version, "1") {
		return fmt.Errorf("%s: %s cannot be %s", name, wrong.Field, wrong.Value)
	}
	return nil // The types of glTF 1 are not ours, and checkHeader explains that better.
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
	r.readFacing()
	r.buffers = make([][]byte, len(r.Buffers))
	r.model.Counts = importer.Counts{
		Nodes:     len(r.Nodes),
		Meshes:    len(r.Meshes),
		Materials: len(r.Materials),
		Images:    len(r.Images),
	}
}

// readFacing lets a file that does not face +Z, as glTF asks, say so in asset.extras.facing.
func (r *reader) readFacing() {
	r.facing = gfx.FacesPlusZ
	var extras struct{ Facing string }
	if json.Unmarshal(r.Asset.Extras, &extras) != nil || extras.Facing == "" { // Extras can hold anything.
		return
	}
	if i := slices.Index(r.facing.EnumNames(), extras.Facing); i > 0 {
		r.facing = gfx.Facing(i)
	} else {
		r.Warn(fmt.Sprintf(`asset.extras.facing is %.20q, and is ignored; give "+z", "-z", "+x" or "-x"`,
			extras.Facing))
	}
}
