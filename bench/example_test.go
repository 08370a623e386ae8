package bench_test

import (
	"github.com/skein/skein/bench"
	"github.com/skein/skein/cli"
)

// A program gets the command "bench" by asking for it.
func ExampleCommand() {
	cli.Program{Commands: []cli.Command{bench.Command()}}.Main()
}
