//go:build !purego

package clock

import (
	"os"
	"slices"
	"strings"
)

// ticks reads the time stamp counter, without waiting for earlier instructions to end.
func ticks() uint64

// counterIsSteady asks Linux, which withdraws the counter if its rate varies or the cores disagree.
func counterIsSteady() bool {
	sources, _ := os.ReadFile("/sys/devices/system/clocksource/clocksource0/available_clocksource") // none on failure
	return slices.Contains(strings.Fields(string(sources)), "tsc")
}
