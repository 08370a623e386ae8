package machine

import (
	"cmp"
	"slices"
)

// A span is the positions from lo up to hi. Instruction number i reads at 2i and writes at 2i+1.
type span struct{ lo, hi int }

// ranges is where a register is live: spans that are in order and apart.
type ranges []span

func (r ranges) overlaps(other ranges) bool {
	for len(r) > 0 && len(other) > 0 {
		switch {
		case r[0].hi <= other[0].lo:
			r = r[1:]
		case other[0].hi <= r[0].lo:
			other = other[1:]
		default:
			return true
		}
	}
	return false
}

func (r ranges) union(other ranges) ranges {
	all := slices.Concat(r, other)
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.lo, b.lo) })
	joined := all[:0]
	for _, s := range all {
		if last := len(joined) - 1; last >= 0 && s.lo <= joined[last].hi {
			joined[last].hi = max(joined[last].hi, s.hi)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// findRanges sets where each register is live.
func (f *function) findRanges() {
	for _, r := range f.regs {
		r.live = nil
	}
	start := 0
	for i, liveOut := range f.liveOut() {
		b := f.blocks[i]
		end := start + 2*len(b.instrs)
		until := map[*Reg]int{} // the end of the span of each register that is live at the instruction at hand
		for r := range liveOut {
			until[r] = end
		}
		for j, instr := range slices.Backward(b.instrs) {
			instr.extendRanges(start+2*j, until)
		}
		for r, hi := range until {
			if hi > start {
				r.live = append(r.live, span{start, hi})
			}
		}
		start = end
	}
	for _, r := range f.regs {
		r.live = r.live.union(nil)
	}
}

func (instr *Instr) extendRanges(read int, until map[*Reg]int) {
	write := read + 1
	if out := instr.Out; out != nil {
		born := write
		if instr.Early {
			born = read
		}
		out.live = append(out.live, span{born, max(until[out], write+1)})
		delete(until, out)
	}
	for _, r := range instr.Temps {
		r.live = append(r.live, span{read, write + 1})
	}
	for _, r := range instr.In {
		if !r.spilled {
			until[r] = max(until[r], write)
		}
	}
}

// liveOut returns the registers that are live at the end of each block. It walks back from each use to the writes.
func (f *function) liveOut() []map[*Reg]bool {
	out := make([]map[*Reg]bool, len(f.blocks))
	written := make([]map[*Reg]bool, len(f.blocks))
	exposed := make([][]*Reg, len(f.blocks)) // read before they are written
	preds := make([][]int, len(f.blocks))
	for i, b := range f.blocks {
		out[i] = map[*Reg]bool{}
		written[i] = map[*Reg]bool{}
		for _, instr := range b.instrs {
			for _, r := range instr.In {
				if !written[i][r] && !r.spilled {
					exposed[i] = append(exposed[i], r)
				}
			}
			written[i][instr.Out] = true
		}
		for _, next := range b.succs {
			preds[next.index] = append(preds[next.index], i)
		}
	}
	var liveIn func(r *Reg, block int)
	liveIn = func(r *Reg, block int) {
		for _, pred := range preds[block] {
			if out[pred][r] {
				continue
			}
			out[pred][r] = true
			if !written[pred][r] {
				liveIn(r, pred)
			}
		}
	}
	for i, regs := range exposed {
		for _, r := range regs {
			liveIn(r, i)
		}
	}
	return out
}
