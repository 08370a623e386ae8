// Package colorby colours a draw list by a field of the entities in it.
//
// It works on the finished list, after the frame phase. So it serves whatever filled that, and no system has to
// declare that it reads the field.
//
//	Run.Entities ─▶ values ─────▶ range ──────▶ tints ───────▶ plain looks ─▶ colour bar or legend
//	                (field.go)    (scale.go)    (palette.go)   (plain.go)     (key.go, ticks.go)
//
// A colour in the picture must be the colour on the bar. Coloured objects are therefore unlit and opaque, and the
// frame loses its fog and its effects.
package colorby

import (
	"fmt"
	"image/color"
	"math"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
)

// Coloring colours the frames of one world. A steady frame allocates nothing.
type Coloring struct {
	field field
	scale scale // of a field that is a number
	looks plainLooks
	key   key

	// These are for the frame under way.
	pieces    []piece
	values    []float64      // the pieces share these four out
	instances []gfx.Instance // copies, since a run's own slices belong to whoever added it
	points    []gfx.Point
	poses     []gfx.Pose

	read, paint func(w *jobs.Worker, lo, hi int) // readPieces and paintPieces, bound once
}

// A piece is a part of a run that is small enough for one job, and has either instances or points.
type piece struct {
	source gfx.Run // with an entity for each object

	// The objects are copied with those that have the field first, and the rest after them.
	instances []gfx.Instance
	points    []gfx.Point
	poses     []gfx.Pose
	values    []float64 // of those that have the field
	span      span      // of those values
}

const pieceSize = 4096

// New returns a colouring by the field with a name. Its range is from lo to hi, or if both are 0 follows the data.
func New(world *soa.World, store *asset.Store, name string, lo, hi float64) (*Coloring, error) {
	f, err := findField(world, name)
	if err != nil {
		return nil, err
	}
	c := &Coloring{field: f, scale: scale{span: emptySpan, precision: f.precision()}, looks: newPlainLooks(store)}
	c.read = c.readPieces
	c.paint = c.paintPieces
	switch usable := lo < hi && !math.IsInf(hi-lo, 0); {
	case lo == 0 && hi == 0:
	case f.categories != nil:
		return nil, fmt.Errorf("%q is not a number, and gets a legend; leave out the range", f.name)
	case !usable:
		return nil, fmt.Errorf("colours cannot range from %v to %v; give two finite numbers, the lower first", lo, hi)
	default:
		c.scale = scale{span: span{lo: lo, hi: hi}, fixed: true}
	}
	return c, nil
}

// Apply colours a list that was filled with [gfx.DrawList.Identify] set. No system may be running.
func (c *Coloring) Apply(w *jobs.Worker, list *gfx.DrawList) {
	c.takeRuns(list)
	c.shareBuffers()
	w.For(len(c.pieces), c.read)
	for i := range c.pieces {
		c.scale.widen(c.pieces[i].span)
	}
	w.For(len(c.pieces), c.paint)
	for i := range c.pieces {
		list.Runs = c.appendRuns(list.Runs, &c.pieces[i])
	}
	list.Environment = plainEnvironment(list.Environment)
	c.key.draw(&list.Canvas, &c.field, &c.scale)
}

// takeRuns moves the runs that name their entities out of the list, and cuts them into pieces.
func (c *Coloring) takeRuns(list *gfx.DrawList) {
	c.pieces = c.pieces[:0]
	kept := list.Runs[:0]
	for _, run := range list.Runs {
		if len(run.Entities) != len(run.Instances)+len(run.Points) {
			kept = append(kept, run)
			continue
		}
		look := gfx.Run{Mesh: run.Mesh, Material: run.Material, Mirrored: run.Mirrored, Facing: run.Facing}
		for lo := 0; lo < len(run.Instances); lo += pieceSize {
			hi := min(lo+pieceSize, len(run.Instances))
			part := look
			part.Instances = run.Instances[lo:hi]
			part.Entities = run.Entities[lo:hi]
			if len(run.Poses) == len(run.Entities) {
				part.Poses = run.Poses[lo:hi]
			}
			c.pieces = append(c.pieces, piece{source: part})
		}
		for lo := 0; lo < len(run.Points); lo += pieceSize {
			hi := min(lo+pieceSize, len(run.Points))
			part := look
			part.Points = run.Points[lo:hi]
			part.Entities = run.Entities[len(run.Instances):][lo:hi]
			if len(run.Poses) == len(run.Entities) {
				part.Poses = run.Poses[len(run.Instances):][lo:hi]
			}
			c.pieces = append(c.pieces, piece{source: part})
		}
	}
	list.Runs = kept
}

