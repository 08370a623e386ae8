package soa

// Despawn removes e and its components, and reports whether it was alive. Inside a
// serial query, it takes effect when the query ends.
func (w *World) Despawn(e Entity) bool {
	if w.locked() {
		w.deferredBuffer("Despawn").Despawn(e)
		return w.Alive(e)
	}
	if !w.despawn(e) {
		return false
	}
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
	for _, set := range w.sparseSets {
		set.remove(e)
	}
	t := w.tables[s.table]
	if t.observed || w.observesDeaths.Load() {
		w.noteDespawn(e, t, int(s.row))
	}
	w.removeRow(t, int(s.row))
	w.freeEntity(e)
	return true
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
