//go:build editor

package editor

import (
	"strconv"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/skein/skein/soa"
)

// listPage is how many elements of a list show at once.
const listPage = 50

// showList shows a page of a list's elements, each with buttons to move it up and to remove it.
func (s subject) showList(list soa.Field, path string) {
	first := s.choosePage(list.Len(s.entity), path)
	for i := first; i < min(first+listPage, list.Len(s.entity)); i++ {
		imgui.PushIDInt(int32(i))
		s.showElement(list, i, path+"."+strconv.Itoa(i))
		imgui.PopID()
	}
	if s.listButton("Add an element", path+" add") {
		s.set(func() error { return list.SetLen(s.entity, list.Len(s.entity)+1) })
	}
}

// choosePage returns the first element to show, and lets the user choose it if the list is long.
func (s subject) choosePage(length int, path string) int {
	if length <= listPage {
		return 0
	}
	state, key := imgui.StateStorage(), imgui.IDStr("first")
	first := state.IntV(key, 0)
	imgui.SetNextItemWidth(-1)
	imgui.SliderIntV("##first", &first, 0, int32(length-listPage), "from %d of "+strconv.Itoa(length), 0)
	s.gui.mark(path + " page")
	first = max(0, min(first, int32(length-listPage)))
	state.SetInt(key, first)
	return int(first)
}

func (s subject) showElement(list soa.Field, i int, path string) {
	removed := s.listButton("x", path+" remove")
	imgui.SameLineV(0, 3)
	imgui.BeginDisabledV(i == 0)
	raised := s.listButton("^", path+" up")
	imgui.EndDisabled()
	imgui.SameLine()

	if element := list.Element(i); s.widget(element) != nil {
		imgui.TextUnformatted(element.Name())
		imgui.SameLineV(112, 0)
		s.showValue(element, path)
	} else if imgui.TreeNodeExStrV(element.Name(), imgui.TreeNodeFlagsDefaultOpen) {
		s.showParts(element, path)
		imgui.TreePop()
	}

	switch last := list.Len(s.entity) - 1; {
	case removed:
		s.doc.TouchField(s.entity, s.schema)
		list.MoveElement(s.entity, i, last)
		s.report(list.SetLen(s.entity, last))
	case raised:
		s.doc.TouchField(s.entity, s.schema)
		list.MoveElement(s.entity, i, i-1)
	}
}

func (s subject) listButton(label, name string) bool {
	defer s.gui.mark(name)
	return imgui.Button(label)
}
