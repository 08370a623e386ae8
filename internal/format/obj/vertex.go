package obj

import (
	"encoding/hex"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/vec"
)

// vertexLists is what the statements v, vn and vt have listed. Elements count each list from 1.
type vertexLists struct {
	positions []mgl64.Vec3    // survey coordinates need more digits than a float32 has
	unplaced  map[int32]error // positions that are not finite, which are a fault only if an element uses them
	normals   []vec.Vec3      // zero if unusable
	uvs       []vec.Vec2      // as written, with v going up

	colors    []vertexColor // by position, up to the last that has one
	brightest float32       // of all their channels
	painted   []gfx.Color   // by position, from ZBrush
}

type vertexColor struct {
	r, g, b float32 // sRGB, up to 1 or up to 255
	given   bool
}

func (r *reader) addPosition(s statement) error {
	t, err := numbers(s.rest, 3, 7)
	if err != nil {
		return err
	}
	x := &t.values
	r.positions = append(r.positions, mgl64.Vec3{x[0], x[1], x[2]})
	if t.notFinite != nil {
		if r.unplaced == nil {
			r.unplaced = map[int32]error{}
		}
		r.unplaced[int32(len(r.positions))] = s.fault(t.notFinite)
		r.ignored.add("v that is not finite", s.place)
		return nil
	}
	switch {
	case t.count == 4 && x[3] != 1, t.count == 5:
		r.ignored.add("the weight of v", s.place)
	case t.count == 7 && x[6] != 1 && x[6] != 255:
		r.ignored.add("the opacity of v", s.place)
	}
	if t.count >= 6 {
		c := vertexColor{r: float32(x[3]), g: float32(x[4]), b: float32(x[5]), given: true}
		r.colors = append(r.colors, make([]vertexColor, len(r.positions)-len(r.colors))...)
		r.colors[len(r.colors)-1] = c
		r.brightest = max(r.brightest, c.r, c.g, c.b)
	}
	return nil
}

func (r *reader) addNormal(s statement) error {
	t, err := numbers(s.rest, 3, 3)
	if err != nil {
		return err
	}
	normal := vec.Vec3{X: float32(t.values[0]), Y: float32(t.values[1]), Z: float32(t.values[2])}
	if t.notFinite != nil { // Exporters write these for faces with no area.
		normal = vec.Vec3{}
		r.ignored.add("vn that is not finite", s.place)
	}
	r.normals = append(r.normals, normal)
	return nil
}

func (r *reader) addUV(s statement) error {
	t, err := numbers(s.rest, 1, 3)
	if err != nil {
		return err
	}
	uv := vec.Vec2{X: float32(t.values[0]), Y: float32(t.values[1])}
	switch {
	case t.notFinite != nil:
		uv = vec.Vec2{}
		r.ignored.add("vt that is not finite", s.place)
	case t.values[2] != 0:
		r.ignored.add("the depth of vt", s.place)
	}
	r.uvs = append(r.uvs, uv)
	return nil
}

// addPolypaint reads the colours of the next vertices. Each is four bytes in hex: a mask, and red, green and blue.
func (r *reader) addPolypaint(s statement) {
	data, err := hex.DecodeString(strings.Join(strings.Fields(s.rest), ""))
	if err != nil || len(data)%4 != 0 {
		r.ignored.add(polypaint+" that is not groups of 8 hex digits", s.place)
		return
	}
	for ; len(data) > 0; data = data[4:] {
		r.painted = append(r.painted, gfx.Hex(uint32(data[1])<<16|uint32(data[2])<<8|uint32(data[3])))
	}
}

func (l *vertexLists) isColored() bool { return len(l.colors)+len(l.painted) > 0 }

// color returns that of a position, once the whole file has been read.
func (l *vertexLists) color(position int32) gfx.Color {
	i := int(position - 1)
	switch {
	case i < len(l.colors) && l.colors[i].given:
		c, white := l.colors[i], float32(1)
		if l.brightest >= 2 { // Rounding and baked light take a colour a little over 1, but not this far.
			white = 255
		}
		return importer.FromSRGB(c.r/white, c.g/white, c.b/white, 1)
	case i < len(l.painted):
		return l.painted[i]
	}
	return gfx.White
}
