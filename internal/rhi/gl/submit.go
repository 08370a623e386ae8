//go:build gl

package gl

import (
	"image"
	"unsafe"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/internal/rhi/paint"
	"github.com/skein/skein/jobs"
)

// The vertex arrays.
const (
	noVertices = iota
	flatVertices
	withInstances
	withPoints
	withSkinnedInstances
	withSkinnedPoints
	layouts
)

// bindings is what the last draw of the pass has left set.
type bindings struct {
	pipeline rhi.Pipeline
	vertices rhi.Buffer
	maps     [3]rhi.Sampler
	uniforms *rhi.Uniforms
}

func (d *device) Submit(_ *jobs.Worker, list *rhi.CommandList) error {
	d.enter()
	gl.BindBuffer(gl.UNIFORM_BUFFER, d.scene)
	*d.staged = list.Scene
	gl.BufferData(gl.UNIFORM_BUFFER, int(unsafe.Sizeof(list.Scene)), unsafe.Pointer(d.staged), gl.STREAM_DRAW)
	if list.Timed {
		d.timer.beginFrame()
	}
	for _, pass := range list.Passes {
		d.drawPass(d.resources.Get(rhi.Resource(pass.Target)), list.Draws[pass.First:][:pass.Count])
	}
	d.timer.endFrame() // before the copy to the window, which may wait for the display
	if list.Present != 0 {
		shown := d.resources.Get(rhi.Resource(list.Present))
		blit(shown.frame, 0, shown.size)
	}
	d.resources.Collect(d.free)
	return check("drawing")
}

func (d *device) drawPass(target *resource, draws []rhi.Draw) {
	if len(draws) > 0 {
		// Clearing the target counts towards the stage that draws to it first.
		first := d.resources.Get(rhi.Resource(draws[0].Pipeline))
		d.timer.enter(first.state.Stage())
	}
	begin(target)
	d.bound = bindings{}
	for i := range draws {
		d.draw(target, &draws[i])
	}
	gl.Disable(gl.SCISSOR_TEST)
	if target.format == rhi.World {
		d.timer.enter(rhi.ResolveStage)
		blit(target.sampled, target.frame, target.size)
	}
}

func begin(target *resource) {
	gl.Viewport(0, 0, int32(target.size.X), int32(target.size.Y))
	enable(gl.DEPTH_TEST, target.format == rhi.World)
	switch target.format {
	case rhi.World:
		gl.BindFramebuffer(gl.FRAMEBUFFER, target.sampled)
		gl.DepthMask(true)
		gl.Clear(gl.DEPTH_BUFFER_BIT)
	case rhi.Screen:
		gl.BindFramebuffer(gl.FRAMEBUFFER, target.frame)
		gl.Clear(gl.COLOR_BUFFER_BIT)
	case rhi.Light:
		gl.BindFramebuffer(gl.FRAMEBUFFER, target.frame)
	}
}

func blit(from, to uint32, size image.Point) {
	width, height := int32(size.X), int32(size.Y)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, from)
	gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, to)
	gl.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.COLOR_BUFFER_BIT, gl.NEAREST)
}

func enable(feature uint32, on bool) {
	if on {
		gl.Enable(feature)
	} else {
		gl.Disable(feature)
	}
}

func (d *device) draw(target *resource, draw *rhi.Draw) {
	pipeline := d.resources.Get(rhi.Resource(draw.Pipeline))
	if d.bound.pipeline != draw.Pipeline {
		d.timer.enter(pipeline.state.Stage())
		d.use(pipeline)
		d.bound = bindings{pipeline: draw.Pipeline, maps: d.bound.maps}
	}
	if d.bound.uniforms == nil || *d.bound.uniforms != draw.Uniforms {
		gl.Uniform4fv(pipeline.program.uniforms, int32(unsafe.Sizeof(draw.Uniforms)/16), &draw.Uniforms.Color.R)
		d.bound.uniforms = &draw.Uniforms
	}
	for unit, s := range draw.Maps {
		if s.Texture != 0 && s != d.bound.maps[unit] {
			gl.ActiveTexture(gl.TEXTURE0 + uint32(unit))
			gl.BindTexture(gl.TEXTURE_2D, d.resources.Get(rhi.Resource(s.Texture)).texture)
			gl.BindSampler(uint32(unit), d.sampler(s))
			d.bound.maps[unit] = s
		}
	}
	x, y, width, height := int32(draw.Area.Min.X), int32(target.size.Y-draw.Area.Max.Y), int32(draw.Area.Dx()), int32(draw.Area.Dy())
	switch pipeline.state.Program {
	case rhi.Surface:
		d.drawSurface(draw, &pipeline.state)
	case rhi.Flat:
		gl.Viewport(0, 0, int32(target.size.X), int32(target.size.Y))
		gl.Scissor(x, y, width, height)
		d.bind(gl.ELEMENT_ARRAY_BUFFER, draw.Indices)
		d.bind(gl.ARRAY_BUFFER, draw.Vertices)
		attributes(0, 0, rhi.SizeOf[paint.Vertex](), 0, 4, tint)
		gl.DrawElementsWithOffset(gl.TRIANGLES, int32(draw.IndexCount), gl.UNSIGNED_INT, uintptr(4*draw.FirstIndex))
	case rhi.Composite:
		gl.Viewport(x, y, width, height)
		fallthrough
	default:
		gl.DrawArrays(gl.TRIANGLES, 0, 3)
	}
}

