package cli_test

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/simtest/cells"
	"github.com/skein/skein/profiler/report"
	"github.com/skein/skein/systems"
)

// countingLab counts the runs that it sets up.
func countingLab(runs *atomic.Int64) cli.Program {
	return lab(func(*skein.Stage, *cells.World) { runs.Add(1) })
}

func summaryIn(t *testing.T, folder string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(read(t, folder+"/summary.csv"))).ReadAll()
	simtest.Must(t, err)
	return rows
}

func hashesIn(t *testing.T, folder string) (hashes []string) {
	t.Helper()
	for line := range strings.Lines(read(t, folder+"/runs.jsonl")) {
		var r report.Report
		simtest.Must(t, json.Unmarshal([]byte(line), &r))
		hashes = append(hashes, r.StateHash)
	}
	return hashes
}

func TestSweepSumsUpTheSameRunsAsAShellLoop(t *testing.T) {
	t.Chdir(t.TempDir())
	const flags = " --steps 20 --average-from 10 --dump sub/d.csv"
	wantFailure(
		t,
		lab(nil),
		"sweep cells --vary growth=-0.1:0.1:0.2 --vary entities=3,1e1 --seeds 3 -o out --report r.html"+flags,
		0,
		"",
	)
	rows := summaryIn(t, "out")
	simtest.Equal(t, "header", strings.Join(rows[0], ","),
		"growth,entities,runs,failed,drag_mean,drag_stderr,mass_mean,mass_stderr,step_ms_mean,step_ms_stderr")

	simtest.Must(t, os.Mkdir("sub", 0o777))
	var hashes []string
	for i, values := range [][2]string{{"-0.1", "3"}, {"-0.1", "10"}, {"0.1", "3"}, {"0.1", "10"}} {
		var sum, squares float64
		for seed := 1; seed <= 3; seed++ {
			r := mustRun(t, fmt.Sprintf("--set growth=%s --entities %s --seed %d", values[0], values[1], seed)+flags)
			hashes = append(hashes, r.StateHash)
			mass := *r.Averages["mass"].Mean
			sum += mass
			squares += mass * mass
			dump := fmt.Sprintf("out/runs/entities=%s,growth=%s,seed=%d/d.csv", values[1], values[0], seed)
			simtest.Equal(t, dump, read(t, dump), read(t, "sub/d.csv"))
		}
		row := rows[1+i]
		simtest.Equal(t, "values and counts", row[:4], []string{values[0], values[1], "3", "0"})
		for column, want := range map[int]float64{6: sum / 3, 7: math.Sqrt((squares - sum*sum/3) / 2 / 3)} {
			if got, _ := strconv.ParseFloat(row[column], 64); math.Abs(got-want) > 1e-9 {
				t.Errorf("%s of %v is %v; want %v", rows[0][column], values, got, want)
			}
		}
	}
	simtest.Equal(t, "hashes", hashesIn(t, "out"), hashes)
	simtest.Equal(t, "charts", strings.Count(read(t, "r.html"), "<svg "), 2*3)
}

func TestSweepRunsEachRunOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	var runs atomic.Int64
	p := countingLab(&runs)
	const sweep = "sweep cells --steps 3 --vary growth=1,2,3 -o out --seeds "

	wantFailure(t, p, sweep+"2 --shard 1/3", 0, "this shard is done, and 4 of 6 runs are still to do")
	simtest.Equal(t, "files of a part", filesIn(t, "out"), []string{"runs", "sweep.json"})
	var shards sync.WaitGroup
	for _, shard := range []string{"2/3", "3/3"} {
		shards.Go(func() { wantFailure(t, p, sweep+"2 --shard "+shard, 0, "") })
	}
	shards.Wait()
	simtest.Equal(t, "runs and lines", []int{int(runs.Load()), len(hashesIn(t, "out"))}, []int{6, 6})

	wantFailure(t, p, sweep+"3", 0, "")
	simtest.Equal(t, "runs and lines with a seed more", []int{int(runs.Load()), len(hashesIn(t, "out"))}, []int{9, 9})
	wantFailure(t, p, sweep+"3 --steps 4", 2, `out has runs for which --steps was "3", and now it is "4"`)
}

