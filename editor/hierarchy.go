//go:build editor

package editor

import (
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

const indent = 14

// hierarchy lists the tree only when that changes, and draws only the rows in view.
type hierarchy struct {
	search   string
	open     map[soa.Entity]bool
	all      []soa.Entity
	children map[soa.Entity][]soa.Entity
	rows     []treeRow
	revision int
	stale    bool // the rows are
	reveal   bool // the selection should come into view
}

type treeRow struct {
	soa.Entity
	depth int
}

func (e *editor) updateHierarchy() {
	h, d := &e.hierarchy, e.doc
	if h.open == nil {
		h.open = map[soa.Entity]bool{}
	}
	if h.revision != d.Revision {
		h.all, h.children, h.revision, h.stale = d.Entities(), map[soa.Entity][]soa.Entity{}, d.Revision, true
		for _, entity := range h.all {
			parent, _ := d.Parent.Get(entity)
			if !d.Has(parent) {
				parent = soa.Entity{}
			}
			h.children[parent] = append(h.children[parent], entity)
		}
	}
	for above, _ := d.Parent.Get(e.selected); h.reveal && d.Has(above) && !h.open[above]; above, _ = d.Parent.Get(above) {
		h.open[above], h.stale = true, true
	}
	if !h.stale {
		return
	}
	if h.rows, h.stale = h.rows[:0], false; h.search == "" {
		h.list(soa.Entity{}, 0)
		return
	}
	for _, entity := range h.all {
		if matches(e.nameOf(entity), h.search) {
			h.rows = append(h.rows, treeRow{entity, 0})
		}
	}
}

func (h *hierarchy) list(parent soa.Entity, depth int) {
	for _, child := range h.children[parent] {
		if h.rows = append(h.rows, treeRow{child, depth}); h.open[child] {
			h.list(child, depth+1)
		}
	}
}

func (e *editor) showHierarchy() {
	h := &e.hierarchy
	h.stale = e.gui.input("search entities", "Search", &h.search, 0) || h.stale
	e.updateHierarchy()
	if e.gui.row(-1, "Scene", 0, !e.doc.Has(e.selected)) {
		e.selected = soa.Entity{}
	}
	e.adoptDropped(soa.Entity{})
	imgui.BeginChildStrV("rows", imgui.Vec2{}, 0, 0)
	defer imgui.EndChild()
	if h.reveal {
		height := imgui.TextLineHeightWithSpacing()
		at := height * float32(slices.IndexFunc(h.rows, func(r treeRow) bool { return r.Entity == e.selected }))
		if h.reveal = false; at >= 0 {
			imgui.SetScrollYFloat(vec.Clamp(imgui.ScrollY(), at+2*height-imgui.ContentRegionAvail().Y, at))
		}
	}
	visible(len(h.rows), func(i int) { e.showTreeRow(h.rows[i]) })
}

func (e *editor) showTreeRow(r treeRow) {
	h, left, name := &e.hierarchy, float32(indent*min(r.depth, 12)), e.nameOf(r.Entity)
	chosen, branches := e.gui.row(int(r.ID()), name, left+indent, r.Entity == e.selected), len(h.children[r.Entity]) > 0 && h.search == ""
	if branches {
		e.gui.caption(map[bool]string{true: "−", false: "+"}[h.open[r.Entity]], vec.Vec2{X: left + 5, Y: 2}, faint)
	}
	switch {
	case !chosen || e.carried != nil:
	case branches && imgui.MousePos().X < imgui.ItemRectMin().X+left+indent+4:
		h.open[r.Entity], h.stale = !h.open[r.Entity], true
	default:
		e.selected = r.Entity
	}
	e.offer(cargo{label: name, entity: r.Entity})
	e.adoptDropped(r.Entity)
}

func (e *editor) adoptDropped(parent soa.Entity) {
	if c := e.dropped(); c != nil && e.doc.Has(c.entity) && c.entity != parent {
		e.report(e.doc.Reparent(c.entity, parent))
		e.choose(c.entity)
	}
}
