package scenario_test

import (
	"bytes"
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/simtest/stored"
	"github.com/skein/skein/internal/tool/scenario"
)

// Each file is 24 entities after 20 steps. They must never be written again.
func TestVersion1SnapshotsOfEveryScenarioResume(t *testing.T) {
	for _, s := range scenario.All() {
		file, err := os.ReadFile("testdata/v1/" + s.Name() + ".snapshot")
		simtest.Must(t, err)
		saved, err := skein.OpenSnapshot(s.Name(), bytes.NewReader(file))
		simtest.Must(t, err)
		resumed, err := s.Start(skein.New(skein.Config{}), skein.Options{Resume: saved})
		simtest.Must(t, err)
		simtest.Must(t, resumed.Run(t.Context(), skein.Loop{Steps: 5}))
		if saved.Comparable() {
			unbroken := start(t, s, 1, 24)
			simtest.Must(t, unbroken.Run(t.Context(), skein.Loop{Steps: 25}))
			simtest.Equal(t, "hash of "+s.Name(), resumed.Hash(), unbroken.Hash())
		}
		simtest.Must(t, resumed.Stop())
	}
}

func TestVersion1RunsOfGameplayOpenAndPlay(t *testing.T) {
	for _, name := range []string{"physics", "steering", "scripts", "prefabs"} {
		t.Run(name, func(t *testing.T) {
			stem := "testdata/v1/gameplay/" + name
			s, err := skein.FromFile(stem+".json", scenario.Modules()...)
			simtest.Must(t, err)
			stored.Check(t, s, stem)
		})
	}
}

// The scene has flows, an animated model in the middle of a fade, and a tinted prefab. The replay starts from its own
// snapshot, so the scene itself is checked by making the same run from it.
func TestVersion2RunOfACrowdOpensAndPlays(t *testing.T) {
	const stem = "testdata/v2/crowd"
	s, err := skein.FromFile(stem+".json", scenario.Modules()...)
	simtest.Must(t, err)
	stored.Check(t, s, stem)

	var log strings.Builder
	config := skein.Config{Seed: 1, Dt: 0.1, Log: slog.NewTextHandler(&log, nil)}
	fresh, err := s.Start(skein.New(config), skein.Options{})
	simtest.Must(t, err)
	simtest.Must(t, fresh.Run(t.Context(), skein.Loop{Steps: 8}))
	simtest.Equal(t, "the warnings, which would name an unknown component", log.String(), "")
	if resumed, comparableHashes := stored.Resume(t, s, stem+".snapshot"); comparableHashes {
		simtest.Equal(t, "the hash of a run from the scene", fresh.Hash(), resumed.Hash())
	}
	simtest.Must(t, fresh.Stop())
}