func TestFailedRunOfASweepStopsNoOther(t *testing.T) {
	t.Chdir(t.TempDir())
	broken := lab(func(stage *skein.Stage, _ *cells.World) {
		if stage.Schedule().Seed() == 2 {
			panic("a bad seed")
		}
	})
	const sweep = "sweep cells --steps 5 --vary fail-at=0,3 --seeds 2 -o out"
	wantFailure(t, broken, sweep, 1, "3 of 4 runs failed")
	counts := func() (counts [][]string) {
		for _, row := range summaryIn(t, "out")[1:] {
			counts = append(counts, row[1:3])
		}
		return counts
	}
	simtest.Equal(t, "runs and failures", counts(), [][]string{{"1", "1"}, {"0", "2"}})
	for _, cause := range []string{`"failure":"panic: a bad seed","varied":{"fail-at":0}`, "the dish has cracked"} {
		simtest.Equal(t, "whether a line has "+cause, strings.Contains(read(t, "out/runs.jsonl"), cause), true)
	}
	wantFailure(t, lab(nil), sweep, 1, "2 of 4 runs failed")
	simtest.Equal(t, "those, once the program is mended", counts(), [][]string{{"2", "0"}, {"0", "2"}})
}

func TestInterruptedSweepGoesOnFromItsCheckpoints(t *testing.T) {
	t.Chdir(t.TempDir())
	mustRun(t, "--steps 4 --snapshot warm")
	const sweep = "sweep cells --resume warm --steps 10 --vary drag=0.5 --seeds 2 --cores 1 " +
		"--checkpoint c --series s.csv -o "
	wantFailure(t, lab(nil), sweep+"whole", 0, "")

	ctx, interrupt := context.WithCancel(t.Context())
	steps := 0
	p := lab(func(stage *skein.Stage, _ *cells.World) {
		stage.Schedule().Run("count", stage.World().NewAccess(), func(systems.Context) error {
			steps++
			if steps == 13 {
				interrupt()
			}
			return nil
		})
	})
	status, _, stderr := run(ctx, p, sweep+"out")
	simtest.Equal(
		t,
		"status and advice",
		fmt.Sprint(status, strings.Contains(stderr, "1 of 2 runs are still to do")),
		"130 true",
	)
	wantFailure(t, p, sweep+"out", 0, "")
	simtest.Equal(t, "steps in all", steps, 20)
	simtest.Equal(t, "hashes", hashesIn(t, "out"), hashesIn(t, "whole"))
	const series = "/runs/drag=0.5,seed=2/s.csv"
	simtest.Equal(t, "series", read(t, "out"+series), read(t, "whole"+series))
}

func TestBadSweepIsRefusedBeforeAnyRun(t *testing.T) {
	t.Chdir(t.TempDir())
	for flags, want := range map[string]string{
		"--vary speed=1":                      `unknown setting "speed"; choose from growth,`,
		"--vary growth":                       "write KEY=V1,V2",
		"--vary growth=1,,2":                  "a value is empty",
		"--vary growth=1:2":                   "write FROM:TO:STEP",
		"--vary growth=1:2:0":                 "never gets to its end",
		"--vary growth=2:1:1":                 "never gets to its end",
		"--vary growth=0:1:1e-9":              "over 1000000 values",
		"--vary growth=1:2000:1 --seeds 1000": "over 1000000 runs",
		"--vary entities=1000,1e3":            "the value 1000 twice",
		"--vary growth=1 --vary Growth=2":     "varied twice",
		"--vary workers=0,1":                  "--workers is 0",
		"--shard 0/2":                         "is no shard",
		"--shard 1/2x":                        "is no shard",
		"--dump a/x --series b/x":             "two files named x",
		"--load missing.csv":                  "cannot read missing.csv",
		"--live 0":                            "--live shows one run",
		"stray":                               "unexpected argument stray",
	} {
		wantFailure(t, lab(nil), "sweep cells -o out "+flags, 2, want)
	}
	simtest.Equal(t, "files", filesIn(t, "."), nil)
}

func TestBranchesOfASweepAreAveragedAlike(t *testing.T) {
	t.Chdir(t.TempDir())
	mustRun(t, "--steps 10 --average-from 0 --snapshot warm")
	wantFailure(t, lab(nil), "sweep cells --resume warm --steps 4 --average-from 0 --vary growth=1,2 -o out", 0, "")
	simtest.Equal(t, "averages of five samples", strings.Count(read(t, "out/runs.jsonl"), `"samples":5}`), 2*2)
}
