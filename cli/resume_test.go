package cli_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/simtest/cells"
	"github.com/skein/skein/profiler/report"
	"github.com/skein/skein/systems"
)

func lab(ready func(stage *skein.Stage, w *cells.World)) cli.Program {
	return cli.Program{Name: "lab", Scenarios: []*skein.Scenario{cells.Scenario(ready)}}
}

// reportOf runs cells with some flags, and expects an exit status.
func reportOf(t *testing.T, p cli.Program, flags string, wantStatus int) (r report.Report, stderr string) {
	t.Helper()
	status, stdout, stderr := run(t.Context(), p, "run cells --json "+flags)
	if status != wantStatus {
		t.Fatalf("%s exited %d with %q; want %d", flags, status, stderr, wantStatus)
	}
	simtest.Must(t, json.Unmarshal([]byte(stdout), &r))
	return r, stderr
}

func mustRun(t *testing.T, flags string) report.Report {
	t.Helper()
	r, stderr := reportOf(t, lab(nil), flags, 0)
	simtest.Equal(t, "messages of "+flags, stderr, "")
	return r
}

func write(t *testing.T, name, text string) {
	t.Helper()
	simtest.Must(t, os.WriteFile(name, []byte(text), 0o600))
}

func filesIn(t *testing.T, folder string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	simtest.Must(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestFailedRunKeepsItsOutputsAndReplacesNone(t *testing.T) {
	t.Chdir(t.TempDir())
	mustRun(t, "--steps 7 --series whole.csv --trajectory whole.xyz")
	write(t, "old.csv", "precious")
	r, stderr := reportOf(t, lab(nil), "--set fail-at=7 --series old.csv --trajectory new.xyz --record tape "+
		"--capture capture --dump dump.csv --snapshot snapshot --checkpoint checkpoint --checkpoint-every 5", 1)

	const failure = `system "grow" failed in step 7: the dish has cracked`
	simtest.Equal(t, "the report's failure and hash", []string{r.Failure, r.StateHash}, []string{failure, ""})
	simtest.Equal(t, "messages", stderr,
		"lab: old.csv is left as it was, and what the failed run had for it is in old.csv.partial\nlab: "+failure+"\n")
	simtest.Equal(t, "files", filesIn(t, "."),
		strings.Fields("capture checkpoint new.xyz old.csv old.csv.partial tape whole.csv whole.xyz"))
	simtest.Equal(t, "the old file", read(t, "old.csv"), "precious")
	simtest.Equal(t, "the series", read(t, "old.csv.partial"), read(t, "whole.csv"))
	simtest.Equal(t, "the trajectory", read(t, "new.xyz"), read(t, "whole.xyz"))
	wantFailure(t, lab(nil), "run cells --replay tape", 1, failure)
	wantFailure(t, lab(nil), "profile show capture", 0, "")

	// With the cause gone, the run goes on from step 5.
	mustRun(t, "--until 9 --series whole.csv")
	reportOf(t, lab(nil), "--resume checkpoint --set fail-at=0 --until 9 --series old.csv", 0)
	simtest.Equal(t, "the series, resumed", read(t, "old.csv"), read(t, "whole.csv"))
}

func TestReplayHasTheInputThatCausedAFailure(t *testing.T) {
	t.Chdir(t.TempDir())
	fragile := func(press bool) cli.Program {
		return lab(func(stage *skein.Stage, _ *cells.World) {
			if press {
				stage.Schedule().Device().Press(systems.KeySpace)
			}
			stage.Schedule().Run("fragile", stage.World().NewAccess(), func(ctx systems.Context) error {
				if ctx.Input().Down(systems.KeySpace) {
					return errors.New("not that key")
				}
				return nil
			})
		})
	}
	wantFailure(t, fragile(true), "run cells --record tape", 1, "not that key")
	wantFailure(t, fragile(false), "run cells --replay tape", 1, "not that key")
	wantFailure(t, lab(nil), "run cells --replay tape", 3, "in step 0, which now succeeds")
}

func TestFullDiskUnderOneOutputLosesNoOther(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no device that is always full")
	}
	t.Chdir(t.TempDir())
	want := mustRun(t, "--steps 50 --series whole.csv --dump whole-dump.csv")
	for _, flag := range []string{"--trajectory", "--record", "--snapshot", "--checkpoint", "--frames"} {
		got, stderr := reportOf(t, lab(nil), "--steps 50 --series s.csv --dump d.csv "+flag+" /dev/full", 1)
		simtest.Equal(t, flag+": hash", got.StateHash, want.StateHash)
		simtest.Equal(
			t,
			flag+": files",
			read(t, "s.csv")+read(t, "d.csv"),
			read(t, "whole.csv")+read(t, "whole-dump.csv"),
		)
		simtest.Equal(t, flag+": whether it says why", strings.Contains(stderr, "/dev/full: no space left"), true)
		simtest.Must(t, errors.Join(os.Remove("s.csv"), os.Remove("d.csv")))
	}

	// A checkpoint past the end of a stream could never make up that stream's rows.
	got, _ := reportOf(t, lab(nil), "--steps 50 --trajectory /dev/full --checkpoint c --checkpoint-every 10", 1)
	simtest.Equal(t, "steps, and whether there is a checkpoint", fmt.Sprint(got.Steps, filesIn(t, ".")),
		"0 [whole-dump.csv whole.csv]")
}

func TestResumedRunContinuesEveryOutput(t *testing.T) {
	const flags = " --series s.csv.gz --trajectory t.csv --columns all --every 4 --record tape --average-from 3 " +
		"--checkpoint c --checkpoint-every 5"
	whole := t.TempDir()
	t.Chdir(whole)
	want := mustRun(t, "--until 50"+flags)
	t.Chdir(t.TempDir())
	mustRun(t, "--until 10"+flags)
	for _, until := range []string{"25", "50", "50"} {
		got := mustRun(t, "--resume c --until "+until+flags)
		if until == "50" {
			simtest.Equal(t, "results", resultsOf(t, got), resultsOf(t, want))
		}
	}
	for _, name := range filesIn(t, whole) {
		simtest.Equal(t, name, read(t, name) == read(t, filepath.Join(whole, name)), true)
	}

	wantFailure(t, lab(nil), "run cells --resume c --until 49", 2, "at step 50 already")
	wantFailure(t, lab(nil), "run cells --resume c --trajectory t.csv", 2, `as it has the columns "step" "id" "x"`)
	wantFailure(t, lab(nil), "run cells --resume c --steps 1", 0, "was writing t.csv; give --trajectory again")
	write(t, "t.csv", "another run's")
	wantFailure(t, lab(nil), "run cells --resume c"+flags, 2, "t.csv cannot continue from c, as it does not hold")
	simtest.Equal(t, "files after a refusal", filesIn(t, "."), filesIn(t, whole))
}

func resultsOf(t *testing.T, r report.Report) string {
	t.Helper()
	averages, err := json.Marshal(r.Averages)
	simtest.Must(t, err)
	return fmt.Sprint(r.StateHash, r.Metrics, string(averages))
}

func TestSnapshotKeepsTheEarlierRowsOfASeries(t *testing.T) {
	t.Chdir(t.TempDir())
	mustRun(t, "--steps 9 --series whole.csv")
	mustRun(t, "--steps 4 --series s.csv --snapshot half")
	for range 2 { // the second time, the file is longer than the snapshot says
		mustRun(t, "--resume half --steps 5 --series s.csv")
		simtest.Equal(t, "series", read(t, "s.csv"), read(t, "whole.csv"))
	}
	mustRun(t, "--resume half --steps 5 --series new.csv")
	lines := strings.SplitAfter(read(t, "whole.csv"), "\n")
	simtest.Equal(t, "a new series", read(t, "new.csv"), lines[0]+strings.Join(lines[5:], ""))
}

func TestRunBranchesWithOtherSettingsOrAnotherSeed(t *testing.T) {
	t.Chdir(t.TempDir())
	start := mustRun(t, "--steps 5 --seed 3 --snapshot start")
	same := mustRun(t, "--resume start --steps 5")
	repeated := mustRun(t, "--resume start --steps 5 --seed 3 --set spread=5 --entities 20 --dt 0.1 --rate 60")
	simtest.Equal(t, "the hash with the start's own flags", repeated.StateHash, same.StateHash)

	reseeded := mustRun(t, "--resume start --steps 5 --seed 4")
	simtest.Equal(
		t,
		"seeds, and whether they differ",
		fmt.Sprint(same.Seed, reseeded.Seed, reseeded.StateHash != same.StateHash),
		"3 4 true",
	)
	branch := mustRun(t, "--resume start --steps 5 --set growth=0 --set drag=0.5 --snapshot branch")
	simtest.Equal(t, "metrics", branch.Metrics, map[string]float64{"mass": start.Metrics["mass"], "drag": 0.5})
	simtest.Equal(t, "metrics later on", mustRun(t, "--resume branch --steps 1").Metrics, branch.Metrics)

	for flags, want := range map[string]string{
		"--set growth=2 --set spread=1 --set fail-at=9": "the setting spread shapes the start",
		"--set food=1": "the setting food shapes the start",
		"--dt 0.2":     "dt cannot change after set-up",
		"--entities 3": "brings its own 20 entities",
	} {
		wantFailure(t, lab(nil), "run cells --resume start "+flags, 2, want)
	}
}

func TestDtSetsTheStepAndTheReportedTime(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "in.csv", "x,y,vx,vy\n0,0,1,0\n")
	for flags, want := range map[string]string{"": "0.3", "--dt 0.25 --rate 1e3": "0.75"} {
		mustRun(t, "--load in.csv --steps 1 --snapshot s "+flags)
		mustRun(t, "--resume s --steps 2 --series s.csv --dump d.csv")
		simtest.Equal(t, "whether the series has the time", strings.Contains(read(t, "s.csv"), "\n3,"+want+","), true)
		simtest.Equal(t, "the position", read(t, "d.csv"), "x,y,z,vx,vy,vz\n"+want+",0,0,1,0,0\n")
	}
	wantFailure(t, lab(nil), "run cells --dt 0", 2, "--dt is 0")
}

