package obj

import (
	"errors"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

type reader struct {
	importer.Source
	model importer.Model
	vertexLists

	// What the statements so far have set for the elements that follow.
	material   string
	materialAt place
	smoothing  int32             // the smoothing group, or 0 for none
	names      map[string]string // the latest of o, and of g

	groups   []*group // in the order of their first elements
	byKey    map[groupKey]*group
	clipper  earClipper
	freeForm bool // the file has curves or surfaces

	libraries      map[string]bool // the MTL files that have been asked for
	libraryMissing bool
	definitions    []*definition
	defined        map[string]int // indices into definitions, by name
	shortNames     map[string]int // likewise, by what comes before a # that may start a comment
	images         map[string]int // indices into the model's, by the name in a map
	masks          map[string]*gfx.Texture
	derived        map[recipe]derivedImage
	derivedPixels  int

	ignored omissions // statements and options that have no effect
}

// Read reads a file. Its errors begin with name.
func Read(name string, data []byte, source importer.Source) (*importer.Model, error) {
	r := &reader{
		Source:     source,
		names:      map[string]string{},
		byKey:      map[groupKey]*group{},
		libraries:  map[string]bool{},
		defined:    map[string]int{},
		shortNames: map[string]int{},
		images:     map[string]int{},
		masks:      map[string]*gfx.Texture{},
		derived:    map[recipe]derivedImage{},
	}
	for s := range statements(name, data) {
		if err := r.statement(s); err != nil {
			return nil, s.fault(err)
		}
	}
	if len(r.groups) == 0 {
		if err := r.addPointCloud(name); err != nil {
			return nil, err
		}
	}
	images := len(r.model.Images)
	for _, d := range r.definitions {
		r.model.Materials = append(r.model.Materials, r.makeMaterial(d))
	}
	r.model.Nodes = []importer.Node{{
		Name:   strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)),
		Parent: importer.None,
		Pose:   transform.At(vec.Vec3{}),
		Parts:  r.makeMeshes(),
	}}
	r.clampCutOuts()
	r.model.Counts = importer.Counts{
		Nodes:      1,
		Meshes:     1,
		Primitives: len(r.groups),
		Materials:  len(r.model.Materials),
		Images:     images,
	}
	r.warn()
	return &r.model, nil
}

func (r *reader) statement(s statement) error {
	switch s.keyword {
	case "v":
		return r.addPosition(s)
	case "vn":
		return r.addNormal(s)
	case "vt":
		return r.addUV(s)
	case polypaint:
		r.addPolypaint(s)
	case "f", "fo":
		return r.addElement(gfx.Triangles, s)
	case "l":
		return r.addElement(gfx.Lines, s)
	case "p":
		return r.addElement(gfx.Points, s)
	case "s":
		r.setSmoothing(s)
	case "o", "g":
		r.setName(s)
	case "usemtl":
		r.material = materialName(s.rest)
		r.materialAt = s.place
	case "mtllib":
		r.readLibraries(s)
	case "curv", "curv2", "surf":
		r.freeForm = true
		r.ignored.add(s.keyword, s.place)
	default:
		r.ignored.add(s.keyword, s.place)
	}
	return nil
}

func (r *reader) setSmoothing(s statement) {
	switch strings.ToLower(s.rest) {
	case "off", "":
		r.smoothing = 0
	case "on":
		r.smoothing = 1
	default:
		// 3ds Max writes masks of 32 bits, which may not fit a signed number.
		id, err := strconv.ParseInt(s.rest, 10, 64)
		if err != nil {
			r.ignored.add("s "+s.rest, s.place)
		}
		r.smoothing = int32(id)
	}
}

// setName notes an object or a group. The model is one node, so something is lost only if the file has several.
func (r *reader) setName(s statement) {
	if len(r.groups) > 0 && r.names[s.keyword] != s.rest && s.rest != "" {
		r.ignored.add("the division by "+s.keyword, s.place)
	}
	r.names[s.keyword] = s.rest
}

// addPointCloud draws the vertices of a file that has no elements, as scanners and MeshLab write them.
func (r *reader) addPointCloud(file string) error {
	switch {
	case r.freeForm:
		return errors.New(file + ": it has only curves and surfaces; export them as polygons")
	case len(r.positions) == 0:
		return errors.New(file + ": it has no vertices, so it is no Wavefront OBJ model")
	case len(r.unplaced) == len(r.positions):
		return r.unplaced[1]
	case len(r.uvs) > 0:
		r.Warn("it has texture coordinates and no faces, so it may be cut short; its vertices are drawn as points")
	}
	hasNormals := len(r.normals) == len(r.positions)
	if !hasNormals && len(r.normals) > 0 {
		r.Warn("its points have no normals, as it does not have one vn for each v")
	}
	g := r.group(gfx.Points)
	for i := range int32(len(r.positions)) {
		c := corner{position: i + 1}
		if r.unplaced[c.position] != nil {
			continue
		}
		if hasNormals {
			c.normal = c.position
		}
		g.indices = append(g.indices, uint32(len(g.corners)))
		g.corners = append(g.corners, c)
	}
	return nil
}

// warn gives the warnings that sum up the whole file.
func (r *reader) warn() {
	if len(r.ignored.names) > 0 {
		message := "these have no effect: " + r.ignored.String()
		if r.freeForm {
			message += "; export curves and surfaces as polygons"
		}
		r.Warn(message)
	}
	var undefined omissions
	for _, g := range r.groups {
		isNone := g.material == "" || g.material == "(null)" // as Blender writes it
		if !isNone && !r.libraryMissing && r.findMaterial(g.material) == importer.None {
			undefined.add(g.material, g.materialAt)
		}
	}
	if len(undefined.names) > 0 {
		r.Warn("usemtl names materials that no mtllib defines, so they are plain grey: " + undefined.String())
	}
}
