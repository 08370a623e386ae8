// Package rhi is the render hardware interface: all that lies between the renderer and whatever makes pixels.
//
// A frame is a [CommandList] of plain data, which a [Device] gets in one call. Every back end
// has the same few programs; only the surface function is open to users. The rows of a
// target go from the bottom up, and those of an image from the top down.
package rhi

import (
	"image"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi/baked"
	"github.com/skein/skein/jobs"
)

// Resource is a handle to something on a device. The zero value is none.
type Resource uint32

// Buffer holds vertices, indices or instances.
type Buffer Resource

// Texture is an image or a target.
type Texture Resource

// Pipeline is a program with its [State].
type Pipeline Resource

// Choice carries a device through a public API, which so exposes none of its methods.
type Choice struct{ device Device }

// Choose returns the choice of a device.
func Choose(d Device) Choice { return Choice{d} }

// Chosen returns the device, which is nil for the zero Choice.
func Chosen(c Choice) Device { return c.device }

// Device draws. Its methods belong to the goroutine that made it. One that draws on a GPU is also a [Timer].
type Device interface {
	NewBuffer() Buffer

	// Map replaces a buffer's contents with size bytes, which any goroutine may fill until
	// Unmap. It never waits for a frame that uses the old contents.
	Map(b Buffer, size int) []byte
	Unmap(b Buffer)

	// NewImage returns an sRGB texture, given its levels of detail from the largest down.
	NewImage(levels []*image.NRGBA) (Texture, error)

	// NewBones returns a texture of a skeleton's matrices, for [Skin].
	NewBones(table *baked.Table) (Texture, error)

	NewTarget(format Format, size image.Point) (Texture, error)
	NewPipeline(state State) (Pipeline, error)

	// Release frees a resource once the next list, which may still use it, has been drawn.
	// Resources are freed in the order of these calls.
	Release(r Resource)

	Submit(w *jobs.Worker, list *CommandList) error

	// Read copies a target of the format Screen into an image of its size.
	Read(t Texture, into *image.NRGBA)

	// Close frees the device, and returns how many resources were never released.
	Close() (leaked int)
}

// Format is what a target holds.
type Format uint8

// The formats.
const (
	World  Format = iota // linear light and depth at four samples a pixel; read as Light once its pass ends
	Light                // linear light
	Screen               // sRGB at eight bits, which is blended as it stands
)

// Program is what a pipeline computes.
type Program uint8

// The programs.
const (
	Surface   Program = iota // instanced meshes of gfx.Vertex, into a World
	Sky                      // fills a World
	Blur                     // fills a Light from four taps of Maps[0]
	Composite                // fills a Screen's viewport from a World in Maps[0] and bloom in Maps[1]
	Flat                     // triangles of paint.Vertex, blended into a Screen
)

// State describes a pipeline.
type State struct {
	Program  Program
	Blend    gfx.Blend // only Opaque and Masked write depth
	Topology gfx.Topology
	Points   bool // instances are gfx.Point, not gfx.Instance
	Skinned  bool // draws have a Skin
	TwoSided bool
	Mirrored bool // front faces are clockwise
	Shader   *gfx.Shader
}

// PointSize is the side of a gfx.Points primitive, in pixels.
const PointSize = 3
