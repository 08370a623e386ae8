package render

import (
	"cmp"
	"image"
	"maps"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
)

// A cache holds the device's copies of assets, for as long as the store has the originals.
type cache struct {
	device     rhi.Device
	store      *asset.Store
	generation uint64
	err        error // the first in this frame

	meshes    map[asset.Ref[gfx.Mesh]]*mesh
	skeletons map[*gfx.Skeleton]*skeleton
	line      *mesh
	textures  map[asset.Ref[gfx.Texture]]texture
	materials map[asset.Ref[gfx.Material]]*material
	pipelines map[rhi.State]rhi.Pipeline
	broken    map[*gfx.Shader]bool
}

type mesh struct {
	source            *gfx.Mesh
	id                asset.UUID
	vertices, indices rhi.Buffer

	// Only a skinned mesh has these.
	influences rhi.Buffer
	skeleton   *skeleton
}

type texture struct {
	source  *gfx.Texture
	opaque  bool           // then one copy serves every use
	handles [2]rhi.Texture // by alphaUse; each is made when it is first drawn
}

// A material is all of a draw that does not depend on the mesh.
type material struct {
	id, shaderID asset.UUID
	state        rhi.State
	maps         [3]rhi.Sampler
	uniforms     rhi.Uniforms
}

func (c *cache) init(device rhi.Device, store *asset.Store) {
	*c = cache{
		device: device, store: store, meshes: map[asset.Ref[gfx.Mesh]]*mesh{}, textures: map[asset.Ref[gfx.Texture]]texture{},
		materials: map[asset.Ref[gfx.Material]]*material{}, pipelines: map[rhi.State]rhi.Pipeline{}, broken: map[*gfx.Shader]bool{},
		skeletons: map[*gfx.Skeleton]*skeleton{},
	}
	c.line = c.upload(&gfx.Mesh{Vertices: []gfx.Vertex{{}, {Position: unitX}}, Indices: []uint32{0, 1}, Topology: gfx.Lines})
}

func (c *cache) takeError() (err error) {
	err, c.err = c.err, nil
	return err
}

// refresh drops what the store has replaced or removed.
func (c *cache) refresh() {
	if now := c.store.Generation(); now != c.generation {
		c.generation = now
		c.release(false)
	}
}

func (c *cache) release(all bool) {
	for ref, m := range c.meshes {
		if all || gfx.Meshes.Find(c.store, ref) != m.source {
			c.dropMesh(ref)
		}
	}
	for ref, t := range c.textures {
		if all || gfx.Textures.Find(c.store, ref) != t.source {
			release(c.device, t.handles[:]...)
			delete(c.textures, ref)
		}
	}
	live := map[*gfx.Shader]bool{nil: true}
	for _, m := range c.materials {
		live[gfx.Shaders.Find(c.store, asset.RefTo[gfx.Shader](m.shaderID))] = true
	}
	for state, p := range c.pipelines {
		if all || !live[state.Shader] {
			release(c.device, p)
			delete(c.pipelines, state)
		}
	}
	maps.DeleteFunc(c.broken, func(s *gfx.Shader, _ bool) bool { return !live[s] })
	if clear(c.materials); all {
		release(c.device, c.line.vertices, c.line.indices)
	}
}

func (c *cache) mesh(ref asset.Ref[gfx.Mesh]) *mesh {
	m := c.meshes[ref]
	if m == nil {
		m = c.upload(gfx.Meshes.Get(c.store, ref))
		m.id, c.meshes[ref] = ref.ID(), m
	}
	if m.skeleton != nil && m.skeleton.bones == 0 {
		c.dropMesh(ref) // The frame fails, and the next one tries again.
	}
	return m
}

func (c *cache) dropMesh(ref asset.Ref[gfx.Mesh]) {
	m := c.meshes[ref]
	release(c.device, m.vertices, m.indices, m.influences)
	if m.skeleton != nil {
		c.dropSkeleton(m.source.Skeleton)
	}
	delete(c.meshes, ref)
}

