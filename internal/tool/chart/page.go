package chart

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// Page is the findings of an experiment, for a browser or a terminal.
type Page struct {
	Title    string
	Sections []Section
}

// Section is a table with what to make of it. Any part may be empty.
type Section struct {
	Heading string
	Intro   string
	Table   [][]string // the first row is the header, and the first column names the rows
	Notes   []string
	Charts  []Chart
}

// WriteHTML writes a page that needs no other file.
func (p Page) WriteHTML(w io.Writer) error { return render(w, "page.html", p) }

// WriteText writes all but the charts, with prose wrapped at 80 columns.
func (p Page) WriteText(w io.Writer) error {
	text := wrap(p.Title)
	for _, s := range p.Sections {
		text += "\n" + wrap(s.Heading) + wrap(s.Intro) + table(s.Table)
		for _, note := range s.Notes {
			text += wrap(note)
		}
	}
	if _, err := io.WriteString(w, text); err != nil {
		return fmt.Errorf("writing the result: %w", err)
	}
	return nil
}

func wrap(prose string) (text string) {
	line := ""
	for word := range strings.FieldsSeq(prose) {
		if line != "" && utf8.RuneCountInString(line+word) >= 80 {
			text += line + "\n"
			line = ""
		}
		line = strings.TrimSpace(line + " " + word)
	}
	if line != "" {
		text += line + "\n"
	}
	return text
}

func table(rows [][]string) (text string) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, row := range rows {
		line := fmt.Sprintf("  %-*s", widths[0], row[0])
		for i, cell := range row[1:] {
			line += fmt.Sprintf("  %*s", widths[i+1], cell)
		}
		text += strings.TrimRight(line, " ") + "\n"
	}
	return text
}
