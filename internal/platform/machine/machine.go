// Package machine describes the computer that the process runs on.
package machine

import (
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
)

// Unknown is what [AvailableMemory] returns where it cannot tell.
const Unknown = math.MaxInt64

// CPU returns the processor's name, or "" where it cannot tell.
func CPU() string { return cpuName() }

// AvailableMemory returns about how many more bytes the process can use.
func AvailableMemory() int64 { return availableMemory() }

// Caches returns the sizes in bytes of one core's data caches, from the nearest out, or
// nothing where it cannot tell.
func Caches() (sizes []int) {
	for index := range 8 {
		read := func(name string) string {
			text, _ := os.ReadFile(fmt.Sprintf("/sys/devices/system/cpu/cpu0/cache/index%d/%s", index, name)) // empty on failure
			return strings.TrimSpace(string(text))
		}
		if kilobytes, err := strconv.Atoi(strings.TrimSuffix(read("size"), "K")); err == nil && read("type") != "Instruction" {
			sizes = append(sizes, kilobytes<<10)
		}
	}
	return sizes
}
