// Skeinc compiles rules, which are Go functions for one entity, into vector kernels. See docs/rules.md.
//
//	skeinc [--check] [--explain] [PACKAGES]
//
// Add it to a module once, with
//
//	go get -tool github.com/skein/skein/cmd/skeinc
//
// and have go generate run it, with this line in each package that has rules:
//
//	//go:generate go tool skeinc
//
// Its stages are a package each, under internal. Start with ir, the form that they share:
//
//	load -> front -> optimise -+-> twin                                      -+-> glue
//	                           +-> vectorise -> legalise -> x86 or neon, on machine
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/skein/skein/cmd/skeinc/internal/command"
)

func main() {
	err := command.Run("", os.Args[1:], os.Stdout, os.Stderr)
	switch {
	case err == nil, errors.Is(err, flag.ErrHelp):
	case errors.Is(err, command.ErrUsage):
		os.Exit(2)
	default:
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
