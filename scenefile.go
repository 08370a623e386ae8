package skein

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/skein/skein/scene"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// FromFile returns the scenario of a scene file or a model, which may list the given modules.
//
// By default it has the file's entities and their copies. Another count scales the copies, or
// if there are none adds whole instances of the file. With a window, saving the file reloads it.
func FromFile(file string, modules ...systems.AnyModule) (*Scenario, error) {
	root, _, err := scene.Locate(file, "")
	if err != nil {
		return nil, &InputError{Err: err}
	}
	s := Define(Recipe[struct{}]{
		Name:           filepath.Base(file),
		Description:    "a scene file",
		BytesPerEntity: 400,
		Setup:          func(stage *Stage, _ *struct{}) error { return stage.loadScene(file, modules) },
	})
	s.assetRoot = func() string { return root }
	s.entities = 0 // the count is known only once the file is loaded
	return s, nil
}

func (s *Stage) loadScene(file string, modules []systems.AnyModule) error {
	scenes := scene.Module.Use(s.schedule)
	scenes.Offer(modules...)
	_, path, err := scene.Locate(file, s.Assets().Root())
	if err != nil {
		return err
	}
	if fs.ValidPath(path) {
		return scenes.Follow(path, func(loaded *scene.Instance) error { return scaleScene(s, scenes, loaded) })
	}

	// The file lies outside the asset root, so the store can neither read it nor watch it.
	data, err := os.ReadFile(file)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", file, errors.Unwrap(err))
	}
	parsed, err := scene.Parse(file, data)
	if err != nil {
		return err
	}
	loaded, err := scenes.Load(parsed)
	if err != nil {
		return err
	}
	return scaleScene(s, scenes, loaded)
}

// scaleScene brings a loaded scene to the count that was asked for. It is no method, for the reason that
// [drawer] gives.
func scaleScene(s *Stage, scenes *scene.Manager, loaded *scene.Instance) error {
	s.countUsed.Store(true)
	singles := len(loaded.Entities) // those that stand only for themselves
	copies := 0                     // how many the others stand for
	var q soa.Query
	column := soa.Read(&q, scenes.Copies)
	for row := range q.Rows() {
		singles--
		copies += max(1, int(column.Get(row).Count))
	}
	if !s.countGiven {
		if err := s.checkResize(copies); err != nil {
			return err
		}
		s.entities = singles + copies
	}
	if copies > 0 {
		return scenes.Expand(float64(max(0, s.entities-singles)) / float64(copies))
	}
	for made := singles; singles > 0 && made < s.entities; made += singles {
		if _, err := scenes.Add(loaded.Scene); err != nil {
			return err
		}
	}
	return scenes.Expand(1)
}