func TestAveragesAreThoseOfTheSeries(t *testing.T) {
	t.Chdir(t.TempDir())
	got := mustRun(t, "--steps 200 --average-from 73 --series s.csv").Averages["mass"]
	var sum float64
	for _, line := range strings.Fields(read(t, "s.csv"))[1+73:] {
		mass, err := strconv.ParseFloat(strings.Split(line, ",")[2], 64)
		simtest.Must(t, err)
		sum += mass
	}
	if got.Samples != 128 || math.Abs(*got.Mean-sum/128) > 1e-9 || *got.StandardError <= 0 {
		t.Errorf(
			"%d samples have the mean %v ± %v; want 128 and %v",
			got.Samples,
			*got.Mean,
			*got.StandardError,
			sum/128,
		)
	}
}

func TestMetricThatIsNotFiniteIsReported(t *testing.T) {
	p := lab(func(stage *skein.Stage, _ *cells.World) {
		stage.AddMetric("odds", func() float64 { return math.Inf(1) })
	})
	for args, wants := range map[string][]string{
		"":                        {"odds +Inf"},
		"--json --average-from 0": {`"odds":null`, `"non_finite_metrics":{"odds":"+Inf"}`, `"odds":{"mean":null`},
	} {
		_, stdout, _ := run(t.Context(), p, "run cells --steps 2 "+args)
		for _, want := range wants {
			simtest.Equal(t, "whether the report has "+want, strings.Contains(stdout, want), true)
		}
	}
}