func (d *device) use(pipeline *resource) {
	s, layout, front, keep := &pipeline.state, noVertices, uint32(gl.CCW), uint32(gl.ONE_MINUS_SRC_ALPHA)
	switch {
	case s.Program == rhi.Flat:
		layout = flatVertices
	case s.Skinned && s.Points:
		layout = withSkinnedPoints
	case s.Skinned:
		layout = withSkinnedInstances
	case s.Points:
		layout = withPoints
	case s.Program == rhi.Surface:
		layout = withInstances
	}
	if s.Mirrored {
		front = gl.CW
	}
	if s.Blend == gfx.Additive {
		keep = gl.ONE
	}
	gl.UseProgram(pipeline.program.name)
	gl.BindVertexArray(d.arrays[layout])
	gl.FrontFace(front)
	gl.BlendFunc(gl.SRC_ALPHA, keep)
	gl.DepthMask(s.Blend <= gfx.Masked)
	enable(gl.BLEND, s.Blend > gfx.Masked)
	enable(gl.CULL_FACE, s.Program == rhi.Surface && !s.TwoSided)
	enable(gl.SCISSOR_TEST, s.Program == rhi.Flat)
}

func (d *device) bind(target uint32, b rhi.Buffer) {
	gl.BindBuffer(target, d.resources.Get(rhi.Resource(b)).buffer)
}

func (d *device) drawSurface(draw *rhi.Draw, state *rhi.State) {
	if d.bound.vertices != draw.Vertices {
		d.bind(gl.ELEMENT_ARRAY_BUFFER, draw.Indices)
		d.bind(gl.ARRAY_BUFFER, draw.Vertices)
		attributes(0, 0, rhi.SizeOf[gfx.Vertex](), 0, 3, 3, 4, 4)
		d.bound.vertices = draw.Vertices
	}
	if state.Skinned {
		d.bindSkin(&draw.Skin)
	}
	// OpenGL 4.1 has no first instance, so the attributes start there. The tint comes last
	// in both layouts, and has one location.
	d.bind(gl.ARRAY_BUFFER, draw.Instances)
	stride, floats := rhi.SizeOf[gfx.Instance](), []int{3, 3, 3, 3}
	if state.Points {
		stride, floats = rhi.SizeOf[gfx.Point](), []int{4, 3}
	}
	attributes(5, 1, stride, draw.FirstInstance*stride, floats...)
	attributes(4, 1, stride, (draw.FirstInstance+1)*stride-4, tint)
	mode := [...]uint32{gfx.Triangles: gl.TRIANGLES, gfx.Lines: gl.LINES, gfx.Points: gl.POINTS}[state.Topology]
	gl.DrawElementsInstanced(mode, int32(draw.IndexCount), gl.UNSIGNED_INT, nil, int32(draw.InstanceCount))
}

// tint stands for four bytes among counts of floats.
const tint = 0

// attributes describes fields that lie side by side in the bound buffer.
func attributes(location, divisor uint32, stride, offset int, floats ...int) {
	for _, n := range floats {
		if n == tint {
			gl.VertexAttribPointerWithOffset(location, 4, gl.UNSIGNED_BYTE, true, int32(stride), uintptr(offset))
		} else {
			gl.VertexAttribPointerWithOffset(location, int32(n), gl.FLOAT, false, int32(stride), uintptr(offset))
		}
		gl.EnableVertexAttribArray(location)
		gl.VertexAttribDivisor(location, divisor)
		location, offset = location+1, offset+4*n
	}
}
