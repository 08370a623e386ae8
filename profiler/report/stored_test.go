package report_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/simtest/stored"
	"github.com/skein/skein/profiler/report"
)

// The capture is from the second release, and is never written again. It is a long run of the flock, cut down to a few
// frames and periods, with made-up values for the keys that such a run leaves out. flock.json is its report.
func TestSecondReleasesCaptureAndReportKeepEveryKey(t *testing.T) {
	capture, err := os.ReadFile("testdata/v2/flock.capture")
	simtest.Must(t, err)
	r, err := report.ReadCapture(bytes.NewReader(capture))
	simtest.Must(t, err)
	keepsValues(t, "capture", unzip(t, []byte(written(t, r.WriteCapture))), unzip(t, capture))

	want, err := os.ReadFile("testdata/v2/flock.json")
	simtest.Must(t, err)
	keepsValues(t, "report", []byte(written(t, r.WriteJSON)), want)
}

// keepsValues checks that got has each value of want. It may have more keys, and may word its sentences differently.
func keepsValues(t *testing.T, what string, got, want []byte) {
	t.Helper()
	leaves := stored.Leaves(t, got)
	for path, old := range stored.Leaves(t, want) {
		now, found := leaves[path]
		if !found || !strings.HasSuffix(path, ".sentence") && !alike(now, old) {
			t.Errorf("the %s has %v at %s; want %v", what, now, path, old)
		}
	}
}

// alike allows for the fused multiply-adds of some processors.
func alike(a, b any) bool {
	x, aIsNumber := a.(float64)
	y, bIsNumber := b.(float64)
	return a == b || aIsNumber && bIsNumber && math.Abs(x-y) <= 1e-12*math.Abs(y)
}

func unzip(t *testing.T, zipped []byte) []byte {
	t.Helper()
	r, err := gzip.NewReader(bytes.NewReader(zipped))
	simtest.Must(t, err)
	text, err := io.ReadAll(r)
	simtest.Must(t, err)
	return text
}
