package compiled

import (
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/skein/skein/jobs"
	"github.com/skein/skein/profiler"
	"github.com/skein/skein/rule"
	"github.com/skein/skein/rule/abi"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/nearby"
)

// Pass is a rule with its arguments, which runs for all the entities of a query. For a rule named bounce, the generated
// function newBounce makes one.
type Pass struct {
	// Search is what a rule with neighbours looks for. All but its Among may be changed between runs.
	Search nearby.Search

	program *abi.Program
	query   *soa.Query
	env     unsafe.Pointer
	step    rule.Step
	own     []binding // the arguments that belong to the entity, but for totals
	marks   []*marks  // among those
	totals  []boundTotal
	scratch jobs.Scratch[workspace]
	fault   fault

	zoneName string
	zone     *profiler.Zone // of the rule, in the system that is running it

	runChunk func(w *jobs.Worker, c soa.Chunk) // bound once, so that no step allocates
	staged   []*column                         // those that are not dense
	near     *search                           // nil for a rule without neighbours
}

// A binding is an argument that has been declared.
type binding struct {
	source
	columns []*column
}

// A workspace is what one job needs to call a kernel.
type workspace struct {
	frame     abi.Frame
	addresses []unsafe.Pointer // those that the kernel sees, by column
	inWorld   []unsafe.Pointer // by column
	buffers   []buffer         // by column; nil for one that needs none
	totals    []unsafe.Pointer // the values of each total
	places    []soa.Place      // of the rows in the buffers, for a rule with neighbours
}

// New returns the pass of a rule without neighbours, and declares its components in q. It panics if the rule has
// changed since it was compiled. It is for the code that skeinc writes.
func New(program *abi.Program, q *soa.Query, env unsafe.Pointer, args ...Argument) *Pass {
	p := newPass(program, q, env, args)
	for _, b := range p.own {
		for _, c := range b.columns {
			if !c.isDense() {
				p.staged = append(p.staged, c)
			}
		}
	}
	p.scratch.Init = func(ws *workspace) { p.initWorkspace(ws, p.staged, chunkRows) }
	p.runChunk = p.runInPlace
	return p
}

func newPass(program *abi.Program, q *soa.Query, env unsafe.Pointer, args []Argument) *Pass {
	if err := program.Check(); err != nil {
		panic(err)
	}
	p := &Pass{program: program, query: q, env: env, zoneName: "rule " + program.Name}
	if env == nil && program.HasEnv {
		panic(fmt.Sprintf("rule %s: its env is nil; pass a pointer to a variable", program.Name))
	}
	p.own = p.bind(q, args, 0, program.Own)
	for _, b := range p.own {
		if m, ok := b.source.(*marks); ok {
			p.marks = append(p.marks, m)
		}
	}
	return p
}

// bind declares the arguments from lo up to hi. It keeps the totals among them, and returns the rest.
func (p *Pass) bind(q *soa.Query, args []Argument, lo, hi int) (bindings []binding) {
	for i := lo; i < hi; i++ {
		if columns := p.columnsOf(i, args[i]); args[i].total != nil {
			p.totals = append(p.totals, boundTotal{total: args[i].total, columns: columns})
		} else {
			bindings = append(bindings, binding{source: args[i].declare(q), columns: columns})
		}
	}
	return bindings
}

func (p *Pass) columnsOf(argument int, arg Argument) (columns []*column) {
	for number, wanted := range p.program.Columns {
		if wanted.Argument != argument {
			continue
		}
		c, ok := newColumn(number, wanted, arg)
		if !ok {
			panic(fmt.Sprintf("rule %s is out of date, as %v has changed; run go generate", p.program.Name, arg.typ))
		}
		columns = append(columns, c)
	}
	return columns
}

func (p *Pass) initWorkspace(ws *workspace, buffered []*column, rows int) {
	columns := len(p.program.Columns)
	ws.addresses = make([]unsafe.Pointer, columns)
	ws.inWorld = make([]unsafe.Pointer, columns)
	ws.buffers = make([]buffer, columns)
	for _, c := range buffered {
		ws.buffers[c.number] = make(buffer, c.wordsFor(rows))
	}
	for _, t := range p.totals {
		t.addValues(ws)
	}
	ws.frame = abi.Frame{
		Env: p.env, Step: unsafe.Pointer(&p.step),
		Globals: unsafe.SliceData(p.program.Globals), Columns: unsafe.SliceData(ws.addresses),
	}
}