// shareBuffers gives each piece room for its values and its copies.
func (c *Coloring) shareBuffers() {
	var instances, points, poses int
	for i := range c.pieces {
		instances += len(c.pieces[i].source.Instances)
		points += len(c.pieces[i].source.Points)
		poses += len(c.pieces[i].source.Poses)
	}
	c.poses = grow.Scratch(c.poses, poses)
	c.values = grow.Scratch(c.values, instances+points)
	c.instances = grow.Scratch(c.instances, instances)
	c.points = grow.Scratch(c.points, points)

	instances, points, poses = 0, 0, 0
	for i := range c.pieces {
		p := &c.pieces[i]
		p.values = c.values[instances+points:][:0]
		p.instances = c.instances[instances:][:len(p.source.Instances)]
		p.points = c.points[points:][:len(p.source.Points)]
		p.poses = c.poses[poses:][:len(p.source.Poses)]
		poses += len(p.poses)
		instances += len(p.instances)
		points += len(p.points)
	}
}

// readPieces fills in the values and the copies of the pieces [lo, hi).
func (c *Coloring) readPieces(_ *jobs.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		p := &c.pieces[i]
		p.span = emptySpan
		for from, e := range p.source.Entities {
			if c.field.has(e) {
				value := c.field.value(e)
				p.copyObject(len(p.values), from)
				p.values = append(p.values, value)
				p.span.include(value)
			}
		}

		// A second pass keeps the rest in their order, which decides what shows where two overlap exactly.
		to := len(p.values)
		for from := 0; to < len(p.source.Entities); from++ {
			if !c.field.has(p.source.Entities[from]) {
				p.copyObject(to, from)
				to++
			}
		}
	}
}

func (p *piece) copyObject(to, from int) {
	if len(p.poses) > 0 {
		p.poses[to] = p.source.Poses[from]
	}
	if p.source.Instances != nil {
		p.instances[to] = p.source.Instances[from]
	} else {
		p.points[to] = p.source.Points[from]
	}
}

// paintPieces tints the objects that have values, in the pieces [lo, hi).
func (c *Coloring) paintPieces(_ *jobs.Worker, lo, hi int) {
	for i := lo; i < hi; i++ {
		p := &c.pieces[i]
		for at, value := range p.values {
			if p.source.Instances != nil {
				p.instances[at].Tint = c.colorOf(value)
			} else {
				p.points[at].Tint = c.colorOf(value)
			}
		}
	}
}

func (c *Coloring) colorOf(value float64) color.NRGBA {
	switch {
	case math.IsNaN(value):
		return noValueColor
	case c.field.categories == nil:
		return mapColor(c.scale.fraction(value))
	case value < 0 || value >= float64(len(c.field.categories)):
		return noValueColor
	}
	return categoryColor(int(value))
}

// appendRuns adds a piece's coloured objects with a plain look, and its others with their own.
func (c *Coloring) appendRuns(runs []gfx.Run, p *piece) []gfx.Run {
	colored, all := len(p.values), len(p.source.Entities)
	if colored > 0 {
		run := p.run(0, colored)
		run.Mesh = c.looks.mesh(run.Mesh)
		run.Material = c.looks.material(run.Material)
		runs = append(runs, run)
	}
	if colored < all {
		runs = append(runs, p.run(colored, all))
	}
	return runs
}

// run returns the copies [lo, hi), with the source's look.
func (p *piece) run(lo, hi int) gfx.Run {
	run := gfx.Run{Mesh: p.source.Mesh, Material: p.source.Material, Mirrored: p.source.Mirrored}
	run.Facing = p.source.Facing
	if len(p.poses) > 0 {
		run.Poses = p.poses[lo:hi]
	}
	if p.source.Instances != nil {
		run.Instances = p.instances[lo:hi]
	} else {
		run.Points = p.points[lo:hi]
	}
	return run
}
