package report

import (
	"encoding/json"
	"runtime"
	"runtime/debug"

	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/internal/platform/machine"
)

// Run says what was profiled, and where.
type Run struct {
	Scenario    string                     `json:"scenario"`
	Entities    int                        `json:"entities"`
	Workers     int                        `json:"workers"`
	Kernel      string                     `json:"kernel"`
	Version     string                     `json:"version"`
	Machine     Machine                    `json:"machine"`
	Seed        uint64                     `json:"seed"`
	Settings    map[string]json.RawMessage `json:"settings"`
	Metrics     map[string]float64         `json:"metrics"` // those that are finite
	StateHash   string                     `json:"state_hash"`
	Interrupted bool                       `json:"interrupted,omitempty"`

	// NonFinite has the other metrics, each as "NaN", "+Inf" or "-Inf". [New] moves them here.
	NonFinite map[string]string `json:"non_finite_metrics,omitempty"`

	Averages map[string]Average `json:"averages,omitempty"` // of the metrics, over time
	Dt       float64            `json:"dt,omitempty"`       // the seconds that a step simulates
	Failure  string             `json:"failure,omitempty"`  // a system's failure leaves no hash or metrics

	World *World `json:"world,omitempty"` // its memory at the end

	// ProcessorCounters is "on" if zones have instructions and cache misses, and otherwise says why not.
	ProcessorCounters string `json:"processor_counters,omitempty"`
}

// Average is a metric's mean over some steps. A figure is nil if it is not finite, or there are too few samples.
type Average struct {
	Mean          *float64 `json:"mean"`
	StandardError *float64 `json:"stderr"` // from the means of 16 to 31 blocks of steps
	Samples       int      `json:"samples"`
}

// Machine describes a computer and a build.
type Machine struct {
	CPU   string `json:"cpu"`
	Cores int    `json:"cores"`
	OS    string `json:"os"`
	Arch  string `json:"arch"`
	Go    string `json:"go"`
}

// ThisRun returns a Run with the given name, and this process's kernel, version and machine.
func ThisRun(name string) Run {
	run := Run{
		Scenario: name, Kernel: kernel.Active().String(),
		Machine: Machine{machine.CPU(), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version()},
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		run.Version = build.Main.Version
	}
	return run
}
