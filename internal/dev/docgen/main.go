// Docgen measures the figures in the docs again. Run it through "make benchmarks".
//
// In each page that it is given, it runs every "sh" block that is followed by a "text" block,
// and puts the output in the latter. Then it takes the plot from the report of a sweep that a page may have left.
package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"regexp"

	"github.com/skein/skein/internal/platform/safefile"
)

var blocks = regexp.MustCompile("```sh\n([^`]*)```\n\n```text\n[^`]*```\n")

func main() {
	for _, page := range os.Args[1:] {
		if err := refresh(page); err != nil {
			log.Fatalf("%s: %v", page, err)
		}
	}
	if err := takePlot("vicsek.html", "docs/plots/vicsek.svg"); err != nil && !errors.Is(err, fs.ErrNotExist) {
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

// takePlot keeps the first chart of a report, and removes the report.
func takePlot(report, svg string) error {
	page, err := os.ReadFile(report)
	if err != nil {
		return err
	}
	plot := regexp.MustCompile(`(?s)<svg .*?</svg>\n`).Find(page)
	return errors.Join(os.WriteFile(svg, plot, 0o666), os.Remove(report))
}
