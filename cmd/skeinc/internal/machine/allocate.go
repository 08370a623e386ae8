package machine

// Registers are allocated by priority, after Chow and Hennessy (1990). Those that matter most are admitted first, and
// one that would make more live at once than the target has is spilled. That brings in brief registers around each of
// its uses, so the choice is made again, until all fit. They are then coloured in the order in which they begin, which
// leaves the fewest gaps.

import (
	"cmp"
	"slices"
)

func (f *function) allocate() {
	f.findRanges()
	f.coalesce()
	for {
		f.findRanges()
		claims := f.claims()
		failed := f.admit(claims)
		if len(failed) == 0 {
			failed = f.colour(claims)
		}
		if len(failed) == 0 {
			return
		}
		f.spill(failed)
	}
}

func (f *function) positions() (n int) {
	for _, b := range f.blocks {
		n += 2 * len(b.instrs)
	}
	return n
}

// admit returns the claims for which the stronger ones leave no room.
func (f *function) admit(claims []claim) (failed []*Reg) {
	var pressures [Mask + 1][]int // by position
	for class := range pressures {
		pressures[class] = make([]int, f.positions())
	}
	for _, c := range claims {
		pressure, most := pressures[c.Class], f.target.Registers(c.Class)
		if slices.ContainsFunc(c.live, func(s span) bool { return slices.Contains(pressure[s.lo:s.hi], most) }) {
			failed = append(failed, c.Reg)
			continue
		}
		for _, s := range c.live {
			for position := s.lo; position < s.hi; position++ {
				pressure[position]++
			}
		}
	}
	return failed
}

// colour assigns registers by their first positions. Lives with holes can defeat that, and then the weakest give way.
func (f *function) colour(claims []claim) (failed []*Reg) {
	inOrder := slices.Clone(claims)
	slices.SortStableFunc(inOrder, func(a, b claim) int { return cmp.Compare(a.live[0].lo, b.live[0].lo) })
	if len(f.assign(inOrder)) == 0 {
		return nil
	}
	return f.assign(claims)
}

// coalesce gives both sides of a copy one register where their lives do not overlap, the most frequent first.
func (f *function) coalesce() {
	byFrequency := slices.Clone(f.blocks)
	slices.SortStableFunc(byFrequency, func(a, b *block) int { return cmp.Compare(b.frequency, a.frequency) })
	for _, b := range byFrequency {
		for _, instr := range b.instrs {
			if !instr.isCopy {
				continue
			}
			if to, from := instr.Out.root(), instr.In[0].root(); to != from && !to.live.overlaps(from.live) {
				to.live = to.live.union(from.live)
				from.merged = to
			}
		}
	}
	for _, b := range f.blocks {
		b.instrs = slices.DeleteFunc(b.instrs, func(instr *Instr) bool {
			instr.Out = instr.Out.root()
			instr.Memory = instr.Memory.root()
			for i, r := range instr.In {
				instr.In[i] = r.root()
			}
			return instr.isCopy && instr.Out == instr.In[0]
		})
	}
}

func (r *Reg) root() *Reg {
	for r != nil && r.merged != nil {
		r = r.merged
	}
	return r
}

// A claim is how much a virtual register needs a physical one.
type claim struct {
	*Reg
	hottest float64 // the frequency of its most frequent use
	density float64 // uses for each instruction that it is live across, both weighted by frequency
	partner *Reg    // the other side of a copy, whose register it would like
}

// claims returns those of the live registers, the strongest first.
func (f *function) claims() []claim {
	claims := make([]claim, len(f.regs))
	elapsed := []float64{0} // by position
	for _, b := range f.blocks {
		for _, instr := range b.instrs {
			now := elapsed[len(elapsed)-1]
			elapsed = append(elapsed, now+b.frequency, now+2*b.frequency)
			for _, r := range slices.Concat(instr.In, instr.Temps, []*Reg{instr.Out}) {
				if r != nil {
					claims[r.id].hottest = max(claims[r.id].hottest, b.frequency)
					claims[r.id].density += b.frequency
				}
			}
			if instr.isCopy {
				claims[instr.Out.id].partner = instr.In[0]
				claims[instr.In[0].id].partner = instr.Out
			}
		}
	}
	for i, r := range f.regs {
		length := 0.0
		for _, s := range r.live {
			length += elapsed[s.hi] - elapsed[s.lo]
		}
		claims[i].Reg = r
		claims[i].density /= length
	}
	claims = slices.DeleteFunc(claims, func(c claim) bool { return len(c.live) == 0 })
	slices.SortStableFunc(claims, func(a, b claim) int {
		switch {
		case a.brief && b.brief:
			return cmp.Compare(a.live[0].lo, b.live[0].lo)
		case a.brief:
			return -1
		case b.brief:
			return 1
		}
		return cmp.Or(cmp.Compare(b.hottest, a.hottest), cmp.Compare(b.density, a.density))
	})
	return claims
}

// assign gives out the physical registers, and returns the virtual ones that got none.
func (f *function) assign(claims []claim) (failed []*Reg) {
	positions := f.positions()
	var files [Mask + 1][]occupancy
	for class := range files {
		for range f.target.Registers(Class(class)) {
			files[class] = append(files[class], make(occupancy, positions))
		}
	}
	assigned := map[*Reg]bool{}
	for _, c := range claims {
		file := files[c.Class]
		if assigned[c.partner] && file[c.partner.number].isFree(c.live) {
			c.number = c.partner.number
		} else {
			c.number = slices.IndexFunc(file, func(o occupancy) bool { return o.isFree(c.live) })
		}
		if c.number < 0 {
			failed = append(failed, c.Reg)
			continue
		}
		file[c.number].take(c.live)
		assigned[c.Reg] = true
	}
	return failed
}

// An occupancy says at which positions a physical register is taken.
type occupancy []bool

func (o occupancy) isFree(live ranges) bool {
	return !slices.ContainsFunc(live, func(s span) bool { return slices.Contains(o[s.lo:s.hi], true) })
}

func (o occupancy) take(live ranges) {
	for _, s := range live {
		for position := s.lo; position < s.hi; position++ {
			o[position] = true
		}
	}
}
