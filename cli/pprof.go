package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/pkg/profile"
)

var sampleModes = map[string]func(*profile.Profile){
	"cpu": profile.CPUProfile, "mem": everyAllocation, "block": profile.BlockProfile, "mutex": profile.MutexProfile, "trace": profile.TraceProfile,
}

// everyAllocation misses none, since the few that a step makes are the ones to find.
func everyAllocation(p *profile.Profile) {
	profile.MemProfileRate(1)(p)
	profile.MemProfileAllocs(p)
}

// sampleFile returns the name that package profile gives to a kind's file.
func sampleFile(kind string) string {
	switch kind {
	case "":
		return ""
	case "trace":
		return "trace.out"
	}
	return kind + ".pprof"
}

// sampler is a run's --pprof. It samples into a folder of its own, so that a run that
// fails does not replace an earlier file.
type sampler struct {
	folder, name string
	running      interface{ Stop() }
}

func (s *sampler) start(kind string) (err error) {
	if kind == "" {
		return nil
	}
	if s.folder, err = os.MkdirTemp("", "pprof"); err != nil {
		return fmt.Errorf("--pprof: %w", err)
	}
	s.name, s.running = sampleFile(kind), profile.Start(sampleModes[kind], profile.ProfilePath(s.folder), profile.NoShutdownHook, profile.Quiet)
	return nil
}

func (s *sampler) stop() {
	if s.running != nil {
		if s.name == sampleFile("mem") {
			runtime.GC() // the profile has only what was allocated before the last collection
		}
		s.running.Stop()
		s.running = nil
	}
}

func (s *sampler) write(w io.Writer) error {
	samples, err := os.ReadFile(filepath.Join(s.folder, s.name))
	if err == nil {
		_, err = w.Write(samples)
	}
	return err
}

func (s *sampler) close() {
	if s.stop(); s.folder != "" {
		_ = os.RemoveAll(s.folder)
	}
}
