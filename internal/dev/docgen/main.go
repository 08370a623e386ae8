// Docgen runs the commands in pages of the manual, and puts their output in those pages. Run it through
// "make benchmarks". Then it takes the plot from the report of a sweep that a page may have left.
//
// It goes through the fenced blocks of each page in order, as a reader would:
//
//	sh                  is run by the shell
//	text                after an sh block, is replaced by the output
//	text lines=REGEXP   likewise, by the lines that match
//	text until=REGEXP   likewise, by the lines before the first that matches
//	go file=NAME        is saved as that file
//	diff file=NAME      is applied to that file
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/skein/skein/internal/platform/safefile"
)

func main() {
	dir := flag.String("in", ".", "the folder in which to save files and run commands")
	check := flag.Bool("check", false, "change no page, and fail if the state hashes in one differ")
	flag.Parse()
	for _, page := range flag.Args() {
		if err := refresh(page, *dir, *check); err != nil {
			log.Fatalf("%s: %v", page, err)
		}
	}
	if err := takePlot("vicsek.html", "docs/plots/vicsek.svg"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		log.Fatal(err)
	}
}

var stateHash = regexp.MustCompile(`\b[0-9a-f]{16}\b`)

func refresh(page, dir string, check bool) error {
	stored, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	fresh, err := follow(string(stored), dir, runShell)
	if err != nil {
		return err
	}
	if check {
		hashes := func(text string) string { return strings.Join(stateHash.FindAllString(text, -1), " ") }
		if got, want := hashes(fresh), hashes(string(stored)); got != want {
			return fmt.Errorf("the commands give the hashes %s, but the page shows %s", got, want)
		}
		return nil
	}
	return safefile.Write(page, func(w io.Writer) error {
		_, err := io.WriteString(w, fresh)
		return err
	})
}

func runShell(script, dir string) (output string, err error) {
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	return string(out), err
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
