package scene_test

import (
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/simtest/gltftest"
	"github.com/skein/skein/systems/animation"
)

func TestModelsAndClipsThatWouldShowNothingGetOneWarning(t *testing.T) {
	for components, want := range map[string][]string{
		`"visibility.model": "a.gltf", "animation.clip": {"clip": "hop"}`: {`add "animation": {} to "modules"`},
		`"prefab": "a.gltf", "animation.clip": {"clip": "hop"}`:           {"a prefab stays at rest"},
		`"visibility.model": "outer.model"`:                               {"outer.model holds a model that holds"},
		`"visibility.model": "inner.model"`:                               nil,
		`"visibility.model": null`:                                        nil,
	} {
		r := newRig(t, simtest.NewFolder(t,
			"a.gltf", gltftest.Puppet(),
			"inner.model", `{"version": 1, "parts": [{"model": "a.gltf"}]}`,
			"outer.model", `{"version": 1, "levels": [{"below": 9, "parts": [{"model": "inner.model"}]}]}`))
		entity := `{"components": {` + components + `}}`
		r.load(wrap(entity + "," + entity))
		r.Logged(want...)
	}
}

func TestClipWithNoSpeedPlaysAndAPauseIsSaved(t *testing.T) {
	r := newRig(t, simtest.NewFolder(t))
	a := animation.Module.Use(r.schedule)
	r.load(wrap(`{"id": 1, "components": {"animation.clip": {"clip": "hop"}}},
		{"id": 2, "components": {"animation.clip": {"clip": "hop", "paused": true}}}`))
	entities := r.load(r.saved())
	simtest.Must(t, r.schedule.Step(nil))
	times := []float64{simtest.Get(t, a.Playback, entities[0]).Time, simtest.Get(t, a.Playback, entities[1]).Time}
	simtest.Equal(t, "times", times, []float64{float64(float32(r.schedule.Dt())), 0})
}
