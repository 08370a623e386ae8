package soft

import (
	"image"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/rhi"
	"github.com/skein/skein/vec"
)

// The standard places of four samples, from the middle of their pixel.
var samplePlaces = [4]fixedPoint{{-32, -96}, {96, -32}, {-96, 32}, {32, 96}}

const allSamples = 1<<len(samplePlaces) - 1

type samples struct {
	light [tileSide * tileSide][4]vec.Vec3
	depth [tileSide * tileSide][4]float32
}

// A tile is what one job draws into, small enough to stay in its cache.
type tile struct {
	samples
	scene  *rhi.Scene
	size   image.Point // of the target
	bounds image.Rectangle

	object
	primitive [3]uint32
	ready     bool // varying is that of the primitive
	varying   [3]gfx.Vertex

	fates Fates // of the primitives that it has met
}

func (t *tile) index(x, y int) int { return (y-t.bounds.Min.Y)*tileSide + x - t.bounds.Min.X }

func (t *tile) fillWithSky() {
	for y := t.bounds.Min.Y; y < t.bounds.Max.Y; y++ {
		for x := t.bounds.Min.X; x < t.bounds.Max.X; x++ {
			c, i := sky(t.scene, float32(2*x+1)/float32(t.size.X)-1, float32(2*y+1)/float32(t.size.Y)-1), t.index(x, y)
			t.light[i], t.depth[i] = [4]vec.Vec3{c, c, c, c}, [4]float32{1, 1, 1, 1}
		}
	}
}

func (t *tile) resolve(into []vec.Vec3) {
	for y := t.bounds.Min.Y; y < t.bounds.Max.Y; y++ {
		for x := t.bounds.Min.X; x < t.bounds.Max.X; x++ {
			s := &t.light[t.index(x, y)]
			into[y*t.size.X+x] = s[0].Add(s[1]).Add(s[2]).Add(s[3]).Scale(0.25)
		}
	}
}

// A triangle is set up for filling.
type triangle struct {
	corners [3]*corner
	edges   [3]edge
	offsets [4][3]int64 // of each edge's value, at each sample
	perArea float32
	front   bool
}

// weights returns those of the primitive's vertices where the edges have the given values.
func (g *triangle) weights(e0, e1, e2 int64) vec.Vec3 {
	w := g.corners[0].weights.Scale(float32(e0)).Add(g.corners[1].weights.Scale(float32(e1))).Add(g.corners[2].weights.Scale(float32(e2)))
	return w.Scale(1 / (w.X + w.Y + w.Z))
}

func (t *tile) fill(a, b, c *corner) {
	p, q, r := snap(a.x, a.y), snap(b.x, b.y), snap(c.x, c.y)
	twice := area(p, q, r)
	front := t.call.Topology != gfx.Triangles || (twice > 0) != t.call.Mirrored
	if twice == 0 {
		return
	}
	if !front && !t.call.TwoSided {
		t.fates |= FacedAway
		return
	}
	box := pixels(p, q, r).Intersect(t.bounds)
	if box.Empty() {
		return
	}
	if twice < 0 {
		b, c, q, r, twice = c, b, r, q, -twice
	}
	g := triangle{corners: [3]*corner{a, b, c}, edges: [3]edge{newEdge(q, r), newEdge(r, p), newEdge(p, q)}, perArea: 1 / float32(twice), front: front}
	for s, place := range samplePlaces {
		for i := range g.edges {
			g.offsets[s][i] = g.edges[i].perX*place.x + g.edges[i].perY*place.y
		}
	}
	for y := box.Min.Y; y < box.Max.Y; y++ {
		t.fillRow(&g, box.Min.X, box.Max.X, y)
	}
}

func (t *tile) fillRow(g *triangle, x, end, y int) {
	e0, e1, e2 := g.edges[0].at(x, y), g.edges[1].at(x, y), g.edges[2].at(x, y)
	base := g.corners[0].depth
	slope1, slope2 := (g.corners[1].depth-base)*g.perArea, (g.corners[2].depth-base)*g.perArea
	for ; x < end; x, e0, e1, e2 = x+1, e0+g.edges[0].perX*subpixels, e1+g.edges[1].perX*subpixels, e2+g.edges[2].perX*subpixels {
		var covered, nearer uint
		var depths [4]float32
		i := t.index(x, y)
		for s := range g.offsets {
			if o := &g.offsets[s]; (e0+o[0])|(e1+o[1])|(e2+o[2]) >= 0 {
				covered |= 1 << s
				if depths[s] = base + float32(e1+o[1])*slope1 + float32(e2+o[2])*slope2; depths[s] <= t.depth[i][s] {
					nearer |= 1 << s
				}
			}
		}
		if nearer != 0 {
			t.fates |= Covered
			if light, alpha, ok := t.shade(g, [3]int64{e0, e1, e2}, covered); ok {
				t.blend(i, nearer, &depths, light, alpha)
			}
		}
	}
}

func (t *tile) blend(i int, mask uint, depths *[4]float32, light vec.Vec3, alpha float32) {
	if t.call.Blend <= gfx.Masked || alpha >= faintest {
		t.fates |= Shown
	}
	for s := range t.light[i] {
		switch old := &t.light[i][s]; {
		case mask>>s&1 == 0:
		case t.call.Blend == gfx.Blended:
			*old = old.Lerp(light, alpha)
		case t.call.Blend == gfx.Additive:
			*old = old.Add(light.Scale(alpha))
		default:
			*old, t.depth[i][s] = light, depths[s]
		}
	}
}
