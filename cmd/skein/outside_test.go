//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skein/skein"
	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/dev/simtest/cells"
)

func startCells(t *testing.T, options skein.Options) *skein.Stage {
	t.Helper()
	app := skein.New(skein.Config{Seed: 1, Log: slog.DiscardHandler})
	stage, err := cells.Scenario(nil).Start(app, options)
	simtest.Must(t, err)
	t.Cleanup(func() { simtest.Must(t, app.Stop()) })
	return stage
}

func tableOf(t *testing.T, stage *skein.Stage, name string, columns ...string) string {
	t.Helper()
	var file strings.Builder
	simtest.Must(t, stage.WriteTable(&file, name, columns...))
	return file.String()
}

// SKEIN_PYTHON names a Python with pyarrow and ASE. The script checks what they read against CSV, and writes it again.
func TestPyarrowAndASEExchangeTables(t *testing.T) {
	python := os.Getenv("SKEIN_PYTHON")
	if python == "" {
		t.Skip("it needs pyarrow and ASE; run make outside")
	}
	folder := simtest.NewFolder(t)
	const flags = "run flock --entities 70000 --every 2 --checkpoint c "
	for i, name := range []string{"flock.csv", "flock.parquet", "flock.xyz"} {
		args := strings.Fields(strings.Replace(flags, " c ", fmt.Sprint(" c", i, " "), 1) + "--trajectory " + name)
		start(t, folder.Dir, append(args, "--until=2")...).exits(t, 0)
		start(t, folder.Dir, append(args, "--until=4", fmt.Sprint("--resume=c", i))...).exits(t, 0)
	}
	original := startCells(t, skein.Options{})
	// ASE has only 32-bit integers, and writes eight decimals.
	forASE := []string{"position", "velocity", "cell.born", "cell.healthy", "cell.phase", "pet name", "id", "mother"}
	folder.Put("cells.parquet", tableOf(t, original, "cells.parquet", "all"))
	folder.Put("cells.xyz", tableOf(t, original, "cells.xyz", forASE...))
	names, err := json.Marshal(cells.Names)
	simtest.Must(t, err)
	folder.Put("names.json", string(names))

	script, err := filepath.Abs("testdata/outside.py")
	simtest.Must(t, err)
	runIn(t, folder.Dir, python, script)

	load := func(name string) *skein.Stage {
		file := strings.NewReader(folder.Text(name))
		return startCells(t, skein.Options{Set: []string{"blank=true"}, Load: file, LoadName: name})
	}
	for _, codec := range []string{"snappy", "zstd", "gzip", "none"} {
		simtest.Equal(t, "cells from pyarrow with "+codec,
			tableOf(t, load(codec+".parquet"), "", "all"), tableOf(t, original, "", "all"))
	}
	simtest.Equal(
		t,
		"cells from ASE",
		tableOf(t, load("again.xyz"), "", forASE[2:]...),
		tableOf(t, original, "", forASE[2:]...),
	)
	simtest.Equal(
		t,
		"atoms from ASE",
		tableOf(t, load("atoms.xyz"), ""),
		"x,y,z,vx,vy,vz\n1,2,3,0.5,0,-2\n4,5,6.25,0,1,0\n",
	)
}
