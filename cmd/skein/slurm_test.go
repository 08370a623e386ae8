//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/skein/skein/internal/dev/simtest"
)

// startSlurm starts a cluster of two nodes with a core each, on the loopback address.
func startSlurm(t *testing.T) {
	t.Helper()
	if os.Getenv("SKEIN_SLURM") == "" {
		t.Skip("it needs Slurm's daemons, and root; run make cluster")
	}
	dir := t.TempDir()
	host, err := os.Hostname()
	simtest.Must(t, err)
	host, _, _ = strings.Cut(host, ".")
	template, err := os.ReadFile("testdata/slurm.conf")
	simtest.Must(t, err)
	config := filepath.Join(dir, "slurm.conf")
	simtest.Must(
		t,
		os.WriteFile(config, []byte(strings.NewReplacer("$DIR", dir, "$HOST", host).Replace(string(template))), 0o600),
	)
	t.Setenv("SLURM_CONF", config)

	daemon := func(command string) {
		args := strings.Fields(strings.ReplaceAll(command, "$DIR", dir))
		cmd := exec.CommandContext(context.WithoutCancel(t.Context()), args[0], args[1:]...)
		simtest.Must(t, cmd.Start())
		t.Cleanup(func() {
			_ = cmd.Process.Signal(syscall.SIGTERM) // it may have failed to start
			_ = cmd.Wait()
		})
	}
	slurm(t, "mungekey", "--create", "--keyfile="+filepath.Join(dir, "key"))
	daemon("munged --force --foreground --key-file=$DIR/key --socket=$DIR/munge --pid-file=$DIR/munge.pid " +
		"--seed-file=$DIR/seed")
	until(t, "munge listens", func() bool { return exists(filepath.Join(dir, "munge")) })
	daemon("slurmctld -D")
	daemon("slurmd -D -N a")
	daemon("slurmd -D -N b")
	until(t, "both nodes are idle", func() bool {
		out, _ := exec.CommandContext(
			t.Context(),
			"sinfo",
			"--noheader",
			"--format=%D %t",
		).Output() // it fails at first
		return string(out) == "2 idle\n"
	})
}

func slurm(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func until(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it has not come about that %s", what)
		}
	}
}

func hashes(lines []byte) []string {
	return regexp.MustCompile(`"state_hash":"\w+"`).FindAllString(string(lines), -1)
}

func TestSlurm(t *testing.T) {
	startSlurm(t)
	t.Run("gives the hashes of one machine", testSlurmHashes)
	t.Run("loses only the runs that its tasks were in", testSlurmFailures)
}

func testSlurmHashes(t *testing.T) {
	folder := t.TempDir()
	vicsek := filepath.Join(folder, "vicsek")
	slurm(t, "go", "build", "-o", vicsek, "../../examples/vicsek")
	t.Chdir(folder)
	const odd = `it's 100% "$(odd)"` // which must stay text
	args := strings.Fields(
		"sweep vicsek --entities 400 --steps 300 --average-from 100 --vary noise=0:5:1 --seeds 3 --json",
	)
	here := hashes([]byte(slurm(t, vicsek, append(slices.Clone(args), "-o", "here")...)))
	there := slurm(
		t,
		vicsek,
		append(args, "-o", odd, "--report", "r.html", "--slurm", "--shards", "4", "--", "--time=5")...)
	simtest.Equal(t, "runs", len(here), 18)
	simtest.Equal(t, "hashes", hashes([]byte(there)), here)
	simtest.Equal(t, "runs with one worker", strings.Count(there, `"workers":1,`), 18)
	logs, err := os.ReadDir(filepath.Join(odd, "slurm"))
	simtest.Must(t, err)
	simtest.Equal(
		t,
		"logs and the program, and whether there is a report",
		fmt.Sprint(len(logs), exists("r.html")),
		"5 true",
	)
}

func testSlurmFailures(t *testing.T) {
	folder := t.TempDir()
	args := strings.Fields("sweep flock --entities 100 --steps 120 --seeds 6 --json")
	want := hashes(start(t, folder, append(slices.Clone(args), "-o", "here")...).exits(t, 0))

	// Task 1 has the odd seeds and task 2 the even. Each is stopped in its second run, which lasts two seconds.
	args = append(args, strings.Fields("-o there --realtime --slurm --shards 2")...)
	report := func(seed int) string {
		return filepath.Join(folder, fmt.Sprintf("there/runs/seed=%d/report.json", seed))
	}
	p := start(t, folder, args...)
	p.await(t, "a run of task 1", func() bool { return exists(report(1)) })
	job := strings.Fields(slurm(t, "squeue", "--noheader", "--format=%F"))[0]
	slurm(t, "scancel", "--full", "--signal=KILL", job+"_1")
	p.await(t, "a run of task 2", func() bool { return exists(report(2)) })
	slurm(t, "scontrol", "requeuehold", job+"_2")
	kept := map[int]os.FileInfo{}
	for _, seed := range []int{1, 2} {
		kept[seed], _ = os.Stat(report(seed)) // it exists
	}
	until(t, "task 2 waits again", func() bool { return slurm(t, "squeue", "--noheader", "--format=%T") == "PENDING" })
	slurm(t, "scontrol", "update", "JobId="+job+"_2", "StartTime=now") // Slurm would wait two minutes
	slurm(t, "scontrol", "release", job+"_2")
	p.exits(t, 1)
	simtest.Equal(t, "whether the requeued task has finished", exists(report(6)), true)
	simtest.Equal(
		t,
		"whether it says what is left",
		strings.Contains(p.stderr.String(), "2 of 6 runs are still to do"),
		true,
	)

	again := start(t, folder, args...)
	simtest.Equal(t, "hashes", hashes(again.exits(t, 0)), want)
	simtest.Equal(t, "whether only those ran", strings.Contains(again.stderr.String(), "has 2 runs in 1 tasks"), true)
	for seed, before := range kept {
		now, err := os.Stat(report(seed))
		simtest.Must(t, err)
		simtest.Equal(t, "whether a finished run was left alone", now.ModTime().Equal(before.ModTime()), true)
	}
}
