package cli_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
	"github.com/skein/skein/systems/transform"
	"github.com/skein/skein/vec"
)

// drift is a user's scenario, with one system of the test's choosing.
func drift(name string, system func(ctx systems.Context, p vec.Vec3s)) cli.Program {
	setUp := func(stage *skein.Stage, _ *struct{}) error {
		m := transform.Moving.Use(stage.Schedule())
		stage.World().SpawnBatch(stage.Entities(), m.Position.Zero(), m.Velocity.With(vec.Vec3{X: 60}))
		var q soa.Query
		position := soa.Write(&q, m.Position)
		stage.Schedule().Each(name, &q, func(ctx systems.Context, c soa.Chunk) { system(ctx, position.In(c)) })
		return nil
	}
	return cli.Program{Name: "mine", Scenarios: []*skein.Scenario{skein.Define(skein.Recipe[struct{}]{Name: "drift", Entities: 2, Setup: setUp})}}
}

func run(ctx context.Context, p cli.Program, args string) (status int, stdout, stderr string) {
	var out, errOut strings.Builder
	status = p.Run(ctx, strings.Fields(args), &out, &errOut)
	return status, out.String(), errOut.String()
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	simtest.Must(t, err)
	return string(text)
}

func wantFailure(t *testing.T, p cli.Program, args string, wantStatus int, want string) {
	t.Helper()
	if status, _, stderr := run(t.Context(), p, args); status != wantStatus || !strings.Contains(stderr, want) {
		t.Errorf("%s exited %d with %q; want %d with %q", args, status, stderr, wantStatus, want)
	}
}

func TestUsersScenarioLoadsAndDumpsWithNoMoreCode(t *testing.T) {
	t.Chdir(t.TempDir())
	simtest.Must(t, os.WriteFile("in.csv", []byte("x,y,vx,vy\n1,2,0,60\n"), 0o600))
	status, _, _ := run(t.Context(), drift("idle", func(systems.Context, vec.Vec3s) {}), "run drift --load in.csv --steps 2 --dump out.csv")
	simtest.Equal(t, "status", status, 0)
	simtest.Equal(t, "dump", read(t, "out.csv"), "x,y,z,vx,vy,vz\n1,4,0,0,60,0\n")
}

func TestInterruptStillWritesTheReportAndEveryFile(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	p := drift("quit", func(ctx systems.Context, _ vec.Vec3s) {
		if ctx.Step() == 4 {
			cancel()
		}
	})
	status, stdout, _ := run(ctx, p, "run drift --json --dump d.csv --snapshot s --record r")
	var report struct{ Steps int }
	simtest.Must(t, json.Unmarshal([]byte(stdout), &report))
	simtest.Equal(t, "status and steps", []int{status, report.Steps}, []int{130, 5})
	simtest.Equal(t, "dump", read(t, "d.csv"), "x,y,z,vx,vy,vz\n5,0,0,60,0,0\n5,0,0,60,0,0\n")
	for _, args := range []string{"run drift --resume s --steps 1", "run drift --replay r"} {
		wantFailure(t, p, args, 0, "")
	}
}

func TestReplayAndVerifyNameTheFirstDifference(t *testing.T) {
	t.Chdir(t.TempDir())
	calls := float32(0) // state outside the world
	p := drift("forgetful", func(ctx systems.Context, p vec.Vec3s) {
		if calls++; ctx.Step() == 7 {
			p.Y[0] = calls
		}
	})
	wantFailure(t, p, "run drift --record tape --steps 20", 0, "")
	wantFailure(t, p, "run drift --replay tape", 3, `in step 7: the component "position" differs`)
	wantFailure(t, p, "verify drift", 3, `first differs in step 7, after the system "forgetful", in the component "position"`)
}

func TestVerifyAgainstCatchesAFusedMultiplyAdd(t *testing.T) {
	if os.Getenv("GOAMD64") != "v3" {
		t.Skip("it builds the standard library for a second level of amd64; set GOAMD64=v3")
	}
	dir := t.TempDir()
	for _, level := range []string{"v1", "v3"} {
		build := exec.CommandContext(t.Context(), "go", "build", "-o", filepath.Join(dir, level+".exe"), "./testdata/fused")
		build.Env = append(os.Environ(), "GOAMD64="+level)
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	verify := exec.CommandContext(t.Context(), filepath.Join(dir, "v1.exe"), "verify", "heat", "--against", filepath.Join(dir, "v3.exe"))
	out, _ := verify.CombinedOutput()
	if want := `v3.exe first differs in step 3, after the system "careless", in the component "careless heat"`; verify.ProcessState.ExitCode() != 3 || !strings.Contains(string(out), want) {
		t.Errorf("it exited %d with:\n%s", verify.ProcessState.ExitCode(), out)
	}
}

func ExampleProgram() {
	type weather struct {
		Wind float32 `help:"metres a second"`
	}
	idle := skein.Define(skein.Recipe[weather]{
		Name: "calm", Description: "nothing happens", Setup: func(*skein.Stage, *weather) error { return nil },
	})
	cli.Program{Scenarios: []*skein.Scenario{idle}}.Run(context.Background(), []string{"list"}, os.Stdout, os.Stderr)
	// Output:
	// calm: nothing happens
	//   --entities  50000  how many
	//   wind        0      metres a second
}
