package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/profiler/report"
)

func command(t *testing.T, line string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	program := cli.Program{Scenarios: []*skein.Scenario{scenario}}
	if status := program.Run(t.Context(), strings.Fields(line), &stdout, &stderr); status != 0 {
		t.Fatalf("%s: status %d\n%s%s", line, status, &stdout, &stderr)
	}
	return stdout.String()
}

func run(t *testing.T, flags string) (r report.Report) {
	t.Helper()
	if err := json.Unmarshal([]byte(command(t, "run savanna --json "+flags)), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

// Unfed, an animal lasts about 800 steps.
func TestBothSpeciesSurviveWithoutGarbage(t *testing.T) {
	if testing.Short() {
		t.Skip("1,200 steps")
	}
	r := run(t, "--entities 300 --steps 1200 --workers 1")
	if r.Metrics["prey"] < 100 || r.Metrics["predators"] < 10 {
		t.Errorf("left: %v", r.Metrics)
	}
	if r.AllocsPerStep > 0.5 {
		t.Errorf("%v allocations a step", r.AllocsPerStep)
	}
}

func TestPredatorsStarveOnEmptyMeals(t *testing.T) {
	if r := run(t, "--entities 100 --steps 810 --set meal=0"); r.Metrics["predators"] != 0 || r.Metrics["prey"] == 0 {
		t.Errorf("left: %v", r.Metrics)
	}
}

func TestVerify(t *testing.T) {
	command(t, "verify savanna --entities 2500 --steps 8")
}
