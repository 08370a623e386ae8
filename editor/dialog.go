//go:build editor

package editor

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/AllenDang/cimgui-go/imgui"

	"github.com/skein/skein/editor/internal/edit"
	"github.com/skein/skein/internal/tool/pack"
)

// A question is a dialog's contents.
type question struct {
	text    string
	fields  []*field
	answers []answer // Enter gives the first, and Escape the last
}

type field struct{ name, value string }

// An answer closes its dialog, unless it fails.
type answer struct {
	name string
	do   func() error
}

var cancel = answer{"Cancel", func() error { return nil }}

type dialog struct {
	*question
	failure string
	fresh   bool

	packing sync.WaitGroup
	abandon context.CancelFunc
}

func (d *dialog) active() bool { return d.question != nil }

func (d *dialog) wait() {
	if d.abandon != nil {
		d.abandon()
	}
	d.packing.Wait()
}

func (e *editor) ask(q question) { e.dialog.question, e.dialog.failure, e.dialog.fresh = &q, "", true }

func (e *editor) showDialog() {
	d := &e.dialog
	if d.active() && !imgui.IsPopupOpenStrV("Skein", 0) {
		imgui.OpenPopupStr("Skein")
	}
	imgui.SetNextWindowSize(imgui.Vec2{X: 480})
	imgui.SetNextWindowPosV(imgui.MainViewport().Center(), imgui.CondAlways, imgui.Vec2{X: 0.5, Y: 0.5})
	if !imgui.BeginPopupModalV("Skein", nil, imgui.WindowFlagsNoResize|imgui.WindowFlagsNoMove) {
		return
	}
	defer imgui.EndPopup()
	if !d.active() {
		imgui.CloseCurrentPopup()
		return
	}
	paragraph(d.text, ink)
	for i, f := range d.fields {
		if imgui.TextUnformatted(f.name); d.fresh && i == 0 {
			imgui.SetKeyboardFocusHere()
		}
		e.gui.input(f.name, "", &f.value, imgui.InputTextFlagsAutoSelectAll)
	}
	paragraph(d.failure, red)
	for i, a := range d.answers {
		key := !d.fresh && (i == 0 && imgui.IsKeyPressedBoolV(imgui.KeyEnter, false) || i == len(d.answers)-1 && imgui.IsKeyPressedBoolV(imgui.KeyEscape, false))
		if e.gui.button(a.name) || key {
			e.later = append(e.later, func() { e.answer(a) })
		}
		imgui.SameLine()
	}
	d.fresh = false
}

func (e *editor) answer(a answer) {
	asked := e.dialog.question
	e.dialog.question = nil
	if err := a.do(); err != nil {
		e.dialog.question, e.dialog.failure, e.dialog.fresh = asked, err.Error(), true
	}
}

func paragraph(text string, color uint32) {
	imgui.PushStyleColorU32(imgui.ColText, color)
	imgui.PushTextWrapPos()
	imgui.TextUnformatted(text)
	imgui.PopTextWrapPos()
	imgui.PopStyleColor()
}

// unlessUnsaved does something that drops the document, once the user agrees.
func (e *editor) unlessUnsaved(proceed func()) {
	if !e.doc.Dirty() {
		e.later = append(e.later, proceed)
		return
	}
	e.ask(question{text: e.doc.Title() + " has changes that are not saved.", answers: []answer{
		{"Save", func() error {
			e.doc.Stop()
			e.save(proceed)
			return nil
		}},
		{"Discard", func() error {
			e.doc.DropAutosave()
			proceed()
			return nil
		}},
		cancel,
	}})
}

func (e *editor) save(then func()) {
	if e.doc.File == "" {
		e.askSave(then)
	} else if err := e.doc.Save(e.doc.File); err != nil {
		e.askSave(then)
		e.dialog.failure = "It was not saved, and the old file is as it was: " + err.Error()
	} else {
		then()
	}
}

func (e *editor) askSave(then func()) {
	name, warned := &field{"File", cmp.Or(e.doc.File, filepath.Join(e.doc.Schedule.Assets().Root(), "level.json"))}, e.doc.File
	e.ask(question{"Save the scene as", []*field{name}, []answer{{"Save", func() error {
		if _, absent := os.Stat(name.value); absent == nil && name.value != warned {
			warned = name.value
			return errors.New("that file exists; save again to replace it")
		}
		err := e.doc.Save(name.value)
		if err == nil {
			then()
		}
		return err
	}}, cancel}})
}

func (e *editor) open(config edit.Config) error {
	doc, err := edit.Open(config)
	if err != nil {
		return err
	}
	return e.adopt(doc)
}

func (e *editor) askOpen() {
	name := &field{"File", e.doc.File}
	e.ask(question{"Open a scene. A double click in the assets opens one too.", []*field{name}, []answer{{"Open", func() error {
		if _, err := os.Stat(name.value); err != nil {
			return errors.New("there is no such file")
		}
		return e.open(e.options(name.value))
	}}, cancel}})
}

func (e *editor) offerRecovery() {
	config := e.options(e.doc.File)
	config.Recover = true
	e.ask(question{text: "The editor ended with changes to " + e.doc.Title() + " that were not saved.", answers: []answer{
		{"Recover", func() error { return e.open(config) }},
		{"Discard", func() error {
			e.doc.DropAutosave()
			return nil
		}},
		{"Later", cancel.do},
	}})
}

func (e *editor) askPack() {
	program, output, system := &field{"Main package", "."}, &field{"Folder", "dist"}, &field{"System, if not this one", ""}
	if info, ok := debug.ReadBuildInfo(); ok {
		program.value = info.Path
	}
	e.ask(question{"Save the scene, and pack the game. The log will say how it went.", []*field{program, output, system}, []answer{{"Pack", func() error {
		e.save(func() {
			e.pack(pack.Config{Package: program.value, Output: output.value, OS: system.value, Assets: e.doc.Schedule.Assets().Root(), Tags: []string{"gl", "audio"}, Log: e.log})
		})
		return nil
	}}, cancel}})
}

func (e *editor) pack(config pack.Config) {
	e.dialog.wait()
	ctx, abandon := context.WithCancel(context.Background())
	e.dialog.abandon, e.gui.reveal = abandon, "Log"
	e.log.Info("packing " + config.Package)
	e.dialog.packing.Go(func() {
		if written, err := pack.Pack(ctx, config); err != nil {
			e.log.Error("packing failed: " + err.Error())
		} else {
			e.log.Info("packed " + strings.Join(written, " and "))
		}
	})
}
