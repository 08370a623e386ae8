package gltf

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/vec"
)

// The values in a sampler are those of OpenGL.
const nearest, linear = 9728, 9729

var wraps = map[whole]gfx.Wrap{0: gfx.Repeat, 10497: gfx.Repeat, 33071: gfx.Clamp, 33648: gfx.Mirror}

func (r *reader) texture(info *textureInfo) (m gfx.Map, image int) {
	if info == nil {
		return m, importer.None
	}
	t := pick(r, "textures", r.Textures, info.Index)
	if t.Sampler != nil {
		m = r.sampler(*t.Sampler)
	}
	if t.Source == nil {
		r.warn("textures[%d] has no source in PNG or JPEG, so it is left out", info.Index)
		return m, importer.None
	}
	r.loadImage(*t.Source)
	return m, int(*t.Source)
}

func (r *reader) sampler(i whole) gfx.Map {
	s := pick(r, "samplers", r.Samplers, i)
	for _, wrap := range []whole{s.WrapS, s.WrapT} {
		if _, known := wraps[wrap]; !known {
			r.warn("samplers[%d] has the unknown wrap %d, so it repeats", i, wrap)
		}
	}
	if s.MagFilter != 0 && s.MagFilter != nearest && s.MagFilter != linear {
		r.warn("samplers[%d] has the unknown magFilter %d, so it is linear", i, s.MagFilter)
	}
	if filter, _ := s.MinFilter.(float64); filter == nearest || filter == linear {
		r.warn("the minFilter of samplers[%d] is ignored, as every texture has mipmaps", i)
	}
	return gfx.Map{WrapU: wraps[s.WrapS], WrapV: wraps[s.WrapT], Nearest: s.MagFilter == nearest}
}

func (r *reader) loadImage(i whole) {
	image := pick(r, "images", r.Images, i)
	if r.err != nil || r.tried[i] {
		return
	}
	r.tried[i] = true
	var data []byte
	var err error
	switch {
	case image.BufferView != nil:
		data, _ = r.view(*image.BufferView)
	case image.URI == "":
		err = errors.New("it has neither a uri nor a bufferView")
	default:
		data, err = r.fetch(image.URI)
	}
	if err == nil {
		r.model.Images[i], err = importer.DecodeImage(data)
	}
	if errors.Is(err, fs.ErrNotExist) {
		r.Warn(fmt.Sprintf("%v; a placeholder stands in for it", err)) // for each file, as each must be found
	} else if err != nil {
		r.fail("images[%d]: %w", i, err)
	}
}

// A mapping is the attribute that a texture follows, and what to do to its values.
type mapping struct {
	name          string
	offset, scale vec.Vec2
	sin, cos      float32
}

func (m *mapping) apply(x []float64) vec.Vec2 {
	u, v := float32(x[0])*m.scale.X, float32(x[1])*m.scale.Y
	return vec.Vec2{X: m.offset.X + m.cos*u + m.sin*v, Y: m.offset.Y - m.sin*u + m.cos*v}
}

// mappings returns those of the base colour and the emission.
func (r *reader) mappings(p *primitive, mat *material) [2]mapping {
	return [2]mapping{r.mapping(p, mat.PBR.BaseColorTexture), r.mapping(p, mat.EmissiveTexture)}
}

func (r *reader) mapping(p *primitive, info *textureInfo) mapping {
	m := mapping{name: "TEXCOORD_0", scale: vec.Vec2{X: 1, Y: 1}, cos: 1}
	if _, drawn := p.Attributes["POSITION"]; info == nil || !drawn {
		return m
	}
	set := info.TexCoord
	if change := info.Extensions.Transform; change != nil {
		set = valueOr(change.TexCoord, set)
		offset := r.numbers("offset", change.Offset, 0, 0)
		scale := r.numbers("scale", change.Scale, 1, 1)
		m.offset = vec.Vec2{X: offset[0], Y: offset[1]}
		m.scale = vec.Vec2{X: scale[0], Y: scale[1]}
		m.sin, m.cos = vec.SinCos(change.Rotation)
	}
	name := fmt.Sprint("TEXCOORD_", set)
	switch _, present := p.Attributes[name]; {
	case set < 0:
		r.warn("a texture of its material has the texCoord %v, which is taken as 0", set)
		return m
	case !present:
		r.warn("it lacks %s, which a texture of its material follows, so that shows as one colour", name)
	}
	m.name = name
	return m
}