// copyBack copies the first n rows of a column from its buffer to where they belong.
func (ws *workspace) copyBack(c *column, n int) {
	c.mover().copyRows(ws.inWorld[c.number], c.stride, ws.addresses[c.number], c.Size, n)
}

// Add adds a system that builds the indexes of some passes, and then runs the passes in turn. So a later one sees what
// an earlier one wrote, at the positions of the build. Their queries must all be of one access.
func Add(s *systems.Schedule, name string, passes ...*Pass) *systems.System {
	if len(passes) == 0 {
		panic(fmt.Sprintf("compiled: the system %q has no pass; give it one", name))
	}
	var indexes []*nearby.Index
	for _, p := range passes {
		if p.query.Access() != passes[0].query.Access() {
			panic(fmt.Sprintf("compiled: the passes of %q differ in their access; "+
				"make their queries with one Access.Query", name))
		}
		for _, index := range p.near.indexes() {
			if !slices.Contains(indexes, index) {
				indexes = append(indexes, index)
			}
		}
	}
	return s.Run(name, passes[0].query.Access(), func(ctx systems.Context) error {
		for _, index := range indexes {
			if err := index.Build(ctx); err != nil {
				return err
			}
		}
		for _, p := range passes {
			if err := p.Run(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

// Run runs the rule for every entity, in parallel, and then sets its totals and calls the handlers of its marks. Call
// it in a system with the access of its query, after building any indexes. An error names an entity and a line.
func (p *Pass) Run(ctx systems.Context) error {
	p.step = rule.Step{Seed: ctx.Seed(), Number: ctx.Step(), Dt: ctx.Dt()}
	p.fault.err = nil
	for _, m := range p.marks {
		m.begin(p.query.ChunkCount())
	}
	for _, t := range p.totals {
		t.begin(p.parts())
	}
	if p.near != nil {
		p.near.run(ctx) // whoever built the index has counted its entities
	} else {
		ctx.Count(p.query.Count())
		p.zone = ctx.Zone(p.zoneName)
		p.zone.Begin(ctx.Lane())
		p.query.Each(ctx.Worker(), p.runChunk)
		p.zone.End(ctx.Lane())
	}
	if p.fault.err != nil {
		return p.fault.err
	}
	for _, t := range p.totals {
		t.end()
	}
	for _, m := range p.marks {
		if err := m.end(ctx); err != nil {
			return err
		}
	}
	return nil
}

// parts returns how many chunks or blocks a run has.
func (p *Pass) parts() int {
	if p.near != nil {
		return p.near.sets[0].index.Blocks()
	}
	return p.query.ChunkCount()
}

func (p *Pass) runInPlace(w *jobs.Worker, chunk soa.Chunk) {
	ws := p.scratch.Get(w)
	defer p.scratch.Put(w, ws)
	for _, b := range p.own {
		b.locate(chunk, b.columns, ws.addresses)
	}
	for _, c := range p.staged {
		ws.inWorld[c.number] = ws.addresses[c.number]
		ws.addresses[c.number] = ws.buffers[c.number].address()
		if c.Read {
			c.mover().copyRows(ws.addresses[c.number], c.Size, ws.inWorld[c.number], c.stride, chunk.Len())
		}
	}
	done, ok := p.program.Run(&ws.frame, chunk.Len())
	for _, c := range p.staged {
		if c.Write {
			ws.copyBack(c, done)
		}
	}
	if !ok {
		p.fail(chunk.Index(), chunk.Entities()[done], ws.frame.Fault)
	}
	p.mergeTotals(ws, chunk.Index(), done)
}

// A fault is that of the first chunk or block that had one, so it is the same on any workers.
type fault struct {
	sync.Mutex
	key int
	err error
}

func (p *Pass) fail(key int, e soa.Entity, cause string) {
	p.fault.Lock()
	defer p.fault.Unlock()
	if p.fault.err == nil || key < p.fault.key {
		p.fault.key = key
		p.fault.err = fmt.Errorf("rule %s, for %v: %s", p.program.Name, e, cause)
	}
}
