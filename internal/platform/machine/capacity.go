package machine

import "fmt"

// Capacity is how many of something there can be.
type Capacity struct {
	Most int
	Why  string // follows that number in a message, as in "7 are more than 5, the limit"
}

// CapacityFor returns how many more things of a size fit in the memory that is available, up to a limit.
func CapacityFor(bytesEach, limit int) Capacity {
	available := AvailableMemory()
	fit := available / int64(bytesEach)
	if fit >= int64(limit) {
		return Capacity{Most: limit, Why: "the limit"}
	}
	gigabytes := float64(available) / 1e9
	return Capacity{
		Most: int(fit),
		Why: fmt.Sprintf("the most that fit in the %.1f GB of memory available, at about %d bytes each",
			gigabytes, bytesEach),
	}
}
