package gfx

import (
	"cmp"
	"errors"
	"regexp"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/vec"
)

// Materials is the kind of asset that a [Material] is. No material is matt light grey, and
// a missing one is unlit magenta.
var Materials = asset.NewKind(asset.KindConfig[Material]{Name: "material", Prepare: (*Material).prepare, Builtin: builtinMaterials})

func builtinMaterials() map[string]*Material {
	return map[string]*Material{"": {Color: Color{0.7, 0.7, 0.7, 1}}, "missing": {Color: magenta, Unlit: true, TwoSided: true}}
}

var magenta = Color{1, 0, 1, 1}

// Material says how a surface looks: by Blinn and Phong's model, unless it is unlit.
// Each map multiplies the colour beside it. Zero fields mean defaults.
type Material struct {
	Color       Color // the default is white
	DiffuseMap  Map
	Specular    Color
	SpecularMap Map
	Shininess   float32 `soa:"range=0..4096"` // the default is 32
	Emission    Color
	EmissionMap Map
	Tiling      vec.Vec2 // multiplies texture coordinates; the default is 1, 1

	// Translucency is the share of the light from behind that comes through.
	Translucency float32 `soa:"range=0..1"`

	Blend     Blend
	Cutoff    float32 `soa:"range=0..1"` // with Masked: the least opacity that is drawn
	Unlit     bool
	TwoSided  bool
	Billboard bool // the mesh's +Z always faces the camera

	Shader asset.Ref[Shader]
	Params [4]float32 // for the shader
}

func (m *Material) prepare() error {
	m.Color, m.Shininess, m.Tiling = cmp.Or(m.Color, White), cmp.Or(m.Shininess, 32), cmp.Or(m.Tiling, vec.Vec2{X: 1, Y: 1})
	for _, t := range []Map{m.DiffuseMap, m.SpecularMap, m.EmissionMap} {
		if max(t.WrapU, t.WrapV) > Mirror || m.Blend > Additive {
			return errors.New("its Blend or a Wrap has no known value")
		}
	}
	return nil
}

// Blend says what a surface's opacity does.
type Blend uint8

// The ways to blend.
const (
	Opaque   Blend = iota // nothing
	Masked                // it cuts holes, where it is below the material's Cutoff
	Blended               // what is behind shows through; objects are drawn from back to front
	Additive              // it scales light that is added to what is behind
)

// EnumNames names the ways for tools.
func (Blend) EnumNames() []string { return []string{"opaque", "masked", "blended", "additive"} }

// Shaders is the kind of asset that a [Shader] is.
var Shaders = asset.NewKind(asset.KindConfig[Shader]{Name: "shader", Prepare: (*Shader).prepare})

// Shader is GLSL 4.10 that changes a surface before it is lit:
//
//	#pragma skein surface 1
//	void surface(Fragment f, inout Surface s) { s.emission = f.normal * f.params.x; }
//
// A Fragment has the vec3s position, normal and view (towards the eye), all in the world's
// space, the vec2 uv, the float time and the vec4 params. A Surface has the vec4 color, the
// vec3s normal, specular and emission, and the float shininess, all filled in from the
// material. The software renderer draws the material without its shader.
type Shader struct {
	File   string // for messages
	Source string
}

var surfaceVersion = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*pragma[ \t]+skein[ \t]+surface[ \t]+(\d+)`)

func (s *Shader) prepare() error {
	switch version := surfaceVersion.FindStringSubmatch(s.Source); {
	case version == nil:
		return errors.New(`it lacks the line "#pragma skein surface 1", which says what it was written for`)
	case version[1] != "1":
		return errors.New("it is for surface version " + version[1] + ", and this program knows version 1; use a newer build")
	}
	return nil
}

// Register tells a store of all the kinds of asset in this package.
func Register(s *asset.Store) {
	Meshes.Register(s)
	Textures.Register(s)
	Materials.Register(s)
	Shaders.Register(s)
	Models.Register(s)
	Clips.Register(s)
}
