//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/cputime"
	"github.com/skein/skein/profiler/report"
)

func lostShare(t *testing.T) float64 {
	t.Helper()
	var r report.Report
	printed := start(t, t.TempDir(), strings.Fields("run flock --steps 200 --json")...).exits(t, 0)
	simtest.Must(t, json.Unmarshal(printed, &r))
	return r.Contention.LostShare
}

func TestBusyMachineIsNoticed(t *testing.T) {
	if os.Getenv("SKEIN_ALONE") == "" {
		t.Skip("it needs the machine to itself; run make busy")
	}
	quiet := 1.0
	for try := 0; try < 20 && quiet > 0.1; try++ {
		// A virtual machine's host may be busy, and what that takes is truly lost.
		background, _ := cputime.Probe(runtime.NumCPU())
		quiet = min(quiet, lostShare(t)-background)
	}
	folder := t.TempDir()
	for range 2 * runtime.NumCPU() {
		start(t, folder, strings.Fields("run flock --entities 2000 --steps 1e9 --workers 1")...) // until the test ends
	}
	busy := lostShare(t)
	t.Logf("the lost share is %.3f above the background alone, and %.3f beside other programs", quiet, busy)
	if quiet > 0.1 || busy < 0.35 {
		t.Error("want under 0.1 and over 0.35")
	}

	for args, status := range map[string]int{
		"run flock --entities 20000 --steps 100 --budget 1ms":                       3,
		"stress flock --min-entities 50000 --max-entities 50000 --budget 2ms":       3,
		"stress flock --min-entities 1000 --max-entities 1000 --budget 1us":         3,
		"bench layout --entities 1000":                                              0,
		"profile compare skein skein --runs 2 -- flock --entities 20000 --steps 50": 0,
	} {
		program, err := exec.LookPath("skein")
		simtest.Must(t, err)
		p := start(t, folder, strings.Fields(strings.ReplaceAll(args, "skein", program))...)
		said := strings.Join(strings.Fields(string(p.exits(t, status))+p.stderr.String()), " ")
		simtest.Equal(t, "whether "+args+" says so", strings.Contains(said, "was too busy for a"), true)
	}
}
