// Package stored checks that runs which were saved by a release still open and play.
//
// A stored run is three files with one stem, which are never written again:
//
//	STEM.replay     a start, and the input and hashes of each step
//	STEM.snapshot   the state after the replay's last step
//	STEM.contents   a digest of each component in that snapshot
//
// Hashes hold only within one [skein.SimulationVersion]. The digests are taken field by field
// through the schema, so they show that a file opens whole in every later version too.
package stored

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/internal/dev/simtest"
)

// Check tests the stored run of a scenario, whose files' names begin with stem.
func Check(t *testing.T, scenario *skein.Scenario, stem string) {
	t.Helper()
	stage, comparableHashes := Resume(t, scenario, stem+".snapshot")
	checkContents(t, stage, stem+".contents")
	endHash := fmt.Sprintf(`"state_hash":"%016x"`, stage.Hash())
	simtest.Must(t, stage.Run(t.Context(), skein.Loop{Steps: 10}))

	// The command compares each step's hash with the recorded one.
	program := cli.Program{Scenarios: []*skein.Scenario{scenario}}
	args := []string{"run", scenario.Name(), "--replay", stem + ".replay", "--workers", "3", "--json"}
	var report, messages strings.Builder
	if status := program.Run(t.Context(), args, &report, &messages); status != 0 {
		t.Fatalf("the replay ends with status %d: %s", status, &messages)
	}
	if comparableHashes && !strings.Contains(report.String(), endHash) {
		t.Errorf("the replay does not end with the snapshot's %s", endHash)
	}
}

// Resume starts a scenario from a stored snapshot, and stops it when the test ends.
func Resume(t *testing.T, scenario *skein.Scenario, name string) (stage *skein.Stage, comparableHashes bool) {
	t.Helper()
	file, err := os.ReadFile(name)
	simtest.Must(t, err)
	saved, err := skein.OpenSnapshot(name, bytes.NewReader(file))
	simtest.Must(t, err)
	app := skein.New(skein.Config{Workers: 2, Rate: saved.Rate(), Log: slog.DiscardHandler})
	stage, err = scenario.Start(app, skein.Options{Resume: saved})
	simtest.Must(t, err)
	t.Cleanup(func() { simtest.Must(t, stage.Stop()) })
	return stage, saved.Comparable()
}

// checkContents wants every stored line. A later version may have more components.
func checkContents(t *testing.T, stage *skein.Stage, name string) {
	t.Helper()
	got := Contents(stage.World())
	want, err := os.ReadFile(name)
	if err != nil || len(want) == 0 {
		t.Fatalf("%s is missing or empty (%v); for a new run it should hold:\n%s", name, err, got)
	}
	for line := range strings.Lines(string(want)) {
		if !strings.Contains(got, line) {
			t.Errorf("%s has %q, and the snapshot opens as:\n%s", name, line, got)
		}
	}
}
