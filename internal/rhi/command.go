package rhi

import (
	"image"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skein/skein/gfx"
)

// CommandList is one frame. A target is drawn to by one pass at most, unless it is a Light.
type CommandList struct {
	Scene   Scene
	Passes  []Pass
	Draws   []Draw
	Present Texture // a Screen to show in the device's window, if it has one

	// Timed asks a [Timer] to measure the list. The draws of each [Stage] must then be consecutive.
	Timed bool
}

// Pass is some draws into one target. A Screen starts black.
type Pass struct {
	Target       Texture
	First, Count int // of the list's draws
}

// Reset empties the list.
func (l *CommandList) Reset() {
	l.Passes = l.Passes[:0]
	l.Draws = l.Draws[:0]
	l.Present = 0
	l.Timed = false
}

// Begin starts a pass.
func (l *CommandList) Begin(target Texture) {
	l.Passes = append(l.Passes, Pass{Target: target, First: len(l.Draws)})
}

// Add adds a draw to the last pass.
func (l *CommandList) Add(d *Draw) {
	l.Draws = append(l.Draws, *d)
	l.Passes[len(l.Passes)-1].Count++
}

// Draw is one draw call.
type Draw struct {
	Pipeline                     Pipeline
	Vertices, Indices, Instances Buffer
	FirstIndex, IndexCount       int // Surface always starts at 0
	FirstInstance, InstanceCount int
	Maps                         [3]Sampler      // for Surface: diffuse, specular and emission
	Area                         image.Rectangle // from the top left: the viewport of Composite, or the clip of Flat
	Uniforms                     Uniforms
	Skin                         Skin
}

// Skin is what a draw needs if its pipeline is Skinned.
type Skin struct {
	Influences Buffer // a gfx.Influence for each vertex
	Bones      Texture
	Poses      Buffer // a baked.Frames for each instance
	FirstPose  int
}

// Sampler is a texture and how it is read. Filtering is trilinear.
type Sampler struct {
	Texture      Texture
	WrapU, WrapV gfx.Wrap
	Nearest      bool // when magnified
}

// Uniforms are what one draw's program is told. The shaders see it as an array of vec4.
type Uniforms struct {
	Color     gfx.Color
	Specular  mgl32.Vec3
	Shininess float32
	Emission  mgl32.Vec3
	Cutoff    float32

	Tiling                  mgl32.Vec2
	Translucency, Billboard float32 // flags are 0 or 1
	SecondUV                mgl32.Vec3
	Unlit                   float32

	// For Surface these are the user's. Blur has the taps' offset in x and y, a threshold and
	// a gain; Composite has bloom, vignette, exposure and tone map; Flat has 2 over the size.
	Params mgl32.Vec4

	Fogless float32
	Joints  float32    // in each frame of the Skin's bones
	Turn    mgl32.Vec2 // the cosine and the sine of the turn about +Y that brings the front of a point's mesh to -Z

	Origin mgl32.Vec4 // of the mesh
}

// Scene is what all draws share, laid out by the rules of std140.
//
// Back ends subtract the eye from an object's place before they add its vertices, and work from the eye after that. Far
// from the world's origin, a float32 would otherwise be too coarse for the vertices.
type Scene struct {
	Clip                   mgl32.Mat4 // from the world's axes, with the eye at their origin
	Eye                    mgl32.Vec4 // w is 1 with perspective
	Right, Up, Back        mgl32.Vec4 // the camera's axes; w is the slope of the sky's rays at the edge, and for Back the time
	Vertical               mgl32.Vec4 // the world's up; w is the number of lights
	Zenith, Horizon, Nadir gfx.Color
	Ambient                gfx.Color
	Fog                    gfx.Color // alpha is the density
	Lights                 [gfx.MaxLights]Lamp
}

// Lamp is one light.
type Lamp struct {
	Position  mgl32.Vec4 // from the eye; w is 0 for a directional light
	Direction mgl32.Vec4 // a spot's share is w × the cosine, plus Color's alpha
	Color     gfx.Color
	Falloff   mgl32.Vec4 // w is 1 over the range squared
}
