// Skein runs, profiles and benchmarks the built-in scenarios.
package main

import (
	"github.com/skein/skein/bench"
	"github.com/skein/skein/cli"
	"github.com/skein/skein/internal/tool/scenario"
	_ "github.com/skein/skein/parquet"
)

func main() {
	cli.Program{Name: "skein", Scenarios: scenario.All(), Modules: scenario.Modules(), Commands: []cli.Command{bench.Command()}}.Main()
}
