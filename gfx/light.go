package gfx

import "github.com/skein/skein/vec"

// MaxLights is the most lights that shine on one frame.
const MaxLights = 32

// LightKind says where a light's rays go.
type LightKind uint8

// The kinds of light.
const (
	DirectionalLight LightKind = iota // all along -Z
	PointLight                        // everywhere
	SpotLight                         // in a cone around -Z
)

// EnumNames names the kinds for tools.
func (LightKind) EnumNames() []string { return []string{"directional", "point", "spot"} }

// Light is a source of light. It casts no shadows.
type Light struct {
	Kind  LightKind
	Color Color // make it brighter with Color.Scale

	// At a distance d, the light of a point or a spot is divided by X + Yd + Zd². The
	// default is 1, 0, 1.
	Falloff vec.Vec3
	Range   float32 `soa:"range=0..1e9"` // if above 0, where it has faded to nothing

	// A spot is full within the first angle of its axis, and gone at the second.
	Inner, Outer float32 `soa:"range=0..3.1416"`
}

// PlacedLight is a light in the world.
type PlacedLight struct {
	Light
	Position, Direction vec.Vec3
}

// ToneMap says how light above 1 is brought into the range of a screen.
type ToneMap uint8

// The tone maps.
const (
	Clipped  ToneMap = iota // it is cut off, so a colour that is not lit comes out as it went in
	Reinhard                // x / (1 + x)
	Filmic                  // Narkowicz's fit of the ACES curve
)

// EnumNames names the tone maps for tools.
func (ToneMap) EnumNames() []string { return []string{"clipped", "reinhard", "filmic"} }

// Environment is the sky, the air and the lens. The zero value is black and has no effects.
type Environment struct {
	Up                     vec.Vec3 // the default is +Y
	Zenith, Horizon, Nadir Color    // the sky
	Ambient                Color    // in full on what faces up, and a third on what faces down

	Fog        Color
	FogDensity float32 `soa:"range=0..1e9"` // at a distance of 1 over this, 37% is left

	Bloom    float32 `soa:"range=0..100"`    // how much of the light above 1 spreads
	Vignette float32 `soa:"range=0..1"`      // how much darker the corners are
	Exposure float32 `soa:"range=-100..100"` // in stops
	ToneMap  ToneMap
}
