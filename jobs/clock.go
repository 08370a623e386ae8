package jobs

import (
	"time"

	"github.com/skein/skein/internal/platform/clock"
)

func now() time.Duration { return clock.Monotonic() }
