//go:build unix

package main

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/profiler/report"
)

func TestStoredCheckpointAndSweepGoOn(t *testing.T) {
	folder := simtest.NewFolder(t)
	simtest.Must(t, os.CopyFS(folder.Dir, os.DirFS("testdata/v2")))
	skein := func(args string) []byte { return start(t, folder.Dir, strings.Fields(args)...).exits(t, 0) }
	series := folder.Text("series.csv")

	var r report.Report
	printed := skein("run flock --resume checkpoint --until 6 --every 2 --trajectory paths.parquet --columns all " +
		"--series series.csv --average-from 1 --json")
	simtest.Must(t, json.Unmarshal(printed, &r))
	simtest.Equal(t, "dt and samples", []float64{r.Dt, float64(r.Averages["order"].Samples)}, []float64{0.05, 6})
	simtest.Equal(t, "whether the series goes on", strings.HasPrefix(folder.Text("series.csv"), series+"6,0.3,"), true)
	for _, from := range []string{"--resume checkpoint", "--load paths.parquet --load-frame 4"} {
		skein("run flock --steps 0 --columns all --dump got.csv " + from)
		simtest.Equal(t, from, folder.Text("got.csv"), folder.Text("state.csv"))
	}

	skein("sweep flock --entities 3 --steps 4 --vary noise=0,1 -o sweep")
	simtest.Equal(t, "the summary, times and all", folder.Text("sweep/summary.csv"), folder.Text("summary.csv"))
}
