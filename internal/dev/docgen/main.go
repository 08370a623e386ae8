// Docgen measures the figures in the docs again. Run it through "make benchmarks".
//
// In each page that it is given, it runs every "sh" block that is followed by a "text" block,
// and puts the output in the latter. Then it plots the sweep that a page may have left.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"regexp"

	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/internal/tool/chart"
)

var blocks = regexp.MustCompile("```sh\n([^`]*)```\n\n```text\n[^`]*```\n")

func main() {
	for _, page := range os.Args[1:] {
		if err := refresh(page); err != nil {
			log.Fatalf("%s: %v", page, err)
		}
	}
	if err := plotSweep("noise.jsonl", "docs/plots/noise.svg"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		log.Fatal(err)
	}
}

func refresh(page string) error {
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	text = blocks.ReplaceAllFunc(text, func(pair []byte) []byte {
		script := blocks.FindSubmatch(pair)[1]
		cmd := exec.Command("sh", "-ec", string(script))
		cmd.Stderr = os.Stderr
		out, failure := cmd.Output()
		err = errors.Join(err, failure)
		return fmt.Appendf(nil, "```sh\n%s```\n\n```text\n%s```\n", script, out)
	})
	if err != nil {
		return err
	}
	return safefile.Write(page, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}

func plotSweep(sweep, svg string) error {
	text, err := os.ReadFile(sweep)
	if err != nil {
		return err
	}
	plot := chart.Chart{Title: "Order against noise", X: chart.Axis{Label: "noise"}, Y: chart.Axis{Label: "order"}}
	for line := range bytes.Lines(text) {
		var run struct {
			Settings struct{ Noise, FOV float64 }
			Metrics  struct{ Order float64 }
		}
		if err := json.Unmarshal(line, &run); err != nil {
			return err
		}
		plot.Add(fmt.Sprint("fov ", run.Settings.FOV), chart.Point{X: run.Settings.Noise, Y: run.Metrics.Order})
	}
	return errors.Join(safefile.Write(svg, plot.WriteSVG), os.Remove(sweep))
}
