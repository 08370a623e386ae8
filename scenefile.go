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
		return nil, badInput(err)
	}
	s := Define(Recipe[struct{}]{
		Name: filepath.Base(file), Description: "a scene file", BytesPerEntity: 400,
		Setup: func(stage *Stage, _ *struct{}) error { return stage.loadFile(file, modules) },
	})
	s.assets, s.entities = func() string { return root }, 0
	return s, nil
}

func (s *Stage) loadFile(file string, modules []systems.AnyModule) error {
	m := scene.Module.Use(s.schedule)
	m.Offer(modules...)
	_, path, err := scene.Locate(file, s.Assets().Root())
	if err != nil {
		return err
	}
	fill := func(in *scene.Instance) error { return s.multiply(m, in) }
	if fs.ValidPath(path) {
		return m.Follow(path, fill)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", file, errors.Unwrap(err))
	}
	parsed, err := scene.Parse(file, data)
	if err != nil {
		return err
	}
	in, err := m.Load(parsed)
	if err != nil {
		return err
	}
	return fill(in)
}

// multiply brings a loaded scene to the count that was asked for.
func (s *Stage) multiply(m *scene.Manager, in *scene.Instance) error {
	var q soa.Query
	column, single, copies := soa.Read(&q, m.Copies), len(in.Entities), 0
	for row := range q.Rows() {
		single, copies = single-1, copies+max(1, int(column.Get(row).Count))
	}
	if !s.counted {
		if err := s.checkResize(copies); err != nil {
			return err
		}
		s.entities = single + copies
	}
	if copies > 0 {
		return m.Expand(float64(max(0, s.entities-single)) / float64(copies))
	}
	for made := single; single > 0 && made < s.entities; made += single {
		if _, err := m.Add(in.Scene); err != nil {
			return err
		}
	}
	return m.Expand(1)
}
