package script

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/scene"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/script/internal/lua"
)

const maxSourceSize = 1 << 20

// Sources is the kind of asset that a [Source] is.
var Sources = asset.NewKind(asset.KindConfig[Source]{Name: "script", Prepare: (*Source).compile})

// Source is the text of a script, of at most 1 MiB.
type Source struct {
	File string // for messages, and for the name of its system
	Text string

	code *lua.Program // nil until it has been compiled
}

func (s *Source) compile() error {
	if s.code != nil {
		return nil
	}
	if len(s.Text) > maxSourceSize {
		return errors.New("it is over the limit of 1 MiB")
	}
	decoded := transform.NewReader(strings.NewReader(s.Text), unicode.BOMOverride(transform.Nop))
	var err error
	s.code, err = lua.Compile(s.File, decoded)
	return err
}

func readSource(f *asset.File) (*Source, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), f.Data)
	if err != nil {
		return nil, err
	}
	source := &Source{File: f.Name, Text: string(bytes.ToValidUTF8(text, []byte("\ufffd")))}
	return source, source.compile()
}

// Memory is somewhere for a script to keep an entity's state, with no component written in Go.
type Memory struct {
	Values [8]float64
	Target soa.Entity
}

// Module installs scripts.
var Module = systems.NewModule("script", struct{}{}, install)

// Scripts is the scripts of one schedule.
type Scripts struct {
	// Script makes a scene add the script when it is loaded. That is still one system, however
	// many entities name it.
	Script soa.Component[asset.Ref[Source], []asset.Ref[Source]]
	Memory soa.Component[Memory, []Memory]

	schedule *systems.Schedule
	runners  []*runner
}

func install(s *systems.Schedule, _ struct{}) (*Scripts, error) {
	scenes := scene.Module.Use(s)
	all := &Scripts{
		Script:   soa.Whole[asset.Ref[Source]](s.World(), "script"),
		Memory:   soa.Whole[Memory](s.World(), "memory"),
		schedule: s,
	}
	Sources.AddFormat(s.Assets(), asset.Format[Source]{Extensions: []string{".lua"}, Read: readSource})
	scenes.Loaded.Listen("script.add", func(*scene.Instance) error {
		all.follow()
		return nil
	})
	s.Assets().OnRefresh(all.Reload)
	return all, nil
}

// follow runs the scripts that entities name, and stops those that they no longer do. One that
// cannot start fails in the first step.
func (s *Scripts) follow() {
	var q soa.Query
	var named []asset.Ref[Source]
	column := soa.Read(&q, s.Script)
	for row := range q.Rows() {
		if ref := column.Get(row); !slices.Contains(named, ref) && Sources.Get(s.schedule.Assets(), ref) != nil {
			named = append(named, ref)
		}
	}
	for _, r := range s.runners {
		r.idle = !r.added && !slices.Contains(named, r.ref)
	}
	for _, ref := range named {
		if r := s.runner(ref); r.current == nil {
			// The error waits for the first step, so that tools can still open the scene.
			r.faulty = r.adopt(Sources.Find(s.schedule.Assets(), ref))
		}
	}
}

// Add makes a fixed system of a script that is in the store, named "script" and then its
// file. Adding it again returns the same system.
func (s *Scripts) Add(ref asset.Ref[Source]) (*systems.System, error) {
	store := s.schedule.Assets()
	source := Sources.Find(store, ref)
	if source == nil {
		return nil, fmt.Errorf("the script %q is not loaded", store.Label(reflect.TypeOf(ref), ref.ID()))
	}
	r := s.runner(ref)
	if r.current == nil {
		r.idle = true // It stays so if the script cannot start.
		if err := r.adopt(source); err != nil {
			return nil, err
		}
	}
	r.added = true
	r.idle = false
	return r.system, nil
}

// runner returns that of a script that is in the store, making it if need be.
func (s *Scripts) runner(ref asset.Ref[Source]) *runner {
	if i := slices.IndexFunc(s.runners, func(r *runner) bool { return r.ref == ref }); i >= 0 {
		return s.runners[i]
	}
	file := filepath.Base(Sources.Find(s.schedule.Assets(), ref).File)
	name := "script " + file
	for n := 2; s.schedule.System(name) != nil; n++ {
		name = fmt.Sprintf("script %s (%d)", file, n)
	}
	s.runners = append(s.runners, newRunner(s.schedule, ref, name))
	return s.runners[len(s.runners)-1]
}

// Reload switches to the scripts that have changed in the store, between steps. A faulty one
// is logged, and the last good version goes on. Refreshing the store calls this.
func (s *Scripts) Reload() {
	for _, r := range s.runners {
		if source := Sources.Find(s.schedule.Assets(), r.ref); source != nil && source != r.newest {
			if err := r.adopt(source); err != nil {
				r.logKept(err)
			}
		}
	}
}
