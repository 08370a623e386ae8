//go:build gl

package gl

import (
	"fmt"
	"image"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/skein/skein/internal/rhi"
)

// Window owns the context that a device uses.
type Window interface {
	Current() bool // the context belongs to the calling thread
	Proc(name string) unsafe.Pointer
}

type device struct {
	window    Window
	resources rhi.Table[resource]
	programs  map[rhi.State]*program
	samplers  map[rhi.Sampler]uint32 // without their textures
	arrays    [layouts]uint32
	scene     uint32     // the buffer of uniforms
	staged    *rhi.Scene // C may not see the list, which holds pointers
	bound     bindings
	queries   driverQueries
	timer     timer
}

// A resource uses the fields of its sort. Names are OpenGL's.
type resource struct {
	buffer         uint32
	room           int
	mapped         bool
	texture        uint32
	format         rhi.Format
	size           image.Point
	frame, sampled uint32    // framebuffers; a World is drawn to the second and resolved to the first
	samples        [2]uint32 // its renderbuffers
	state          rhi.State
	program        *program
}

// New returns a device on the window's context, which must be current.
func New(window Window) (rhi.Device, error) {
	if err := gl.InitWithProcAddrFunc(window.Proc); err != nil {
		return nil, fmt.Errorf("the graphics driver lacks %w, which is part of OpenGL 4.1; update it", err)
	}
	d := &device{window: window, staged: new(rhi.Scene), programs: map[rhi.State]*program{}, samplers: map[rhi.Sampler]uint32{}}
	d.timer.queries = &d.queries
	gl.GenVertexArrays(layouts, &d.arrays[0])
	gl.GenBuffers(1, &d.scene)

	// A strict driver refuses to bind a buffer that has no storage to an index.
	gl.BindBuffer(gl.UNIFORM_BUFFER, d.scene)
	gl.BufferData(gl.UNIFORM_BUFFER, int(unsafe.Sizeof(*d.staged)), nil, gl.STREAM_DRAW)
	gl.BindBufferBase(gl.UNIFORM_BUFFER, 0, d.scene)

	gl.DepthFunc(gl.LEQUAL)
	gl.PointSize(rhi.PointSize)
	return d, check("starting OpenGL")
}

// enter begins every method, as a call from another thread would do nothing, or crash.
func (d *device) enter() {
	if !d.window.Current() {
		panic("gl: a device was used away from its thread; draw from the goroutine that opened the window")
	}
}

func check(doing string) error {
	switch code := gl.GetError(); code {
	case gl.NO_ERROR:
		return nil
	case gl.OUT_OF_MEMORY:
		return fmt.Errorf("%s: the graphics driver is out of memory", doing)
	default:
		return fmt.Errorf("%s: OpenGL error %#x", doing, code)
	}
}

func (d *device) NewBuffer() rhi.Buffer {
	d.enter()
	r := new(resource)
	gl.GenBuffers(1, &r.buffer)
	return rhi.Buffer(d.resources.Add(r))
}

func (d *device) Map(b rhi.Buffer, size int) []byte {
	d.enter()
	r := d.resources.Get(rhi.Resource(b))
	if size == 0 {
		return nil
	}
	gl.BindBuffer(gl.COPY_WRITE_BUFFER, r.buffer)
	if size > r.room {
		r.room = max(size, 2*r.room)
		gl.BufferData(gl.COPY_WRITE_BUFFER, r.room, nil, gl.DYNAMIC_DRAW)
	}
	memory := gl.MapBufferRange(gl.COPY_WRITE_BUFFER, 0, size, gl.MAP_WRITE_BIT|gl.MAP_INVALIDATE_BUFFER_BIT)
	if r.mapped = memory != nil; !r.mapped {
		r.room = 0
		return make([]byte, size) // Submit reports why
	}
	return unsafe.Slice((*byte)(memory), size) // the driver's memory, until Unmap
}

func (d *device) Unmap(b rhi.Buffer) {
	d.enter()
	if r := d.resources.Get(rhi.Resource(b)); r.mapped {
		gl.BindBuffer(gl.COPY_WRITE_BUFFER, r.buffer)
		gl.UnmapBuffer(gl.COPY_WRITE_BUFFER)
		r.mapped = false
	}
}

func (d *device) Release(r rhi.Resource) { d.resources.Release(r) }

// free may come while the GPU is still at work: OpenGL keeps what its queue needs.
func (d *device) free(r *resource) {
	gl.DeleteBuffers(1, &r.buffer)
	gl.DeleteTextures(1, &r.texture)
	gl.DeleteFramebuffers(1, &r.frame)
	gl.DeleteFramebuffers(1, &r.sampled)
	gl.DeleteRenderbuffers(2, &r.samples[0])
	if r.program != nil {
		d.dropProgram(r.program)
	}
}

func (d *device) Close() int {
	d.enter()
	leaked := d.resources.Close(d.free)
	for _, name := range d.samplers {
		gl.DeleteSamplers(1, &name)
	}
	gl.DeleteVertexArrays(layouts, &d.arrays[0])
	gl.DeleteBuffers(1, &d.scene)
	d.queries.free()
	return leaked
}
