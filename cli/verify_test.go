package cli_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/vec"
)

func TestVerifyFindsStateInAGoVariable(t *testing.T) {
	setUp := func(stage *skein.Stage, _ *struct{}) error {
		access, count := stage.World().NewAccess(), 0
		score := soa.WriteSingleton(access, soa.NewSingleton(stage.World(), "score", 0))
		stage.Schedule().Run("tally", access, func(systems.Context) error {
			count++
			score.Set(count)
			return nil
		})
		return nil
	}
	p := cli.Program{Scenarios: []*skein.Scenario{skein.Define(skein.Recipe[struct{}]{Name: "tally", Setup: setUp})}}
	wantFailure(t, p, "verify tally", 3,
		`rolling back each step first differs in step 0, after the system "tally", in the component "score"; keep all`)
}

func TestVerifyPassesItsAssetsToTheOtherBuild(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the other build is a shell script")
	}
	dir := t.TempDir()
	other := filepath.Join(dir, "other")
	simtest.Must(t, os.WriteFile(other, []byte("#!/bin/sh\necho \"$@\" >&2\nexit 2\n"), 0o700))
	idle := drift("idle", func(systems.Context, vec.Vec3s) {})
	wantFailure(t, idle, "verify drift --against "+other+" --assets "+dir, 2, "--assets="+dir)
}
