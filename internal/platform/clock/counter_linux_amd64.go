//go:build !purego

package clock

import (
	"os"
	"strings"
)

// ticks reads the time stamp counter, without waiting for earlier instructions to end.
func ticks() uint64

// counterIsSteady asks Linux, which keeps its own time by the counter only if its rate is fixed and the cores agree.
func counterIsSteady() bool {
	source, _ := os.ReadFile("/sys/devices/system/clocksource/clocksource0/current_clocksource") // none on failure
	return strings.TrimSpace(string(source)) == "tsc"
}
