package field

// Float addition depends on its order, so deposits go in two passes, both parallel:
//
//	           band 0   band 1   band 2      a band is a range of cells
//	chunk 0   [ · · · | ·      | · ·  ]      1. each chunk lists its deposits, and sorts them by band, stably
//	chunk 1   [ ·     | · · ·  | ·    ]      2. each band goes down the chunks, and adds its part of each
//
// Every cell then gets its deposits in the order of a serial loop, however many workers and bands there are.

import (
	"math/bits"
	"slices"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

const (
	bandBits = 6
	bands    = 1 << bandBits
)

type deposit struct {
	index  int32
	amount float32
}

// Deposits collects what the entities of one chunk add to a field. It is valid only in the call that it was handed to.
type Deposits struct {
	lattice Lattice
	list    []deposit
	_       [128]byte // other workers have the neighbours in memory
}

// Add adds an amount to the cell that a point is in. Beyond the lattice it does nothing.
func (d *Deposits) Add(p vec.Vec3, amount float32) {
	if c, inside := d.lattice.Locate(p); inside {
		d.list = append(d.list, deposit{index: d.lattice.Index(c), amount: amount})
	}
}

// A Depositor lists what the entities of a chunk add. It runs in parallel, as the visit of [systems.Schedule.Each].
type Depositor func(ctx systems.Context, c soa.Chunk, out *Deposits)

// Deposit adds a system in which the entities of a query add to the field. The sums have the bits of a serial loop
// over the query. They are made once every chunk has been visited, so a visit that reads the field sees it as it was.
func (f Field) Deposit(s *systems.Schedule, name string, q *soa.Query, visit Depositor) *systems.System {
	return s.Run(name, q.Access(), newScatter(f, q, visit).run)
}

// Tally is [Field.Deposit] into a field that starts from zero in each step, such as a density.
func (f Field) Tally(s *systems.Schedule, name string, q *soa.Query, visit Depositor) *systems.System {
	sc := newScatter(f, q, visit)
	sc.fromZero = true
	return s.Run(name, q.Access(), sc.run)
}

// A scatter is the system behind Deposit and Tally.
type scatter struct {
	view      View
	query     *soa.Query
	visit     Depositor
	fromZero  bool
	bandShift int // of a cell's index, to give its band
	chunks    []bandedChunk
	unsorted  jobs.Scratch[Deposits]
	ctx       systems.Context // of the run under way

	// These are bound once, so that no step allocates.
	listChunk func(w *jobs.Worker, c soa.Chunk)
	addBands  func(w *jobs.Worker, lo, hi int)
}

// A bandedChunk is the deposits of one chunk, sorted by band.
type bandedChunk struct {
	list   []deposit
	starts [bands + 1]int32 // of each band in the list, and its end
}

func newScatter(f Field, q *soa.Query, visit Depositor) *scatter {
	s := &scatter{query: q, visit: visit, bandShift: max(0, bits.Len(uint(f.lattice.Len()-1))-bandBits)}
	f.Write(q.Access(), &s.view)
	s.listChunk = s.list
	s.addBands = s.add
	return s
}

func (s *scatter) run(ctx systems.Context) error {
	s.view.mustBeWhole()
	s.ctx = ctx
	n := s.query.ChunkCount()
	s.chunks = slices.Grow(s.chunks[:0], n)[:n]
	for i := range s.chunks {
		clear(s.chunks[i].starts[:]) // the query may pass over a chunk
	}
	s.query.Each(ctx.Worker(), s.listChunk)
	ctx.Worker().For(bands, s.addBands)
	ctx.Count(s.query.Count())
	return nil
}

func (s *scatter) list(w *jobs.Worker, c soa.Chunk) {
	out := s.unsorted.Get(w)
	defer s.unsorted.Put(w, out)
	out.lattice = s.view.Lattice
	out.list = slices.Grow(out.list[:0], c.Len())
	s.visit(s.ctx.On(w), c, out)

	// This is a counting sort.
	chunk := &s.chunks[c.Index()]
	for _, d := range out.list {
		chunk.starts[d.index>>s.bandShift+1]++
	}
	for band := range bands {
		chunk.starts[band+1] += chunk.starts[band]
	}
	next := chunk.starts
	chunk.list = slices.Grow(chunk.list[:0], cap(out.list))[:len(out.list)]
	for _, d := range out.list {
		band := d.index >> s.bandShift
		chunk.list[next[band]] = d
		next[band]++
	}
}

// add adds the deposits of the bands [lo, hi).
func (s *scatter) add(_ *jobs.Worker, lo, hi int) {
	values := s.view.Values
	if s.fromZero {
		clear(values[min(lo<<s.bandShift, len(values)):min(hi<<s.bandShift, len(values))])
	}
	for i := range s.chunks {
		chunk := &s.chunks[i]
		for _, d := range chunk.list[chunk.starts[lo]:chunk.starts[hi]] {
			values[d.index] += d.amount
		}
	}
}
