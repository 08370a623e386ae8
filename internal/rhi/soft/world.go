package soft

import (
	"image"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/internal/rhi/baked"
	"github.com/skein/skein/jobs"
)

const (
	tileSide = 64

	// A packet is this many primitives of one instance.
	packetSize = 32

	// Packets are sorted into tiles this many at a time, which bounds the memory.
	wavePackets = 1 << 20
)

// A worldPass first finds the tiles that each packet touches, and then draws each tile's
// packets in their order. It transforms vertices twice rather than keep them, so a million
// birds need twelve bytes each.
type worldPass struct {
	scene  *rhi.Scene
	target *resource
	calls  []call
	grid   image.Point // tiles across and up

	first, total int    // the wave's first packet, and the packets of all waves
	spans        []span // by packet of the wave
	starts       []int  // by tile: where its packets begin in binned
	binned       []int32
	kept         []samples // by tile, between waves; usually there is only one wave

	fates atomic.Uint32 // the Fates of all tiles

	scratch          jobs.Scratch[tile]
	locate, drawTile func(w *jobs.Worker, lo, hi int)
}

// span is a rectangle of tiles.
type span struct{ x0, y0, x1, y1 uint16 }

// A call is a draw with its resources looked up.
type call struct {
	*rhi.Draw
	rhi.State
	vertices         []gfx.Vertex
	indices          []uint32
	instances        []gfx.Instance
	points           []gfx.Point
	influences       []gfx.Influence // these three only if it is Skinned
	poses            []baked.Frames
	bones            *baked.Table
	maps             [3]sampler
	first, end, each int // its packets, and how many an instance has
}

func (p *worldPass) init() { p.locate, p.drawTile = p.locateRange, p.drawTiles }

func (p *worldPass) run(w *jobs.Worker, d *device, target *resource, scene *rhi.Scene, draws []rhi.Draw) {
	p.scene, p.target, p.calls, p.total = scene, target, p.calls[:0], 0
	p.fates.Store(0)
	p.grid = target.size.Add(image.Pt(tileSide-1, tileSide-1)).Div(tileSide)
	for i := range draws {
		if state := d.state(draws[i].Pipeline); state.Program == rhi.Surface {
			p.add(d, call{Draw: &draws[i], State: state})
		}
	}
	tiles := p.grid.X * p.grid.Y
	if p.total > wavePackets {
		p.kept = slices.Grow(p.kept[:0], tiles)[:tiles]
	}
	for p.first = 0; p.first == 0 || p.first < p.total; p.first += wavePackets {
		p.spans = grow.Scratch(p.spans, min(wavePackets, p.total-p.first))
		w.For(len(p.spans), p.locate)
		p.bin(tiles)
		w.For(tiles, p.drawTile)
	}
}

func (p *worldPass) add(d *device, c call) {
	c.vertices, c.indices = rhi.As[gfx.Vertex](d.buffer(c.Vertices)), rhi.As[uint32](d.buffer(c.Indices))[c.FirstIndex:][:c.IndexCount]
	if instances := d.buffer(c.Instances); c.Points {
		c.points = rhi.As[gfx.Point](instances)[c.FirstInstance:]
	} else {
		c.instances = rhi.As[gfx.Instance](instances)[c.FirstInstance:]
	}
	if c.Skinned {
		c.influences = rhi.As[gfx.Influence](d.buffer(c.Skin.Influences))
		c.poses = rhi.As[baked.Frames](d.buffer(c.Skin.Poses))[c.Skin.FirstPose:]
		c.bones = d.texture(c.Skin.Bones).bones
	}
	for i, m := range c.Maps {
		c.maps[i] = sampler{m, d.texture(m.Texture).levels}
	}
	c.each = (len(c.indices)/c.Topology.Corners() + packetSize - 1) / packetSize
	c.first, c.end = p.total, p.total+c.each*c.InstanceCount
	p.calls, p.total = append(p.calls, c), c.end
}

// open makes o the object of a packet of the wave, and returns the packet's indices.
func (p *worldPass) open(o *object, packet int) []uint32 {
	packet += p.first
	c := o.call
	if c == nil || packet < c.first || packet >= c.end {
		c = &p.calls[sort.Search(len(p.calls), func(i int) bool { return p.calls[i].end > packet })]
	}
	instance, part := (packet-c.first)/c.each, (packet-c.first)%c.each
	if o.call != c || o.instance != instance {
		o.place(p.scene, c, instance)
	}
	size := packetSize * c.Topology.Corners()
	return c.indices[part*size : min(len(c.indices), (part+1)*size)]
}

func (p *worldPass) locateRange(_ *jobs.Worker, lo, hi int) {
	var o object
	for packet := lo; packet < hi; packet++ {
		indices := p.open(&o, packet)
		p.spans[packet] = span{}
		if r := o.extent(indices, p.target.size); !r.Empty() {
			p.spans[packet] = span{uint16(r.Min.X / tileSide), uint16(r.Min.Y / tileSide), uint16((r.Max.X-1)/tileSide + 1), uint16((r.Max.Y-1)/tileSide + 1)}
		}
	}
}

// bin is a counting sort, which keeps each tile's packets in order.
func (p *worldPass) bin(tiles int) {
	p.starts = grow.Scratch(p.starts, tiles+2)
	clear(p.starts)
	each := func(visit func(tile, packet int)) {
		for packet, s := range p.spans {
			for y := s.y0; y < s.y1; y++ {
				for x := s.x0; x < s.x1; x++ {
					visit(int(y)*p.grid.X+int(x), packet)
				}
			}
		}
	}
	each(func(tile, _ int) { p.starts[tile+2]++ })
	for i := 2; i < len(p.starts); i++ {
		p.starts[i] += p.starts[i-1]
	}
	p.binned = grow.Scratch(p.binned, p.starts[tiles+1])
	each(func(tile, packet int) {
		p.binned[p.starts[tile+1]] = int32(packet)
		p.starts[tile+1]++
	})
}

func (p *worldPass) drawTiles(w *jobs.Worker, lo, hi int) {
	t := p.scratch.Get(w)
	defer p.scratch.Put(w, t)
	t.fates = 0
	for i := lo; i < hi; i++ {
		corner := image.Pt(i%p.grid.X, i/p.grid.X).Mul(tileSide)
		t.scene, t.size, t.call = p.scene, p.target.size, nil
		t.bounds = image.Rect(0, 0, tileSide, tileSide).Add(corner).Intersect(image.Rectangle{Max: t.size})
		if p.first == 0 {
			t.fillWithSky()
		} else {
			t.samples = p.kept[i]
		}
		for _, packet := range p.binned[p.starts[i]:p.starts[i+1]] {
			t.draw(p.open(&t.object, int(packet)))
		}
		if p.first+wavePackets < p.total {
			p.kept[i] = t.samples
		} else {
			t.resolve(p.target.light)
		}
	}
	p.fates.Or(uint32(t.fates))
}
