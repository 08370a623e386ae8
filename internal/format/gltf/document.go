package gltf

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
)

// A whole is a count, an offset or an index. The specification lets it be written as 1e2.
type whole int

func (w *whole) UnmarshalJSON(text []byte) error {
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil || x < 0 || x > math.MaxUint32 || x != math.Trunc(x) {
		return &json.UnmarshalTypeError{Value: string(text[:min(len(text), 40)]), Type: reflect.TypeFor[uint32]()}
	}
	*w = whole(x)
	return nil
}

// A vector is a list of numbers. Its elements are pointers so that a null, which JavaScript writes for NaN, can be
// told from a 0.
type vector []*float32

// document is the parts of the JSON that we use. What the model can do without is kept as text and decoded later,
// so that a fault in it is no error.
type document struct {
	Asset struct {
		Version, MinVersion string
		Extras              json.RawMessage
	}
	ExtensionsUsed     []string
	ExtensionsRequired []string
	Extensions         struct {
		Lights struct{ Lights []light } `json:"KHR_lights_punctual"`
	}
	Scene       *whole
	Scenes      []struct{ Nodes []whole }
	Nodes       []node
	Meshes      []mesh
	Accessors   []accessor
	BufferViews []struct{ Buffer, ByteOffset, ByteLength, ByteStride whole }
	Buffers     []struct {
		URI        string
		ByteLength whole
	}
	Materials []material
	Textures  []struct{ Source, Sampler *whole }
	Samplers  []sampler
	Images    []struct {
		URI        string
		BufferView *whole
	}
	Cameras           []camera
	Skins, Animations []json.RawMessage
}

type mesh struct {
	Primitives []primitive
	Weights    json.RawMessage
}

type sampler struct {
	MagFilter, WrapS, WrapT whole
	MinFilter               any
}

type skin struct {
	Joints              []whole `json:"joints"`
	InverseBindMatrices *whole  `json:"inverseBindMatrices"`
}

type animation struct {
	Name     string
	Channels []channel
	Samplers []struct {
		Input, Output whole
		Interpolation string
	}
}

type channel struct {
	Sampler whole
	Target  struct {
		Node *whole
		Path string
	}
}

type node struct {
	Name                                 string
	Children                             []whole
	Mesh, Camera                         *whole
	Skin, Weights                        json.RawMessage
	Matrix, Translation, Rotation, Scale vector
	Extensions                           struct {
		Light struct{ Light *whole } `json:"KHR_lights_punctual"`
	}
}

type primitive struct {
	Attributes              map[string]whole
	Indices, Material, Mode *whole
	Targets                 []json.RawMessage
}

type accessor struct {
	BufferView                       *whole
	ByteOffset, ComponentType, Count whole
	Normalized                       bool
	Type                             string
	Sparse                           *struct {
		Count           whole
		Indices, Values struct{ BufferView, ByteOffset, ComponentType whole }
	}
}

type material struct {
	PBR struct {
		BaseColorFactor                            vector
		BaseColorTexture, MetallicRoughnessTexture *textureInfo
		MetallicFactor, RoughnessFactor            *float32
	} `json:"pbrMetallicRoughness"`
	NormalTexture, OcclusionTexture any
	EmissiveFactor                  vector
	EmissiveTexture                 *textureInfo
	AlphaMode                       string
	AlphaCutoff                     *float32
	DoubleSided                     bool
	Extensions                      struct {
		Unlit    *struct{}                           `json:"KHR_materials_unlit"`
		Emissive struct{ EmissiveStrength *float32 } `json:"KHR_materials_emissive_strength"`
	}
}

type textureInfo struct {
	Index      whole
	TexCoord   float64 // Blender writes -1 for a set that it has lost
	Extensions struct {
		Transform *struct {
			Offset, Scale vector
			Rotation      float32
			TexCoord      *float64
		} `json:"KHR_texture_transform"`
	}
}

type camera struct {
	Type        string
	Perspective struct {
		Yfov, Znear, Zfar float32
		AspectRatio       any
	}
	Orthographic struct {
		Ymag, Znear, Zfar float32
		Xmag              any
	}
}

type light struct {
	Type      string
	Color     vector
	Intensity *float32
	Range     float32
	Spot      struct {
		InnerConeAngle float32
		OuterConeAngle *float32
	}
}

func valueOr[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}
