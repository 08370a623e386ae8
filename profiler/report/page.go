package report

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"
)

const pageWidth = 80

// page lays out text for a terminal.
type page struct{ strings.Builder }

func (p *page) blank() { p.WriteByte('\n') }

// paragraph writes a label, and text that wraps beside it.
func (p *page) paragraph(label, format string, args ...any) {
	line, start := label, len(label)
	for word := range strings.FieldsSeq(printable(fmt.Sprintf(format, args...))) {
		switch width := uniseg.StringWidth(line); {
		case width == start:
		case width+1+uniseg.StringWidth(word) > pageWidth:
			p.WriteString(line + "\n")
			line = strings.Repeat(" ", start)
		default:
			line += " "
		}
		line += word
	}
	p.WriteString(line + "\n")
}

// table writes rows whose first cells are names and whose others are set to the right.
// A name too long for its column gets a line of its own.
func (p *page) table(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(printable(cell)))
		}
	}
	others := 0
	for _, width := range widths[1:] {
		others += width
	}
	gap := 2
	if widths[0]+others+gap*(len(widths)-1) > pageWidth {
		gap = 1
	}
	nameWidth := max(0, min(widths[0], pageWidth-others-gap*(len(widths)-1)))
	for _, row := range rows {
		line := printable(row[0])
		if uniseg.StringWidth(line) > nameWidth {
			p.WriteString(line + "\n")
			line = ""
		}
		line += strings.Repeat(" ", nameWidth-uniseg.StringWidth(line))
		for i, cell := range row[1:] {
			line += fmt.Sprintf("%*s", gap+widths[i+1], cell)
		}
		p.WriteString(strings.TrimRight(line, " ") + "\n")
	}
}
