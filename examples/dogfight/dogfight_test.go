package main

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/scene"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, workers int, options skein.Options) *skein.Stage {
	stage, err := dogfight.Start(skein.New(skein.Config{Workers: workers, Seed: 1}), options)
	must(t, err)
	t.Cleanup(func() { must(t, stage.Stop()) })
	return stage
}

func TestGoldenHashHoldsAndResumesFromASnapshot(t *testing.T) {
	whole, file := start(t, 1, skein.Options{}), new(bytes.Buffer)
	must(t, whole.Run(t.Context(), skein.Loop{Steps: 200}))
	must(t, whole.WriteSnapshot(file))
	saved, err := skein.OpenSnapshot("half", file)
	must(t, err)
	for _, stage := range []*skein.Stage{whole, start(t, 3, skein.Options{Resume: saved})} {
		must(t, stage.Run(t.Context(), skein.Loop{Steps: 160}))
		if got := fmt.Sprintf(
			"%016x %v",
			stage.Hash(),
			stage.Metrics(),
		); got != "1c0a68864649cd2e [{score 60} {enemies 4}]" {
			t.Errorf("it ends as %s", got)
		}
	}
}

func TestLevelSavesAsItStands(t *testing.T) {
	var saved strings.Builder
	must(t, scene.Module.Use(start(t, 1, skein.Options{}).Schedule()).Write(&saved))
	if file, _ := os.ReadFile("assets/level.json"); saved.String() != strings.ReplaceAll(string(file), "\r", "") {
		t.Errorf("it saves as:\n%s", &saved)
	}
}
