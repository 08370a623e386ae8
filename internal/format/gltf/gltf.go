// Package gltf reads glTF 2.0, as JSON or as a binary .glb.
//
// A fault in what a model needs to be drawn at rest is an error. A fault in a skin, a clip or a morph target costs
// only that, with a warning. So does each feature that the renderer lacks.
//
// A file's meshes may decode to 4 million numbers and 16 more for each of its bytes, and its skins, clips and morph
// targets to as many again. That keeps a few bytes from claiming all memory.
package gltf

import (
	"bytes"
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
	faults
	model     importer.Model
	binary    []byte            // the binary chunk of a .glb
	buffers   map[whole]fetched // those that have been read, or have failed
	shapes    map[string]shape  // of the primitives so far, by all that goes into them
	parts     [][]importer.Part // by mesh
	placed    []int             // by node: its index in the model, or importer.None if it is not in the scene
	facing    gfx.Facing        // of all the meshes
	quantized bool              // the file declares the extension that allows plain integers in attributes
	tried     map[whole]bool    // the images that have been read, or have failed
}

// Read reads a file's default scene. Its errors begin with name.
func Read(name string, data []byte, source importer.Source) (*importer.Model, error) {
	r := &reader{Source: source, buffers: map[whole]fetched{}, shapes: map[string]shape{}, tried: map[whole]bool{}}
	r.budget = baseBudget + budgetPerByte*len(data)
	document, err := r.unwrap(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if err := r.parse(name, document); err != nil {
		return nil, err
	}
	r.audit(document)
	steps := []func(){
		r.checkHeader, r.readMaterials, r.readMeshes, r.readNodes, r.readSkins, r.readAnimations, r.exposeLights,
	}
	for _, step := range steps {
		step()
		if r.err != nil {
			return nil, fmt.Errorf("%s: %w", name, r.err)
		}
	}
	for _, w := range r.warnings {
		r.Warn(w.String())
	}
	return &r.model, nil
}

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
	if slices.Contains(list, nil) {
		r.warn("%s has null where a number should be; every such null counts as 0", name)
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
	r.quantized = slices.Contains(r.ExtensionsUsed, "KHR_mesh_quantization")
	r.readFacing()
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
		r.warn(`asset.extras.facing is %.20q, and is ignored; give "+z", "-z", "+x" or "-x"`, extras.Facing)
	}
}
