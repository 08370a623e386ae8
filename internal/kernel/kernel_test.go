package kernel_test

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/skein/skein/internal/kernel"
	"github.com/skein/skein/internal/kernel/kerneltest"
)

func TestParse(t *testing.T) {
	for name, want := range map[string]kernel.Set{
		"go": kernel.Go, "avx2": kernel.AVX2, "AVX512": kernel.AVX512, "neon": kernel.NEON,
		"auto": slices.Max(kernel.Available()),
	} {
		if got, err := kernel.Parse(name); got != want || err != nil {
			t.Errorf("Parse(%q) = %v, %v; want %v", name, got, err, want)
		}
	}
	for name, want := range map[string]string{
		"sse": `unknown kernel "sse"; choose one of auto, go`,
		"":    `unknown kernel ""`,
	} {
		if _, err := kernel.Parse(name); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("Parse(%q) fails with %v; want %q", name, err, want)
		}
	}
}

func TestUseRefusesWhatCannotRun(t *testing.T) {
	before := kernel.Active()
	for _, s := range []kernel.Set{kernel.AVX2, kernel.AVX512, kernel.NEON, 200} {
		if slices.Contains(kernel.Available(), s) {
			continue
		}
		if err := kernel.Use(s); err == nil || !strings.Contains(err.Error(), s.String()) {
			t.Errorf("Use(%v) = %v; want an error that names the set", s, err)
		}
		if kernel.Active() != before {
			t.Errorf("a refused Use(%v) changed the active set", s)
		}
	}
}

func TestEachVisitsEverySetAndRestores(t *testing.T) {
	before := kernel.Active()
	var seen []kernel.Set
	kerneltest.Each(t, func(*testing.T) { seen = append(seen, kernel.Active()) })
	if !slices.Equal(seen, kernel.Available()) || kernel.Active() != before {
		t.Errorf("visited %v and left %v active", seen, kernel.Active())
	}
}

// The variable is read as a process starts, so the test runs itself again.
func TestEnvironment(t *testing.T) {
	if os.Getenv("KERNEL_TEST_CHILD") != "" {
		fmt.Println(kernel.Active(), kernel.EnvError())
		return
	}
	if runtime.GOARCH != "amd64" {
		t.Skip("there is one set only, and an emulated test cannot start itself")
	}
	widest := slices.Max(kernel.Available()).String()
	for value, want := range map[string]string{
		"":    widest + " <nil>",
		"go":  "go <nil>",
		"sse": widest + ` SKEIN_KERNEL: unknown kernel "sse"`,
	} {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestEnvironment$")
		cmd.Env = append(os.Environ(), "KERNEL_TEST_CHILD=1", "SKEIN_KERNEL="+value)
		if out, err := cmd.Output(); err != nil || !strings.HasPrefix(string(out), want) {
			t.Errorf("SKEIN_KERNEL=%s printed %q, %v; want %q", value, out, err, want)
		}
	}
}
