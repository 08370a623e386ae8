// Package unity reads the scene XML and the .asset manifest that are exported from Unity for
// the Crow engine.
package unity

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/internal/format/text"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// MaxDepth is how deeply objects can nest.
const MaxDepth = 1000

// Scene is a level.
type Scene struct {
	Objects   []Object // each after its parent
	Materials map[string]Material
}

// Object is one GameObject.
type Object struct {
	Name, Mesh, Material string
	Parent               int // an index into the scene's objects, or importer.None
	Pose                 transform.Pose
	Camera               *gfx.Camera
	Light                *gfx.Light
	Source               *Source
	Listener             *Listener
}

// Material has the names of its diffuse, specular and emission textures.
type Material struct {
	gfx.Material
	Textures [3]string
}

// Source is an AudioSource, with its volume from 0 to 1.
type Source struct {
	Sound                                   string
	Volume, Pitch, MinDistance, Attenuation float32
	Loop, Playing, Spatial                  bool
}

// Listener is an AudioListener, with its volume from 0 to 1.
type Listener struct{ Volume float32 }

// A reader stops at its first error.
type reader struct {
	Scene
	file    string
	decoder *xml.Decoder
	line    int  // of the element that is being read
	commas  bool // some tuple has had decimal commas
	warn    func(message string)
	warned  map[string]bool
	err     error
}

// Read reads a scene. Its errors begin with name.
func Read(name string, data []byte, leftHanded bool, warn func(message string)) (*Scene, error) {
	r := &reader{Scene: Scene{Materials: map[string]Material{}}, file: name, warn: warn, warned: map[string]bool{}}
	r.decoder = xml.NewDecoder(bytes.NewReader(text.DecodeLegacy(data)))
	// The text is UTF-8 by now, whichever encoding it declares. Exporters often declare the wrong one.
	r.decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	roots := 0
	r.children(func(root *element) {
		roots++
		if roots > 1 || !strings.EqualFold(root.name, "root") {
			r.fail("there is <%.40s> at the top, and a scene is one <root> with GameObjects in it", root.name)
		}
		r.children(func(e *element) { r.member(e, importer.None, 0) })
	})
	if roots == 0 {
		r.fail("it has no <root>, so it is no scene from Unity")
	}
	if r.err != nil {
		return nil, r.err
	}
	if leftHanded {
		r.mirror()
	}
	return &r.Scene, nil
}

func (r *reader) fail(format string, args ...any) {
	r.err = cmp.Or(r.err, fmt.Errorf("%s:%d: %w", r.file, r.line, fmt.Errorf(format, args...)))
}

func (r *reader) warnOnce(message string) {
	if !r.warned[message] && len(r.warned) < 100 {
		r.warned[message] = true
		r.warn(fmt.Sprintf("%s:%d: %s", r.file, r.line, message))
	}
}

// children visits the elements up to the end of the one that is open. Each visit must read
// its element's children.
func (r *reader) children(visit func(e *element)) {
	for r.err == nil {
		r.line, _ = r.decoder.InputPos()
		token, err := r.decoder.Token()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			r.line = syntax.Line
			err = errors.New("the XML is faulty: " + syntax.Msg)
		}
		if err != nil && !errors.Is(err, io.EOF) {
			r.fail("%w", err)
		}
		switch t := token.(type) {
		case xml.StartElement:
			visit(&element{reader: r, name: t.Name.Local, left: t.Attr})
		case xml.CharData:
			if stray := bytes.Trim(t, " \t\n\x1a"); len(stray) > 0 {
				r.fail("the text %.40q is outside any attribute", stray)
			}
		case xml.EndElement, nil:
			return
		}
	}
}

func (r *reader) skip(e *element, what string) {
	r.warnOnce(fmt.Sprintf("the %s %.40q is unknown, and is left out", what, e.name))
	if err := r.decoder.Skip(); err != nil {
		r.fail("the XML is faulty: %w", err)
	}
}

// member reads a child of the root or of a GameObject.
func (r *reader) member(e *element, parent, depth int) {
	switch {
	case depth > MaxDepth:
		r.fail("objects nest more than %d deep", MaxDepth)
	case strings.EqualFold(e.name, "GameObject"):
		name, _ := e.take("name")
		q := e.tuple("rotation", 4, 0, 0, 0, 1)
		pose := transform.Pose{
			Position: e.vec3("position", vec.Vec3{}),
			Rotation: vec.Quat{X: q[0], Y: q[1], Z: q[2], W: q[3]}.Normalize(),
			Scale:    e.vec3("scale", vec.Vec3{X: 1, Y: 1, Z: 1}),
		}
		index := len(r.Objects)
		r.Objects = append(r.Objects, Object{Name: name, Mesh: e.text("mesh"), Parent: parent, Pose: pose})
		e.finish()
		r.children(func(child *element) { r.member(child, index, depth+1) })
	case strings.EqualFold(e.name, "Components") && parent != importer.None:
		r.children(func(c *element) { r.component(c, &r.Objects[parent]) })
	default:
		r.skip(e, "element")
	}
}

// mirror turns Unity's own coordinates into ours. There, cameras and lights face +Z, so those
// turn round, and their children turn back.
func (r *reader) mirror() {
	halfTurn := vec.Quat{Y: 1}
	aims := func(i int) bool {
		return i != importer.None && (r.Objects[i].Camera != nil || r.Objects[i].Light != nil)
	}
	for i := range r.Objects {
		p := &r.Objects[i].Pose
		// Subtracting from 0 leaves a zero positive, where negating it would put -0 in the scene's file.
		p.Position.X = 0 - p.Position.X
		p.Rotation.Y = 0 - p.Rotation.Y
		p.Rotation.Z = 0 - p.Rotation.Z
		if aims(i) {
			p.Rotation = p.Rotation.Mul(halfTurn)
		}
		if aims(r.Objects[i].Parent) {
			p.Position = halfTurn.Rotate(p.Position)
			p.Rotation = halfTurn.Mul(p.Rotation)
		}
	}
}
