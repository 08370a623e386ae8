package colorby

import (
	"image/color"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
)

// backdrop is darker than any colour of an entity. A scene's own sky may have the very colours of the map.
var backdrop = gfx.Hex(0x0c0c0e)

// plainEnvironment returns one that leaves an unlit colour as it is, and still lights the rest as before.
func plainEnvironment(own gfx.Environment) gfx.Environment {
	return gfx.Environment{Up: own.Up, Ambient: own.Ambient, Zenith: backdrop, Horizon: backdrop, Nadir: backdrop}
}

// plainLooks makes twins of meshes and materials that have the same outline, but show a tint exactly.
//
// A store never changes an asset in place, so a twin holds for as long as the store has the same pointer.
type plainLooks struct {
	store     *asset.Store
	meshes    twins[gfx.Mesh]
	materials twins[gfx.Material]
	textures  twins[gfx.Texture]
}

func newPlainLooks(store *asset.Store) plainLooks {
	return plainLooks{
		store:     store,
		meshes:    twins[gfx.Mesh]{},
		materials: twins[gfx.Material]{},
		textures:  twins[gfx.Texture]{},
	}
}

// twins is the twin of each asset of a kind that has needed one.
type twins[T any] map[asset.Ref[T]]twin[T]

type twin[T any] struct {
	original *T // that it was made from
	ref      asset.Ref[T]
}

// get returns an asset's twin, which it derives and stores unless that has been done.
func (t twins[T]) get(store *asset.Store, kind *asset.Kind[T], of asset.Ref[T], derive func(*T) *T) asset.Ref[T] {
	original := kind.Get(store, of)
	if t[of].original != original {
		t[of] = twin[T]{original: original, ref: kind.MustAdd(store, "colorby."+of.String(), derive(original))}
	}
	return t[of].ref
}

// mesh returns a mesh whose vertices have no colours of their own.
func (l *plainLooks) mesh(ref asset.Ref[gfx.Mesh]) asset.Ref[gfx.Mesh] {
	if !gfx.Meshes.Get(l.store, ref).Colored {
		return ref
	}
	return l.meshes.get(l.store, gfx.Meshes, ref, func(own *gfx.Mesh) *gfx.Mesh {
		plain := *own
		plain.Colored = false
		return &plain
	})
}

// material returns one that is white and unlit, and that nothing shows through.
func (l *plainLooks) material(ref asset.Ref[gfx.Material]) asset.Ref[gfx.Material] {
	// A sprite gets its outline from its texture. That may be reloaded while the material stays.
	var outline asset.Ref[gfx.Texture]
	if own := gfx.Materials.Get(l.store, ref); own.Blend != gfx.Opaque {
		outline = l.textures.get(l.store, gfx.Textures, own.DiffuseMap.Texture, whiten)
	}
	return l.materials.get(l.store, gfx.Materials, ref, func(own *gfx.Material) *gfx.Material {
		plain := &gfx.Material{Unlit: true, TwoSided: own.TwoSided, Billboard: own.Billboard}
		if own.Blend == gfx.Opaque {
			return plain
		}
		plain.DiffuseMap = own.DiffuseMap
		plain.DiffuseMap.Texture = outline
		plain.Tiling = own.Tiling
		plain.Blend = gfx.Masked
		plain.Cutoff = 0.1 // low, as a soft dot that is far away is faint all over
		if own.Blend == gfx.Masked {
			plain.Cutoff = own.Cutoff
		}
		return plain
	})
}

// whiten returns a texture that has only the opacity of another.
func whiten(own *gfx.Texture) *gfx.Texture {
	area := own.Image.Rect
	return gfx.Paint(area.Dx(), area.Dy(), func(x, y int) color.NRGBA {
		return color.NRGBA{R: 255, G: 255, B: 255, A: own.Image.NRGBAAt(area.Min.X+x, area.Min.Y+y).A}
	})
}
