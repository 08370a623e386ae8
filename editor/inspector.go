//go:build editor

package editor

import (
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

type inspector struct {
	renaming bool

	// What a widget edits. These are on the heap, where they stay put for C.
	float    [3]float64 // a value, and its bounds
	integer  [3]int64
	unsigned [3]uint64

	angles  [3]float32 // as last shown, since many give one rotation
	forTurn vec.Quat
}

// A subject is one component of an entity, or a singleton, or with no schema the settings of a module.
type subject struct {
	*editor
	entity soa.Entity
	schema soa.Schema
}

func (e *editor) showInspector() {
	if !e.doc.Has(e.selected) {
		e.showSceneSettings()
		return
	}
	imgui.PushIDInt(int32(e.selected.ID()))
	defer imgui.PopID()
	if e.inspector.renaming {
		e.inspector.renaming = false
		imgui.SetKeyboardFocusHere()
	}
	if name, _ := e.doc.Scenes.Name.Get(e.selected); e.gui.input("name", "Name", &name, imgui.InputTextFlagsAutoSelectAll) {
		e.doc.Rename(e.selected, name)
	}
	var absent []soa.Schema
	for _, s := range e.doc.Schedule.World().Schemas() {
		switch {
		case !e.doc.Offered(s) || s.Storage() == soa.InSingleton:
		case s.Has(e.selected):
			subject{e, e.selected, s}.show()
		default:
			absent = append(absent, s)
		}
	}
	if kept, ok := e.doc.Scenes.Unknown.Get(e.selected); ok {
		paragraph("Kept, but unknown to this program: "+kept, faint)
	}
	slices.SortFunc(absent, func(a, b soa.Schema) int { return strings.Compare(a.Name(), b.Name()) })
	imgui.Spacing()
	e.gui.chooser("Add a component", "Add a component")
	if i := e.gui.choices(func() []string { return names(absent, soa.Schema.Name) }); i >= 0 && i < len(absent) {
		e.doc.AddComponent(e.selected, absent[i])
	}
}

func names[T any](all []T, name func(T) string) (list []string) {
	for _, each := range all {
		list = append(list, name(each))
	}
	return list
}

func (e *editor) showSceneSettings() {
	listed := e.doc.Scenes.Listed()
	paragraph("Modules: "+strings.Join(names(listed, systems.AnyModule.Name), ", "), faint)
	others := slices.DeleteFunc(e.doc.Scenes.Offered(), func(m systems.AnyModule) bool { return slices.Contains(listed, m) })
	e.gui.chooser("Add a module", "Add a module")
	if i := e.gui.choices(func() []string { return names(others, systems.AnyModule.Name) }); i >= 0 && i < len(others) {
		e.report(e.doc.Use(others[i]))
	}
	for _, s := range e.doc.Schedule.World().Schemas() {
		if e.doc.Offered(s) && s.Storage() == soa.InSingleton {
			subject{editor: e, schema: s}.show()
		}
	}
	for _, module := range listed {
		e.showModule(module)
	}
}

// showModule shows the settings of a module, if it has any. Those of a game that is running cannot change.
func (e *editor) showModule(module systems.AnyModule) {
	fields, title := e.doc.Settings(module), module.Name()+" settings"
	if len(fields.Fields()) == 0 {
		return
	}
	imgui.PushIDStr(title)
	defer imgui.PopID()
	open := imgui.CollapsingHeaderBoolPtrV("##header", nil, 0)
	e.gui.caption(title, vec.Vec2{X: 28, Y: 3}, ink)
	e.gui.mark(title)
	if open {
		imgui.BeginDisabledV(e.doc.Playing())
		defer imgui.EndDisabled()
		subject{editor: e}.showParts(fields, module.Name())
	}
}

func (s subject) show() {
	imgui.PushIDStr(s.schema.Name())
	defer imgui.PopID()
	kept, root := true, s.schema.Root()
	closer := &kept
	if s.schema.Storage() == soa.InSingleton {
		closer = nil
	}
	open := imgui.CollapsingHeaderBoolPtrV("##header", closer, imgui.TreeNodeFlagsDefaultOpen)
	s.gui.caption(s.schema.Name(), vec.Vec2{X: 28, Y: 3}, ink)
	switch s.gui.mark(s.schema.Name() + " header"); {
	case !kept:
		s.report(s.doc.RemoveComponent(s.entity, s.schema))
	case !open:
	case root.Kind() == soa.Slice:
		s.showList(root, s.schema.Name())
	case s.widget(root) != nil:
		s.showValue(root, s.schema.Name())
	default:
		s.showParts(root, s.schema.Name())
	}
}

func (s subject) showParts(f soa.Field, path string) {
	for i, part := range f.Fields() {
		if part.Hidden() || part.Kind() == soa.Opaque {
			continue
		}
		key := part.Key()
		if f.Kind() == soa.Array {
			key = part.Name()
		}
		imgui.PushIDInt(int32(i))
		if label := strings.ReplaceAll(key, "_", " "); s.widget(part) != nil {
			imgui.AlignTextToFramePadding()
			imgui.TextUnformatted(label)
			imgui.SameLineV(max(112, imgui.ItemRectMax().X-imgui.WindowPos().X+6), 0)
			s.showValue(part, path+"."+key)
		} else if s.openBranch(part, label, path+"."+key) {
			s.showParts(part, path+"."+key)
			imgui.TreePop()
		}
		imgui.PopID()
	}
}

// openBranch shows the heading of a field with parts, and reports whether it is open. Small ones start out so.
func (s subject) openBranch(f soa.Field, label, path string) bool {
	defer s.gui.mark(path + " header")
	if len(f.Fields()) <= 3 {
		return imgui.TreeNodeExStrV(label, imgui.TreeNodeFlagsDefaultOpen)
	}
	return imgui.TreeNodeExStrV(label, 0)
}

func (s subject) showValue(f soa.Field, path string) {
	imgui.BeginDisabledV(f.ReadOnly())
	defer imgui.EndDisabled()
	imgui.SetNextItemWidth(-1)
	s.widget(f)(f, path)
}

// set makes a change, as part of the edit under way.
func (s subject) set(change func() error) {
	s.doc.TouchField(s.entity, s.schema)
	s.report(change())
}
