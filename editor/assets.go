//go:build editor

package editor

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/vec"
)

type assets struct {
	search string
	files  []asset.Entry // that match it; nil if the folder has changed
}

func (e *editor) showAssets() {
	a, store := &e.assets, e.doc.Schedule.Assets()
	if e.gui.input("search assets", "Search, and drag a model into the view or any file onto a field", &a.search, 0) || a.files == nil {
		a.files = append([]asset.Entry{}, slices.DeleteFunc(store.Files(), func(f asset.Entry) bool { return f.Kind == "" || !matches(f.Path+" "+f.Kind, a.search) })...)
	}
	imgui.BeginChildStrV("files", imgui.Vec2{}, 0, 0)
	defer imgui.EndChild()
	visible(len(a.files), func(i int) {
		f := a.files[i]
		e.gui.row(i, f.Path, 70, false)
		e.gui.caption(f.Kind, vec.Vec2{X: 4, Y: 2}, faint)
		e.offer(cargo{label: f.Path, path: f.Path})
		if imgui.IsItemHovered() && imgui.IsMouseDoubleClicked(0) && strings.EqualFold(filepath.Ext(f.Path), ".json") {
			e.unlessUnsaved(func() { e.report(e.open(e.options(filepath.Join(store.Root(), f.Path)))) })
		}
	})
}
