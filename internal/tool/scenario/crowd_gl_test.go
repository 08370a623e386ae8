//go:build gl

package scenario_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/simtest/gltftest"
	"github.com/skein/skein/internal/tool/scenario"
)

// crowdScene has points in the middle of a cross-fade, and one near instance. It takes the names of two clips, and a
// scale that makes the model about 2 across.
const crowdScene = `{"format": "skein scene", "version": 1, "modules": {"animation": {}}, "entities": [
	{"components": {"position": [0, 0, 5], "camera": {"fov": 0.9, "near": 0.1, "far": 100}}},
	{"components": {
		"position": [-9, -5, -12], "velocity": [1, 0, 0.3], "bounds radius": 1.5, "visibility.model": "a.glb",
		"animation.clip": {
			"clip": %[1]q, "speed": 1, "stagger": true, "fade": {"clip": %[2]q, "speed": 1, "weight": 1, "rate": 1}
		},
		"copies": {"count": 150, "box": [18, 10, 10]}
	}},
	{"components": {
		"position": [0, -1, 1], "rotation": [0, 0.38, 0, 0.92], "scale": [%[3]v, %[3]v, %[3]v],
		"visibility.model": "a.glb", "animation.clip": {"clip": %[1]q, "speed": 1}
	}}
]}`

func TestBackEndsAgreeOnACrowdUnlessItHasMovedOn(t *testing.T) {
	const width, height, enough = 960, 540, 0.98
	for name, text := range map[string]string{
		"puppet": fmt.Sprintf(crowdScene, "bend", "hop", 1),
		"Fox":    fmt.Sprintf(crowdScene, "Run", "Walk", 0.02),
	} {
		t.Run(name, func(t *testing.T) {
			model := gltftest.Puppet()
			if name != "puppet" {
				model = gltftest.Sample(t, name)
			}
			folder := simtest.NewFolder(t, "a.glb", model, "crowd.json", text)
			s, err := skein.FromFile(filepath.Join(folder.Dir, "crowd.json"), scenario.Modules()...)
			simtest.Must(t, err)
			software, gpu := start(t, s, 2, 152), start(t, s, 2, 152)
			simtest.Must(t, software.Run(t.Context(), skein.Loop{Steps: 40}))
			simtest.Must(t, gpu.Run(t.Context(), skein.Loop{Steps: 40}))
			simtest.Must(t, gpu.OpenWindow(skein.Window{Width: 64, Height: 64}))
			got := shoot(t, gpu, width, height)
			same := simtest.Agreement(got, shoot(t, software, width, height), 8)

			simtest.Must(t, software.Run(t.Context(), skein.Loop{Steps: 6}))
			later := simtest.Agreement(got, shoot(t, software, width, height), 8)
			t.Logf("%.2f%% of the pixels agree, and %.2f%% a tenth of a second later", 100*same, 100*later)
			if same < enough || later >= enough {
				t.Fail()
			}
		})
	}
}
