package obj

import (
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/skein/skein/vec"
)

// A textureMap is a statement such as "map_Kd -s 2 2 brick wall.png".
type textureMap struct {
	statement
	name  string // of the image, from the library's folder
	image int    // of a colour map: an index into the model's images

	mapping mapping // -o and -s
	levels  levels  // -mm
	clamp   bool    // -clamp
	channel string  // -imfchan
}

func (m *textureMap) folder() string { return path.Dir(m.file) }

func (m *textureMap) path() string { return within(m.folder(), m.name) }

// A mapping scales texture coordinates, and then moves them.
type mapping struct{ scale, offset vec.Vec2 }

var (
	plainMapping  = mapping{scale: vec.Vec2{X: 1, Y: 1}}
	plainMappings = [2]mapping{plainMapping, plainMapping}
)

// apply also turns v over, as it goes up in OBJ and down in a mesh.
func (m mapping) apply(uv vec.Vec2) vec.Vec2 {
	uv = uv.Mul(m.scale).Add(m.offset)
	return vec.Vec2{X: uv.X, Y: 1 - uv.Y}
}

// An option's values are either one word, or up to some count of numbers.
type optionForm struct {
	numbers int
	neutral string // the value at which it asks for nothing
}

// optionForms has Wavefront's options, and -colorspace from tinyobjloader.
var optionForms = map[string]optionForm{
	"-blendu": {neutral: "on"}, "-blendv": {neutral: "on"}, "-cc": {neutral: "off"}, "-clamp": {},
	"-imfchan": {}, "-type": {}, "-texres": {}, "-colorspace": {neutral: "srgb"},
	"-bm": {numbers: 1}, "-boost": {numbers: 1, neutral: "0"}, "-mm": {numbers: 2},
	"-o": {numbers: 3}, "-s": {numbers: 3}, "-t": {numbers: 3, neutral: "0"},
}

// colorMap reads a map of a colour, and loads its image. It returns nil if there is no name.
func (r *reader) colorMap(s statement) *textureMap {
	m := r.parseMap(s)
	if m == nil {
		return nil
	}
	if m.channel != "" { // It is for maps of one number.
		r.ignored.add("-imfchan of "+s.keyword, s.place)
	}
	m.image = r.image(m)
	return m
}

// parseMap reads options and a name. Maya writes options after the name too. It returns nil if there is no name.
func (r *reader) parseMap(s statement) *textureMap {
	m := &textureMap{statement: s, mapping: plainMapping, levels: plainLevels}
	for rest := s.rest; rest != ""; {
		word, after := cutWord(rest)
		switch {
		case isOption(word) || isUnknownOption(word, after):
			rest = r.parseOption(m, strings.ToLower(word), after)
		case m.name == "":
			var name string
			name, rest = cutName(rest)
			m.name = filePath(name)
		default:
			r.ignored.add(word+" after the name in "+s.keyword, s.place)
			rest = after
		}
	}
	if m.name == "" {
		r.ignored.add(s.keyword+" with no file", s.place)
		return nil
	}
	return m
}

func isOption(word string) bool {
	_, ok := optionForms[strings.ToLower(word)]
	return ok
}

// isUnknownOption tells some other tool's option from the start of a name, such as "-1.png" or "- copy.png".
func isUnknownOption(word, after string) bool {
	letters, dashed := strings.CutPrefix(word, "-")
	isOther := func(c rune) bool { return !unicode.IsLetter(c) && c != '_' }
	return dashed && letters != "" && after != "" && !strings.ContainsFunc(letters, isOther)
}

// cutName returns the name that a text starts with. That ends with its quotes, or before an option that follows a
// file's extension.
func cutName(text string) (name, rest string) {
	if quoted, ok := strings.CutPrefix(text, `"`); ok {
		name, rest, _ = strings.Cut(quoted, `"`)
		return name, strings.TrimSpace(rest)
	}
	for rest = text; rest != ""; {
		var word string
		word, rest = cutWord(rest)
		if next, _ := cutWord(rest); isOption(next) && path.Ext(word) != "" {
			break
		}
	}
	return text[:len(text)-len(rest)], rest
}

// parseOption applies an option whose values are at the start of a text, and returns what follows them.
func (r *reader) parseOption(m *textureMap, option, text string) (rest string) {
	form, known := optionForms[option]
	first, rest := cutWord(text)
	first = strings.ToLower(first)
	if known && form.numbers == 0 || !known && (first == "on" || first == "off") {
		switch {
		case option == "-clamp" && (first == "on" || first == "off"):
			m.clamp = first == "on"
		case option == "-imfchan" && slices.Contains([]string{"r", "g", "b", "m", "l"}, first):
			m.channel = first
		case first != form.neutral:
			r.ignored.add(option, m.place)
		}
		return rest
	}
	if !known {
		form.numbers = 3
	}
	values, rest := cutNumbers(text, form.numbers)
	switch option {
	case "-o":
		m.mapping.offset = pair(values, 0, 0)
	case "-s":
		m.mapping.scale = pair(values, 1, 1)
	case "-mm":
		both := pair(values, 0, 1)
		m.levels = levels{base: both.X, gain: both.Y}
	default:
		if form.neutral != "0" || !isAll(text[:len(text)-len(rest)], 0) {
			r.ignored.add(option, m.place)
		}
	}
	return rest
}

// cutNumbers returns up to most numbers from the start of a text, and what follows them.
func cutNumbers(text string, most int) (values []float32, rest string) {
	for len(values) < most {
		word, after := cutWord(text)
		x, _ := number(word)
		if math.IsNaN(x) {
			break
		}
		values = append(values, float32(x))
		text = after
	}
	return values, text
}

// pair returns the first two values, with defaults for those that are not there.
func pair(values []float32, first, second float32) vec.Vec2 {
	both := [2]float32{first, second}
	copy(both[:], values)
	return vec.Vec2{X: both[0], Y: both[1]}
}
