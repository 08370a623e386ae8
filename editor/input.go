//go:build editor

package editor

import (
	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/skein/skein/internal/display/viewer"
	"github.com/skein/skein/internal/platform/window"
	"github.com/skein/skein/systems"
)

var guiKeys = func() map[systems.Key]imgui.Key {
	keys := map[systems.Key]imgui.Key{
		systems.KeySpace: imgui.KeySpace, systems.KeyEnter: imgui.KeyEnter, systems.KeyEscape: imgui.KeyEscape, systems.KeyTab: imgui.KeyTab,
		systems.KeyBackspace: imgui.KeyBackspace, systems.KeyDelete: imgui.KeyDelete, systems.KeyInsert: imgui.KeyInsert, systems.KeyHome: imgui.KeyHome, systems.KeyEnd: imgui.KeyEnd,
		systems.KeyLeft: imgui.KeyLeftArrow, systems.KeyRight: imgui.KeyRightArrow, systems.KeyUp: imgui.KeyUpArrow, systems.KeyDown: imgui.KeyDownArrow,
	}
	for first, run := range map[systems.Key][2]imgui.Key{systems.KeyA: {imgui.KeyA, imgui.KeyZ}, systems.Key0: {imgui.Key0, imgui.Key9}, systems.KeyF1: {imgui.KeyF1, imgui.KeyF12}} {
		for key := run[0]; key <= run[1]; key++ {
			keys[first+systems.Key(key-run[0])] = key
		}
	}
	return keys
}()

var modifiers = map[systems.Key]imgui.Key{systems.KeyLeftShift: imgui.ModShift, systems.KeyLeftControl: imgui.ModCtrl, systems.KeyLeftAlt: imgui.ModAlt, systems.KeyLeftSuper: imgui.ModSuper}

func (g *gui) feed(event window.Event) {
	switch event.Kind {
	case window.Press:
		g.meaning[event.Key] = g.meaningOf(event)
		g.press(systems.Key(event.Key), true)
	case window.Release:
		g.press(systems.Key(event.Key), false)
	case window.Move:
		g.io.AddMousePosEvent(event.X, event.Y)
	case window.Scroll:
		g.io.AddMouseWheelEvent(event.X, event.Y)
	case window.Type:
		g.io.AddInputCharacter(uint32(event.Char))
	case window.LoseFocus:
		for key, down := range g.down {
			if down {
				g.press(systems.Key(key), false)
			}
		}
	default:
	}
}

// meaningOf goes by the keyboard's layout, but for the keys of the tools and of flying, which keep their places.
func (g *gui) meaningOf(event window.Event) systems.Key {
	position := systems.Key(event.Key)
	isDigit := position >= systems.Key0 && position <= systems.Key9
	inChord := g.down[systems.KeyLeftControl] || g.down[systems.KeyRightControl] ||
		g.down[systems.KeyLeftSuper] || g.down[systems.KeyRightSuper]
	if isDigit || viewer.Flies(position) && !inChord {
		return position
	}
	return viewer.Shortcut(event)
}

func (g *gui) press(key systems.Key, down bool) {
	g.down[key] = down
	for left, modifier := range modifiers { // the right one comes next
		if key == left || key == left+1 {
			g.io.AddKeyEvent(modifier, g.down[left] || g.down[left+1])
		}
	}
	if known, ok := guiKeys[g.meaning[key]]; ok {
		g.io.AddKeyEvent(known, down)
	} else if key >= systems.MouseLeft {
		g.io.AddMouseButtonEvent(int32(key-systems.MouseLeft), down)
	}
}
