package obj

import (
	"errors"
	"strconv"
	"strings"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/vec"
)

// The colours of a material, in the order of [importer.Material.Images].
const (
	diffuse = iota
	specular
	emission
)

// The illumination models that differ here. Higher ones add reflection and refraction.
const (
	illumConstant  = 0
	illumMatt      = 1
	illumHighlight = 2
)

// A definition is what a library says of one material. What it does not say is nil.
type definition struct {
	place          // of its newmtl
	listedAt place // the mtllib that names its library

	colors     [3]*gfx.Color
	maps       [3]*textureMap
	opacityMap *textureMap

	opacity, transparency *float32 // d and Tr
	shininess, roughness  *float32 // Ns and Pr
	illum                 int

	ambient []statement // Ka and map_Ka, which can be judged only beside the diffuse colour and map

	mappings [2]mapping // of its meshes' two sets of texture coordinates, once the material is made
}

// neutralValues are those at which a statement that is not supported asks for nothing, and so needs no warning.
var neutralValues = map[string]float64{
	"ni": 1, "tf": 1, "sharpness": 60, "pm": 0, "ps": 0, "pc": 0, "pcr": 0, "aniso": 0, "anisor": 0,
}

// materialName makes the spellings of a name in usemtl and in newmtl agree.
func materialName(text string) string { return strings.Join(strings.Fields(unquote(text)), " ") }

// findMaterial returns the index of a material, or [importer.None].
func (r *reader) findMaterial(name string) int {
	if index, ok := r.defined[name]; ok {
		return index
	}
	if index, ok := r.defined[beforeHash(name)]; ok {
		return index
	}
	if index, ok := r.shortNames[name]; ok {
		return index
	}
	return importer.None
}

func (r *reader) readLibraries(mtllib statement) {
	if mtllib.rest == "" {
		r.ignored.add("mtllib with no file", mtllib.place)
	}
	for _, name := range libraryName.FindAllString(mtllib.rest, -1) {
		name = filePath(name)
		if r.libraries[name] {
			continue
		}
		r.libraries[name] = true
		file, data, err := r.find(".", name)
		if err != nil {
			r.libraryMissing = true
			r.Warn(err.Error() + "; its materials are left out")
			continue
		}
		r.readLibrary(file, data, mtllib.place)
	}
}

// readLibrary skips a faulty statement, as the model can be drawn without it.
func (r *reader) readLibrary(file string, data []byte, listedAt place) {
	var d *definition
	for s := range statements(file, data) {
		switch {
		case strings.EqualFold(s.keyword, "newmtl"):
			d = &definition{place: s.place, listedAt: listedAt, illum: illumHighlight}
			r.define(materialName(s.rest), d)
		case d == nil:
			r.ignored.add(s.keyword+" before any newmtl", s.place)
		default:
			before := *d
			if err := r.property(d, s); err != nil {
				*d = before
				r.ignored.add(s.keyword+" because "+err.Error(), s.place)
			}
		}
	}
}

// define adds a material. The libraries of one mtllib are searched in order; otherwise the latest of a name wins.
func (r *reader) define(name string, d *definition) {
	r.definitions = append(r.definitions, d)
	if index, ok := r.defined[name]; ok {
		old := r.definitions[index]
		if old.listedAt == d.listedAt && old.file != d.file {
			r.ignored.add("another newmtl "+name, d.place)
			return
		}
		r.ignored.add("another newmtl "+name, old.place)
	}
	r.defined[name] = len(r.definitions) - 1
	if short := beforeHash(name); short != "" {
		r.shortNames[short] = len(r.definitions) - 1
	}
}

