//go:build editor

package editor

import (
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/skein/skein/soa"
	"github.com/skein/skein/vec"
)

// Users' text never goes into a label or a format, where ImGui would act on ## and %.

const (
	ink    = 0xfff2ede9 // colours are ABGR
	faint  = 0xffb4a59a
	accent = 0xffeb9150
	amber  = 0xff4bb8f2
	red    = 0xff5d60f0
	green  = 0xff8ac95f
)

func point(v vec.Vec2) imgui.Vec2 { return imgui.Vec2{X: v.X, Y: v.Y} }
func place(v imgui.Vec2) vec.Vec2 { return vec.Vec2{X: v.X, Y: v.Y} }

func (g *gui) mark(name string) {
	if g.marks != nil {
		g.marks[name] = [2]vec.Vec2{place(imgui.ItemRectMin()), place(imgui.ItemRectMax())}
	}
}

// caption writes over the last widget, and is cut off at its edge.
func (g *gui) caption(text string, offset vec.Vec2, color uint32) {
	list := imgui.WindowDrawList()
	list.PushClipRectV(imgui.ItemRectMin(), imgui.ItemRectMax(), true)
	list.AddTextVec2(point(place(imgui.ItemRectMin()).Add(offset)), color, strings.ReplaceAll(text, "\n", " "))
	list.PopClipRect()
}

// row is one line of a list.
func (g *gui) row(id int, text string, indent float32, selected bool) (chosen bool) {
	imgui.PushIDInt(int32(id))
	defer imgui.PopID()
	chosen = imgui.SelectableBoolV("##row", selected, 0, imgui.Vec2{})
	g.caption(text, vec.Vec2{X: 4 + indent, Y: 2}, ink)
	g.mark(text)
	return chosen
}

func (g *gui) button(label string) bool {
	defer g.mark(label)
	return imgui.Button(label)
}

func (g *gui) input(name, hint string, text *string, flags imgui.InputTextFlags) bool {
	defer g.mark(name)
	imgui.SetNextItemWidth(-1)
	return imgui.InputTextWithHint("##"+name, hint, text, flags, nil)
}

// chooser is a button that opens the list that choices draws.
func (g *gui) chooser(name, current string) {
	if imgui.ButtonV("##choose", imgui.Vec2{X: -1}) {
		imgui.OpenPopupStr("choices")
	}
	g.caption(current, vec.Vec2{X: 5, Y: 3}, ink)
	g.mark(name)
}

// choices shows a list that can be searched, while it is open, and returns the row that was chosen, or -1.
func (g *gui) choices(list func() []string) (chosen int) {
	imgui.SetNextWindowSizeConstraints(imgui.Vec2{X: 260}, imgui.Vec2{X: 260, Y: 420})
	if chosen = -1; !imgui.BeginPopup("choices") {
		return chosen
	}
	defer imgui.EndPopup()
	fresh := imgui.IsWindowAppearing()
	if fresh {
		g.options, g.search = list(), ""
	}
	if fresh || imgui.IsKeyReleased(imgui.KeyEnter) { // an Enter that chose nothing has left the search
		imgui.SetKeyboardFocusHere()
	}
	if g.input("search choices", "Search", &g.search, 0) || fresh {
		g.found = g.found[:0]
		for i, text := range g.options {
			if matches(text, g.search) {
				g.found = append(g.found, i)
			}
		}
	}
	best := g.bestMatch()
	visible(len(g.found), func(i int) {
		if g.row(i, g.options[g.found[i]], 0, g.found[i] == best) {
			chosen = g.found[i]
		}
	})
	if best >= 0 && imgui.IsKeyPressedBool(imgui.KeyEnter) {
		chosen = best
		imgui.CloseCurrentPopup()
	}
	if imgui.IsKeyPressedBool(imgui.KeyEscape) {
		imgui.CloseCurrentPopup()
	}
	return chosen
}

// bestMatch returns the option that Enter chooses: the only match, or the one that has been typed in full, or -1.
func (g *gui) bestMatch() int {
	for _, i := range g.found {
		if len(g.found) == 1 || strings.EqualFold(g.options[i], g.search) {
			return i
		}
	}
	return -1
}

// visible calls draw for those of n rows that are in view, so that long lists cost nothing.
func visible(n int, draw func(i int)) {
	clipper := imgui.NewListClipper()
	defer clipper.Destroy()
	for clipper.BeginV(int32(n), imgui.TextLineHeightWithSpacing()); clipper.Step(); {
		for i := clipper.DisplayStart(); i < clipper.DisplayEnd(); i++ {
			draw(int(i))
		}
	}
}

func matches(text, search string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(search))
}

// cargo is an entity or a file that is being dragged.
type cargo struct {
	label  string
	entity soa.Entity
	path   string
}

// offer lets the last widget be dragged.
func (e *editor) offer(c cargo) {
	if e.carried == nil && imgui.IsItemActive() && imgui.IsMouseDragging(0) {
		e.carried = &c
	}
}

// dropped returns what has just been let go over the last widget, or nil.
func (e *editor) dropped() (c *cargo) {
	if e.carried == nil || !imgui.IsItemHoveredV(imgui.HoveredFlagsAllowWhenBlockedByActiveItem) {
		return nil
	}
	if imgui.WindowDrawList().AddRect(imgui.ItemRectMin(), imgui.ItemRectMax(), amber); imgui.IsMouseReleased(0) {
		c, e.carried = e.carried, nil
	}
	return c
}

func (e *editor) showCargo() {
	if !imgui.IsMouseDown(0) {
		e.carried = nil
	}
	if e.carried != nil && imgui.BeginTooltip() {
		imgui.TextUnformatted(e.carried.label)
		imgui.EndTooltip()
	}
}

func (e *editor) nameOf(entity soa.Entity) string {
	if name, _ := e.doc.Scenes.Name.Get(entity); name != "" {
		return name
	} else if !e.doc.Has(entity) {
		return "(none)"
	}
	return "(" + entity.String() + ")"
}
