package machine

import "slices"

// spill moves some registers to the stack for their whole lives. Those that are never live at once share a slot.
func (f *function) spill(regs []*Reg) {
	var slots []ranges // those of this round, since positions change with each
	for _, r := range regs {
		if r.brief {
			panic("machine: an instruction needs more registers than the target has")
		}
		slot := slices.IndexFunc(slots, func(taken ranges) bool { return !taken.overlaps(r.live) })
		if slot < 0 {
			slot = len(slots)
			slots = append(slots, nil)
		}
		slots[slot] = slots[slot].union(r.live)
		r.spilled = true
		r.number = f.slots + slot
	}
	f.slots += len(slots)
	for _, b := range f.blocks {
		var rewritten []*Instr
		for _, instr := range b.instrs {
			rewritten = f.appendWithSpills(rewritten, instr)
		}
		b.instrs = rewritten
	}
}

// appendWithSpills appends an instruction, between the reloads of its inputs and the spill of its result.
func (f *function) appendWithSpills(instrs []*Instr, instr *Instr) []*Instr {
	if instr.isCopy && instr.Out.spilled != instr.In[0].spilled {
		if instr.Out.spilled {
			return append(instrs, f.newSpill(instr.Out, instr.In[0], instr))
		}
		return append(instrs, f.newReload(instr.Out, instr.In[0], instr))
	}
	standIns := map[*Reg]*Reg{}
	standIn := func(r *Reg) *Reg {
		if standIns[r] == nil {
			standIns[r] = f.newReg(r.Class)
			standIns[r].brief = true
		}
		return standIns[r]
	}
	for i, r := range instr.In {
		if !r.spilled || standIns[r] == nil && instr.readsFromMemory(i) {
			continue
		}
		if standIns[r] == nil {
			instrs = append(instrs, f.newReload(standIn(r), r, instr))
		}
		instr.In[i] = standIn(r)
	}
	instrs = append(instrs, instr)
	if out := instr.Out; out != nil && out.spilled {
		instr.Out = standIn(out)
		if instr.Text != "" { // an undefined value need not be kept
			instrs = append(instrs, f.newSpill(out, instr.Out, instr))
		}
	}
	return instrs
}

// readsFromMemory reports whether input number i can stay in its slot: it may, and no other hole has it too.
func (instr *Instr) readsFromMemory(i int) bool {
	return instr.In[i] == instr.Memory && !slices.Contains(instr.In[i+1:], instr.Memory)
}

func (f *function) newSpill(slot, from *Reg, beside *Instr) *Instr {
	return &Instr{Text: f.target.Spill(slot.Class, slot.number), In: []*Reg{from}, isSpill: true, pos: beside.pos}
}

func (f *function) newReload(to, slot *Reg, beside *Instr) *Instr {
	return &Instr{Text: f.target.Reload(slot.Class, slot.number), Out: to, isSpill: true, pos: beside.pos}
}