func (c *cache) upload(source *gfx.Mesh) *mesh {
	m := &mesh{source: source, vertices: c.device.NewBuffer(), indices: c.device.NewBuffer()}
	vertices := rhi.MapAs[gfx.Vertex](c.device, m.vertices, len(source.Vertices))
	for i, v := range source.Vertices {
		if !source.Colored {
			v.Color = gfx.White
		}
		vertices[i] = v
	}
	c.device.Unmap(m.vertices)
	rhi.Upload(c.device, m.indices, source.Indices)
	if source.Skeleton != nil {
		m.skeleton = c.useSkeleton(source.Skeleton)
		m.influences = c.device.NewBuffer()
		rhi.Upload(c.device, m.influences, source.Influences)
	}
	return m
}

func (c *cache) texture(ref asset.Ref[gfx.Texture], use alphaUse) rhi.Texture {
	t, ok := c.textures[ref]
	if !ok {
		t.source = gfx.Textures.Get(c.store, ref)
		t.opaque = t.source.Image.Opaque()
	}
	if t.opaque {
		use = alphaIgnored
	}
	if t.handles[use] == 0 {
		t.handles[use] = c.image(mipmaps(t.source.Image, use))
		c.textures[ref] = t
	}
	return t.handles[use]
}

func (c *cache) image(levels []*image.NRGBA) rhi.Texture {
	handle, err := c.device.NewImage(levels)
	c.err = cmp.Or(c.err, err)
	return handle
}

func (c *cache) material(ref asset.Ref[gfx.Material]) *material {
	m := c.materials[ref]
	if m == nil {
		m = c.translate(gfx.Materials.Get(c.store, ref))
		m.id, c.materials[ref] = ref.ID(), m
	}
	return m
}

// cutoffSlack keeps an opacity that equals the cutoff drawn, though interpolation rounds it down in some pixels.
const cutoffSlack = 1 - 1e-5

func (c *cache) translate(source *gfx.Material) *material {
	rgb := func(c gfx.Color) mgl32.Vec3 { return mgl32.Vec3{c.R, c.G, c.B} }
	m := &material{
		shaderID: source.Shader.ID(),
		state:    rhi.State{Blend: source.Blend, TwoSided: source.TwoSided, Shader: gfx.Shaders.Get(c.store, source.Shader)},
		uniforms: rhi.Uniforms{
			Color: source.Color, Specular: rgb(source.Specular), Shininess: source.Shininess,
			Emission: rgb(source.Emission),
			Cutoff:   source.Cutoff * cutoffSlack,
			Tiling:   mgl32.Vec2{source.Tiling.X, source.Tiling.Y}, Translucency: source.Translucency,
			Billboard: flag(source.Billboard), Unlit: flag(source.Unlit), Params: source.Params,
		},
	}
	for i, t := range [...]gfx.Map{source.DiffuseMap, source.SpecularMap, source.EmissionMap} {
		use := alphaIgnored
		if i == 0 && source.Blend != gfx.Opaque {
			use = alphaHides
		}
		m.maps[i] = rhi.Sampler{Texture: c.texture(t.Texture, use), WrapU: t.WrapU, WrapV: t.WrapV, Nearest: t.Nearest}
		m.uniforms.SecondUV[i] = flag(t.SecondUV)
	}
	return m
}

func flag(on bool) float32 {
	if on {
		return 1
	}
	return 0
}

// pipeline does without a user's shader that does not compile, and logs why once.
func (c *cache) pipeline(state rhi.State) rhi.Pipeline {
	if c.broken[state.Shader] {
		state.Shader = nil
	}
	if p, ok := c.pipelines[state]; ok {
		return p
	}
	p, err := c.device.NewPipeline(state)
	switch {
	case err == nil:
		c.pipelines[state] = p
	case state.Shader != nil:
		c.store.Log().Error(err.Error())
		c.broken[state.Shader] = true
		return c.pipeline(state)
	default:
		c.err = cmp.Or(c.err, err)
	}
	return p
}
