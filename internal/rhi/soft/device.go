// Package soft is the back end that draws on the processor, in tiles that are parallel jobs.
// It follows OpenGL's rules and our shaders closely enough to give the same pictures.
package soft

import (
	"image"
	"slices"

	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/internal/rhi/baked"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/vec"
)

type device struct {
	resources rhi.Table[resource]
	world     worldPass
	post      postPass
	flat      flatPass
}

// A resource uses the fields of its sort.
type resource struct {
	bytes  []byte // a buffer's, or a Screen's pixels
	levels []*image.NRGBA
	bones  *baked.Table
	format rhi.Format
	size   image.Point
	light  []vec.Vec3
	state  rhi.State
}

// New returns a device.
func New() rhi.Device {
	d := new(device)
	d.world.init()
	d.post.init()
	d.flat.init()
	return d
}

func (d *device) NewBuffer() rhi.Buffer { return rhi.Buffer(d.resources.Add(new(resource))) }

func (d *device) Map(b rhi.Buffer, size int) []byte {
	r := d.resources.Get(rhi.Resource(b))
	if size > cap(r.bytes) {
		r.bytes = make([]byte, max(size, 2*cap(r.bytes), 16))
	}
	r.bytes = r.bytes[:size]
	return r.bytes
}

func (*device) Unmap(rhi.Buffer) {}

func (d *device) NewImage(levels []*image.NRGBA) (rhi.Texture, error) {
	return rhi.Texture(d.resources.Add(&resource{levels: slices.Clone(levels)})), nil
}

func (d *device) NewBones(table *baked.Table) (rhi.Texture, error) {
	return rhi.Texture(d.resources.Add(&resource{bones: table})), nil
}

func (d *device) NewTarget(format rhi.Format, size image.Point) (rhi.Texture, error) {
	r := &resource{format: format, size: size}
	if format == rhi.Screen {
		r.bytes = make([]byte, 4*size.X*size.Y)
	} else {
		r.light = make([]vec.Vec3, size.X*size.Y)
	}
	return rhi.Texture(d.resources.Add(r)), nil
}

func (d *device) NewPipeline(state rhi.State) (rhi.Pipeline, error) {
	return rhi.Pipeline(d.resources.Add(&resource{state: state})), nil
}

func (d *device) Release(r rhi.Resource) { d.resources.Release(r) }

func (d *device) Close() int { return d.resources.Close(func(*resource) {}) }

func (d *device) buffer(b rhi.Buffer) []byte { return d.resources.Get(rhi.Resource(b)).bytes }

func (d *device) texture(t rhi.Texture) *resource { return d.resources.Get(rhi.Resource(t)) }

func (d *device) state(p rhi.Pipeline) rhi.State { return d.resources.Get(rhi.Resource(p)).state }

func (d *device) Submit(w *jobs.Worker, list *rhi.CommandList) error {
	for _, pass := range list.Passes {
		target, draws := d.texture(pass.Target), list.Draws[pass.First:][:pass.Count]
		if target.format == rhi.World {
			d.world.run(w, d, target, &list.Scene, draws)
			continue
		}
		clear(target.bytes)
		for i := range draws {
			if d.state(draws[i].Pipeline).Program == rhi.Flat {
				d.flat.run(w, d, target, &draws[i])
			} else {
				d.post.run(w, d, target, &draws[i])
			}
		}
	}
	d.resources.Collect(func(*resource) {})
	return nil
}

func (d *device) Read(t rhi.Texture, into *image.NRGBA) { rhi.CopyScreen(into, d.texture(t).bytes) }