// property applies one statement of a library.
func (r *reader) property(d *definition, s statement) (err error) {
	switch keyword := strings.ToLower(s.keyword); keyword {
	case "kd":
		d.colors[diffuse], err = r.parseColor(s)
	case "ks":
		d.colors[specular], err = r.parseColor(s)
	case "ke":
		d.colors[emission], err = r.parseColor(s)
	case "map_kd":
		d.maps[diffuse] = r.colorMap(s)
	case "map_ks":
		d.maps[specular] = r.colorMap(s)
	case "map_ke":
		d.maps[emission] = r.colorMap(s)
	case "map_d":
		d.opacityMap = r.parseMap(s)
	case "ka", "map_ka":
		d.ambient = append(d.ambient, s)
	case "d":
		d.opacity, err = r.parseOpacity(s)
	case "tr":
		d.transparency, err = parseScalar(s.rest)
	case "ns":
		d.shininess, err = parseScalar(s.rest)
	case "pr":
		d.roughness = r.parseRoughness(s)
	case "illum":
		d.illum = r.parseIllum(s)
	default:
		if neutral, ok := neutralValues[keyword]; !ok || !isAll(s.rest, neutral) {
			r.ignored.add(s.keyword, s.place)
		}
	}
	return err
}

// isAll reports whether a text is up to three numbers of one value.
func isAll(words string, value float64) bool {
	t, err := numbers(words, 1, 3)
	for _, x := range t.values[:min(t.count, 3)] {
		if x != value {
			return false
		}
	}
	return err == nil
}

func parseScalar(words string) (*float32, error) {
	t, err := finiteNumbers(words, 1, 3)
	if err != nil {
		return nil, err
	}
	return new(float32(t.values[0])), nil
}

func (r *reader) parseOpacity(s statement) (*float32, error) {
	if option, rest := cutWord(s.rest); option == "-halo" {
		r.ignored.add("-halo", s.place)
		return parseScalar(rest)
	}
	return parseScalar(s.rest)
}

func (r *reader) parseRoughness(s statement) *float32 {
	roughness, err := parseScalar(s.rest)
	if err != nil {
		r.ignored.add(s.keyword+" "+s.rest, s.place)
		return nil
	}
	return roughness
}

func (r *reader) parseIllum(s statement) int {
	illum, err := strconv.Atoi(s.rest)
	switch {
	case err != nil || illum < illumConstant:
		r.ignored.add("illum "+s.rest, s.place)
	case illum > illumHighlight:
		r.ignored.add("the reflections of illum "+s.rest, s.place)
	default:
		return illum
	}
	return illumHighlight
}

// parseColor reads a grey, or red, green and blue, or CIE XYZ. It returns nil for a spectrum.
func (r *reader) parseColor(s statement) (*gfx.Color, error) {
	words := s.rest
	form, rest := cutWord(words)
	form = strings.ToLower(form)
	switch form {
	case "spectral":
		r.ignored.add(s.keyword+" spectral", s.place)
		return nil, nil //nolint:nilnil // A colour that is not given is nil.
	case "xyz":
		words = rest
	}
	t, err := finiteNumbers(words, 1, 4)
	if err != nil {
		return nil, err
	}
	if t.count == 2 {
		return nil, errors.New("it has 2 numbers, and needs 1 or 3")
	}
	c := vec.Vec3{X: float32(t.values[0]), Y: float32(t.values[1]), Z: float32(t.values[2])}
	switch {
	case t.count == 1:
		c.Y, c.Z = c.X, c.X
	case t.count == 4 && t.values[3] != 1:
		r.ignored.add("the fourth number of "+s.keyword, s.place)
	}
	if form == "xyz" {
		c = fromXYZ(c)
	}
	return &gfx.Color{R: c.X, G: c.Y, B: c.Z, A: 1}, nil
}

// fromXYZ converts to linear sRGB, and clips what lies outside its gamut.
func fromXYZ(c vec.Vec3) vec.Vec3 {
	return vec.Vec3{
		X: max(0, c.Dot(vec.Vec3{X: 3.2406, Y: -1.5372, Z: -0.4986})),
		Y: max(0, c.Dot(vec.Vec3{X: -0.9689, Y: 1.8758, Z: 0.0415})),
		Z: max(0, c.Dot(vec.Vec3{X: 0.0557, Y: -0.2040, Z: 1.0570})),
	}
}