func TestProgramWithoutParquetSaysHowToGetIt(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "in.parquet", "PAR1")
	for _, flags := range []string{"--dump d.parquet", "--series s.parquet", "--load in.parquet"} {
		wantFailure(t, lab(nil), "run cells "+flags, 2, `import _ "github.com/skein/skein/parquet"`)
	}
}

func TestNewRunReplacesOnlyAFinishedCheckpoint(t *testing.T) {
	t.Chdir(t.TempDir())
	mustRun(t, "--steps 9 --checkpoint c")
	reportOf(t, lab(nil), "--seed 7 --set fail-at=3 --checkpoint c", 1)
	resumed := mustRun(t, "--resume c --steps 2")
	simtest.Equal(t, "the hash after an early failure", resumed.StateHash, mustRun(t, "--seed 7 --steps 2").StateHash)

	reportOf(t, lab(nil), "--set fail-at=3 --checkpoint c --checkpoint-every 2", 1)
	wantFailure(t, lab(nil), "run cells --checkpoint c", 2, "stopped early, at step 2; go on with --resume c")
}

func TestMetricThatPanicsLosesNothingElse(t *testing.T) {
	t.Chdir(t.TempDir())
	p := lab(func(stage *skein.Stage, _ *cells.World) {
		stage.AddMetric("brittle", func() float64 { return []float64{1, 2}[stage.Schedule().Steps()] })
	})
	got, _ := reportOf(t, p, "--steps 5 --dump d.csv --series s.csv", 1)
	simtest.Equal(t, "hash", got.StateHash, mustRun(t, "--steps 5").StateHash)
	simtest.Equal(t, "files", filesIn(t, "."), []string{"d.csv", "s.csv"})
	simtest.Equal(t, "whether it says why", strings.HasPrefix(got.Failure, "a metric panicked at step 2"), true)
}
