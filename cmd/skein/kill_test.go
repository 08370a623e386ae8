//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/profiler/report"
)

// A process is skein, running in a folder.
type process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
	ended          chan struct{}
}

func start(t *testing.T, folder string, args ...string) *process {
	t.Helper()
	if testing.Short() {
		t.Skip("an emulated test cannot start itself")
	}
	p := &process{Cmd: exec.CommandContext(t.Context(), "skein", args...), ended: make(chan struct{})}
	p.Dir = folder
	p.Stdout = &p.stdout
	p.Stderr = &p.stderr
	simtest.Must(t, p.Start())
	go func() {
		_ = p.Wait() // its status is looked at later
		close(p.ended)
	}()
	return p
}

// await returns once something holds, which must be before the process ends.
func (p *process) await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for !holds() {
		select {
		case <-p.ended:
			t.Fatalf("skein ended before %s: %s", what, &p.stderr)
		case <-time.After(200 * time.Microsecond):
		}
	}
}

// exits returns what the process prints, once it has ended with a status.
func (p *process) exits(t *testing.T, status int) []byte {
	t.Helper()
	<-p.ended
	if p.ProcessState.ExitCode() != status {
		t.Fatalf("%v ended with %v, and not %d: %s", p.Args, p.ProcessState, status, &p.stderr)
	}
	return p.stdout.Bytes()
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// contents returns every file under a folder, and the results in a report.
func contents(t *testing.T, folder string, printed []byte) map[string]string {
	t.Helper()
	var r report.Report
	simtest.Must(t, json.Unmarshal(printed, &r))
	averages, err := json.Marshal(r.Averages)
	simtest.Must(t, err)
	files := map[string]string{"the report": fmt.Sprint(r.StateHash, r.Metrics, string(averages))}
	simtest.Must(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(folder, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func TestKilledRunResumesToTheSameFiles(t *testing.T) {
	const frames = 20
	kills := simtest.Effort(20, 4)
	r := rand.New(rand.NewPCG(20, 1))
	for _, streams := range []string{
		"--trajectory t.parquet --series s.csv",
		"--trajectory t.csv.gz --series s.parquet --columns all",
		"--trajectory t.xyz --series s.csv.gz",
		"--trajectory t.csv --series s.csv",
	} {
		args := strings.Fields("run flock --entities 300 --set noise=1 --until 60 --every 3 --average-from 10 --json " +
			"--checkpoint c --checkpoint-every 7 --record tape --dump d.parquet --snapshot end " +
			"--movie film --resolution 32x18 " + streams)
		folder := t.TempDir()
		want := contents(t, folder, start(t, folder, args...).exits(t, 0))

		for range kills / 4 {
			// Frames of the movie show how far the run has got. It is paced, so that it cannot end first.
			folder := t.TempDir()
			frame := filepath.Join(folder, fmt.Sprintf("film/frame-%06d.png", 1+r.IntN(frames-5)))
			p := start(t, folder, append(slices.Clone(args), "--realtime", "--lockstep", "--fps=120")...)
			p.await(t, frame, func() bool { return exists(frame) })
			time.Sleep(time.Duration(r.IntN(20_000)) * time.Microsecond)
			_ = p.Process.Kill() // on a busy machine it may have ended after all, which must do no harm either
			<-p.ended

			resumed := start(t, folder, append(slices.Clone(args), "--resume", "c")...)
			got := contents(t, folder, resumed.exits(t, 0))
			simtest.Equal(t, "messages", resumed.stderr.String(), "")
			simtest.Equal(t, "files", len(got), len(want))
			for name := range want {
				simtest.Equal(t, "whether "+name+" is the same with "+streams, got[name] == want[name], true)
			}
		}
	}
}

func TestHangUpWritesEverything(t *testing.T) {
	if signal.Ignored(syscall.SIGHUP) {
		t.Skip("under nohup, the run would rightly go on")
	}
	folder := t.TempDir()
	args := strings.Fields("run flock --entities 50 --steps 1e9 --json --series s.csv --dump d.csv")
	p := start(t, folder, args...)
	p.await(t, "any rows", func() bool {
		info, err := os.Stat(filepath.Join(folder, "s.csv.partial"))
		return err == nil && info.Size() > 1000
	})

	second := start(t, folder, args...)
	second.exits(t, 2)
	simtest.Equal(
		t,
		"a second run",
		second.stderr.String(),
		"skein: --series: cannot write s.csv: another run is writing it\n",
	)

	simtest.Must(t, p.Process.Signal(syscall.SIGHUP))
	_ = p.Process.Signal(syscall.SIGHUP) // the shell sends one too, if there is time
	var r report.Report
	simtest.Must(t, json.Unmarshal(p.exits(t, 130), &r))
	files := contents(t, folder, p.stdout.Bytes())
	simtest.Equal(t, "lines", []int{strings.Count(files["s.csv"], "\n"), strings.Count(files["d.csv"], "\n")},
		[]int{r.Steps + 2, 51})
}

func TestSweepRunsInProcessesOfTheirOwn(t *testing.T) {
	folder := t.TempDir()
	args := strings.Fields("sweep flock --entities 50 --steps 40 --vary noise=0,-1 --seeds 3 --cores 1 --json -o out")
	p := start(t, folder, append(slices.Clone(args), "--realtime", "--fps=120", "--lockstep")...)
	p.await(t, "a run", func() bool { return exists(filepath.Join(folder, "out/runs/noise=0,seed=1/report.json")) })
	simtest.Must(t, p.Process.Signal(syscall.SIGTERM))
	p.exits(t, 130)
	first, err := os.ReadFile(filepath.Join(folder, "out/runs/noise=0,seed=1/report.json"))
	simtest.Must(t, err)

	lines := string(start(t, folder, p.Args[1:]...).exits(t, 1))
	simtest.Equal(
		t,
		"whether the first run was kept",
		strings.HasPrefix(lines, strings.TrimSuffix(string(first), "}\n")),
		true,
	)
	simtest.Equal(t, "reports and failures",
		[]int{strings.Count(lines, `"state_hash"`), strings.Count(lines, `"failure":"noise is -1`)}, []int{3, 3})
}
