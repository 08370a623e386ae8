package compiled

import (
	"slices"
	"unsafe"

	"github.com/skein/skein/internal/grid/tree"
	"github.com/skein/skein/internal/grow"
	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/jobs"
	"github.com/skein/skein/rule/abi"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/nearby"
)

const (
	blockRows  = 256  // the most entities that a block of an index has
	gatherRows = 1024 // whose places stay in the cache from one column to the next
)

// A search is what a pass needs for a rule with neighbours.
type search struct {
	pass       *Pass
	among      *nearby.Index // as it was given
	sets       []*set        // the entities', and the neighbours' if that is another
	outputs    []*column
	out        transfer         // of those
	inputs     []unsafe.Pointer // by column: the sorted copy, or nil for an output
	hints      tree.Hints
	visitBlock func(ctx systems.Context, b *nearby.Block)
}

// A set is the entities of an index, and the columns that a rule has of them.
type set struct {
	index    *nearby.Index
	bindings []binding
	inWorld  [][]unsafe.Pointer // by column and chunk
	located  []unsafe.Pointer   // by column, for the chunk at hand
	sorted   []buffer           // by column
	copied   []*column          // those with a sorted copy of their own
	in       transfer           // of those
	gather   func(w *jobs.Worker, lo, hi int)
}

// NewSearch is [New] for a rule with neighbours. It declares their components in the query of the index that has them.
// It is for the code that skeinc writes.
func NewSearch(
	program *abi.Program,
	index *nearby.Index,
	wanted nearby.Search,
	env unsafe.Pointer,
	args ...Argument,
) *Pass {
	p := newPass(program, index.Query(), env, args)
	s := &search{pass: p, among: wanted.Among, inputs: make([]unsafe.Pointer, len(program.Columns))}
	s.addSet(index, p.own)
	if wanted.Among == nil || wanted.Among == index {
		s.sets[0].bindings = slices.Concat(p.own, p.bind(index.Query(), args, program.Own, len(args)))
	} else {
		s.addSet(wanted.Among, p.bind(wanted.Among.Query(), args, program.Own, len(args)))
	}
	for _, b := range p.own {
		for _, c := range b.columns {
			if c.Write {
				s.outputs = append(s.outputs, c)
			}
		}
	}
	s.visitBlock = s.runBlock
	if program.Vector != nil {
		s.hints.Cost = program.Cost
	}
	p.Search = wanted
	p.near = s
	p.scratch.Init = func(ws *workspace) {
		p.initWorkspace(ws, s.outputs, blockRows)
		for _, c := range s.outputs {
			ws.addresses[c.number] = ws.buffers[c.number].address()
		}
		ws.places = make([]soa.Place, 0, blockRows)
	}
	return p
}

func (s *search) addSet(index *nearby.Index, bindings []binding) {
	columns := len(s.inputs)
	added := &set{
		index:    index,
		bindings: bindings,
		inWorld:  make([][]unsafe.Pointer, columns),
		located:  make([]unsafe.Pointer, columns),
		sorted:   make([]buffer, columns),
	}
	added.gather = added.gatherRange
	s.sets = append(s.sets, added)
}

// indexes returns those that must be built. A nil search has none.
func (s *search) indexes() (indexes []*nearby.Index) {
	if s == nil {
		return nil
	}
	for _, entities := range s.sets {
		indexes = append(indexes, entities.index)
	}
	return indexes
}

func (s *search) run(ctx systems.Context) {
	if s.pass.Search.Among != s.among {
		panic("compiled: the Among of a pass was changed; make a pass for each index")
	}
	copying := ctx.Zone("index.copy")
	copying.Begin(ctx.Lane())
	for _, entities := range s.sets {
		entities.locate()
		entities.copySorted(ctx.Worker(), s.inputs)
	}
	copying.End(ctx.Lane())
	s.pass.zone = ctx.FineZone(s.pass.zoneName)
	s.out.plan(s.outputs, s.sets[0].inWorld)
	s.hints.Columns = s.hints.Columns[:0]
	for number, c := range s.pass.program.Columns {
		if c.Argument >= s.pass.program.Own && c.Size == 4 {
			s.hints.Columns = append(s.hints.Columns, s.inputs[number])
		}
	}
	s.sets[0].index.Search(ctx, s.pass.Search, s.visitBlock)
}

// locate finds every column in every chunk.
func (s *set) locate() {
	for number := range s.inWorld {
		s.inWorld[number] = s.inWorld[number][:0]
	}
	rows := 0
	for chunk := range s.index.Query().Chunks() {
		rows += chunk.Len()
		for _, b := range s.bindings {
			b.locate(chunk, b.columns, s.located)
			for _, c := range b.columns {
				s.inWorld[c.number] = append(s.inWorld[c.number], s.located[c.number])
			}
		}
	}
	if rows != s.index.Len() {
		panic("compiled: the index of a pass is out of date; call its Build before the pass's Run")
	}
}

// copySorted copies the columns that the rule reads, in the index's order, and sets their addresses in inputs. A
// component that it reads both of the entity and of its neighbours is copied once.
func (s *set) copySorted(w *jobs.Worker, inputs []unsafe.Pointer) {
	s.copied = s.copied[:0]
	for _, b := range s.bindings {
		for _, c := range b.columns {
			if c.Write {
				continue
			}
			same := slices.IndexFunc(s.copied, func(other *column) bool {
				return s.located[other.number] == s.located[c.number]
			})
			if same < 0 {
				same = len(s.copied)
				s.copied = append(s.copied, c)
				s.sorted[c.number] = grow.Scratch(s.sorted[c.number], c.wordsFor(s.index.Len()))
			}
			inputs[c.number] = s.sorted[s.copied[same].number].address()
		}
	}
	s.in.plan(s.copied, s.inWorld)
	if len(s.copied) > 0 {
		w.For(s.index.Len(), s.gather)
	}
}

func (s *set) gatherRange(_ *jobs.Worker, lo, hi int) {
	s.in.gather(s.sorted, private.Of(s.index).Places(), lo, hi)
}

// runBlock packs the results of a block's groups one after another, so the lanes past the end of one do no harm.
func (s *search) runBlock(ctx systems.Context, block *nearby.Block) {
	p, own := s.pass, s.sets[0]
	ws := p.scratch.Get(ctx.Worker())
	defer p.scratch.Put(ctx.Worker(), ws)
	for number, input := range s.inputs {
		if input != nil {
			ws.addresses[number] = input
		}
	}
	ws.places = ws.places[:0]
	index := private.Of(own.index)
	for search := range index.Searches(block, &s.hints) {
		ws.frame.Search = search
		p.zone.Begin(ctx.Lane())
		row, ok := p.program.Run(&ws.frame, len(search.Groups)*abi.GroupLanes)
		p.zone.End(ctx.Lane())
		if !ok {
			number := search.Groups[row/abi.GroupLanes].First + row%abi.GroupLanes
			p.fail(block.Index(), own.index.Entity(number), ws.frame.Fault)
			return
		}
		places := index.Places()
		for i := range search.Groups {
			group := &search.Groups[i]
			ws.places = append(ws.places, places[group.First:][:group.Len]...)
		}
	}
	s.out.scatter(ws.buffers, ws.places)
	p.mergeTotals(ws, block.Index(), len(ws.places))
}
