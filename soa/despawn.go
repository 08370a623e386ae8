package soa

// Despawn removes e and its components, and reports whether it was alive. Inside a
// serial query, it takes effect when the query ends.
func (w *World) Despawn(e Entity) bool {
	if w.locked() {
		w.deferredBuffer("Despawn").Despawn(e)
		return w.Alive(e)
	}
	s := w.slotOf(e)
	if s.table == noTable {
		return false
	}
	// This is despawn without the call, which would cost a tenth more.
	t := w.tables[s.table]
	if w.despawnIsNoticed(t) {
		w.announceDespawn(e, t, int(s.row))
	}
	w.removeRow(t, int(s.row))
	w.freeEntity(e)
	if w.isUnsettled() {
		w.settle()
	}
	return true
}

// despawn is Despawn in an unlocked world. The caller must settle it afterwards.
func (w *World) despawn(e Entity) bool {
	s := w.slotOf(e)
	if s.table == noTable {
		return false
	}
	t := w.tables[s.table]
	if w.despawnIsNoticed(t) {
		w.announceDespawn(e, t, int(s.row))
	}
	w.removeRow(t, int(s.row))
	w.freeEntity(e)
	return true
}

// despawnIsNoticed reports whether a despawn from a table may concern anything but that table.
func (w *World) despawnIsNoticed(t *table) bool {
	return len(w.sparseSets) > 0 || t.observed || w.observesDeaths.Load()
}

// announceDespawn takes e out of the sparse sets, and tells the observers and relations.
func (w *World) announceDespawn(e Entity, t *table, row int) {
	for _, set := range w.sparseSets {
		set.remove(e)
	}
	if t.observed || w.observesDeaths.Load() {
		w.noteDespawn(e, t, row)
	}
}

// isUnsettled reports whether settle may have anything to do.
func (w *World) isUnsettled() bool { return w.enforcesLinks || w.isBloated() }

// settle does what despawns have made due. It changes the state, so whether it is called must follow from the
// program's calls alone: it ends each Despawn, each despawn in bulk, and each Apply of commands.
func (w *World) settle() {
	if w.enforcesLinks {
		w.enforcePolicies()
	}
	if w.isBloated() {
		w.freeBlocks = w.compact(w.freeBlocks)
	}
}
