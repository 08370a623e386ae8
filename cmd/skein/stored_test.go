//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/simtest/stored"
	"github.com/skein/skein/internal/private"
	"github.com/skein/skein/internal/tool/scenario"
	"github.com/skein/skein/profiler/report"
)

func TestStoredCheckpointAndSweepGoOn(t *testing.T) {
	folder := simtest.NewFolder(t)
	simtest.Must(t, os.CopyFS(folder.Dir, os.DirFS("testdata/v2")))
	run := func(args string) []byte { return start(t, folder.Dir, strings.Fields(args)...).exits(t, 0) }
	series := folder.Text("series.csv")

	var r report.Report
	printed := run("run flock --resume checkpoint --until 6 --every 2 --trajectory paths.parquet --columns all " +
		"--series series.csv --average-from 1 --json")
	simtest.Must(t, json.Unmarshal(printed, &r))
	simtest.Equal(t, "dt and samples", []float64{r.Dt, float64(r.Averages["order"].Samples)}, []float64{0.05, 6})
	simtest.Equal(t, "whether the series goes on", strings.HasPrefix(folder.Text("series.csv"), series+"6,0.3,"), true)
	for _, from := range []string{"--resume checkpoint", "--load paths.parquet --load-frame 4"} {
		run("run flock --steps 0 --columns all --dump got.csv " + from)
		simtest.Equal(t, from, folder.Text("got.csv"), folder.Text("state.csv"))
	}

	run("sweep flock --entities 3 --steps 4 --vary noise=0,1 -o sweep")
	simtest.Equal(t, "the summary, times and all", folder.Text("sweep/summary.csv"), folder.Text("summary.csv"))
}

// Each table is the start of the scenario "cells", which has a field of every kind.
func TestStoredTablesLoadWhole(t *testing.T) {
	folder := simtest.Reopen(t, "testdata/v2")
	for _, name := range []string{"cells.csv", "cells.csv.gz", "cells.parquet", "cells.xyz"} {
		file := strings.NewReader(folder.Text(name))
		loaded := startCells(t, skein.Options{Set: []string{"blank=true"}, Load: file, LoadName: name})
		simtest.Equal(t, name, tableOf(t, loaded, "", "all"), tableOf(t, startCells(t, skein.Options{}), "", "all"))
	}
}

// The stored reports are from this command in each release, though the first had no --average-from.
func TestRunStillReportsEveryStoredKey(t *testing.T) {
	const args = "run flock --entities 50 --steps 30 --lockstep --workers 2 --json --average-from 1"
	got := typesByKey(t, start(t, t.TempDir(), strings.Fields(args)...).exits(t, 0))
	for _, name := range []string{"testdata/v1/report.json", "testdata/v2/report.json"} {
		text, err := os.ReadFile(name)
		simtest.Must(t, err)
		for key, want := range typesByKey(t, text) {
			// Whether these have any elements depends on the timings. Package report tests their keys.
			byTiming := strings.HasPrefix(key, ".advice[]") || strings.HasPrefix(key, ".worst_frames[]")
			if got[key] != want && !byTiming {
				t.Errorf("%s has a %s at %s, and the report now has %q", name, want, key, got[key])
			}
		}
	}
}

// typesByKey takes all the elements of an array as one.
func typesByKey(t *testing.T, text []byte) map[string]string {
	index := regexp.MustCompile(`\[\d+\]`)
	types := map[string]string{}
	for path, value := range stored.Leaves(t, text) {
		types[index.ReplaceAllString(path, "[]")] = fmt.Sprintf("%T", value)
	}
	return types
}

func TestFilesOfANewerReleaseAreRefused(t *testing.T) {
	folder := simtest.NewFolder(t)
	simtest.Must(t, os.CopyFS(folder.Dir, os.DirFS("testdata/v2")))
	folder.Put("snapshot", strings.Replace(folder.Text("checkpoint"), "SKEINAPP\x01", "SKEINAPP\x02", 1))
	folder.Put("replay", "SKEINRPL\x02"+strings.Repeat("\x00", 20))
	folder.Put("sweep/sweep.json", strings.Replace(folder.Text("sweep/sweep.json"), `"version":1`, `"version":2`, 1))
	flock, err := scenario.Flock().Start(skein.New(skein.Config{}), skein.Options{Entities: new(3)})
	simtest.Must(t, err)
	var checkpoint strings.Builder
	simtest.Must(t, private.Of(flock).WriteCheckpoint(&checkpoint, json.RawMessage(`{"version":2}`)))
	simtest.Must(t, flock.Stop())
	folder.Put("checkpoint", checkpoint.String())

	for _, args := range []string{
		"run flock --resume snapshot",
		"run flock --resume checkpoint",
		"run flock --replay replay",
		"sweep flock --entities 3 --steps 4 --vary noise=0,1 -o sweep",
	} {
		p := start(t, folder.Dir, strings.Fields(args)...)
		p.exits(t, 2)
		if !strings.Contains(p.stderr.String(), "version 2, and this program reads version 1; use a newer build") {
			t.Errorf("%s says: %s", args, &p.stderr)
		}
	}
}
