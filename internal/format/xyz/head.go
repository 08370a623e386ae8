package xyz

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/skein/skein/internal/format/table"
)

// plainProperties are those of a file that states none.
const plainProperties = "species:S:1:pos:R:3"

// A head is the two lines above a frame's rows.
type head struct {
	rows       int
	properties string
	block      table.Block
}

// pair is a key and its value, which may be quoted or in brackets.
var pair = regexp.MustCompile(`([\w.-]+)\s*=\s*("(?:[^"\\]|\\.)*"|'[^']*'|\{[^}]*\}|\[\[.*?\]\]|\[[^\]]*\]|\S+)`)

// readHead reads the current line and the next.
func readHead(lines *table.Lines, number int) (*head, error) {
	if !IsCount(lines.Text) {
		return nil, lines.Errorf("%s is not the count of particles that begins a frame", table.Excerpt(lines.Text))
	}
	rows, _ := strconv.Atoi(string(bytes.TrimSpace(lines.Text))) // it is a count
	if !lines.Next() {
		return nil, lines.CutShort("the frame's comment")
	}
	values := map[string]string{}
	for _, match := range pair.FindAllSubmatch(lines.Text, -1) {
		values[strings.ToLower(string(match[1]))] = strings.Trim(string(match[2]), `"'`)
	}
	h := &head{rows: rows, properties: cmp.Or(values["properties"], plainProperties)}
	h.block = table.Block{Number: number, Step: float64(number)}
	if step, err := strconv.ParseUint(cmp.Or(values["step"], values["timestep"]), 10, 64); err == nil {
		h.block.Step = float64(step)
	}
	if lattice, given := values["lattice"]; given {
		box, err := parseBox(lattice, cmp.Or(values["origin"], "0 0 0"))
		if err != nil {
			return nil, lines.Errorf("%w", err)
		}
		h.block.Box = box
	}
	return h, nil
}

// parseBox gives no bounds to a box that is not rectangular.
func parseBox(lattice, origin string) (box table.Box, err error) {
	vectors, corner := parseNumbers(lattice), parseNumbers(origin)
	if len(vectors) != 9 || len(corner) != 3 {
		return box, errors.New("Lattice must have nine numbers, and any Origin three") //nolint:staticcheck // a key
	}
	for i, x := range vectors {
		if onDiagonal := i%4 == 0; !onDiagonal && x != 0 || x < 0 {
			return table.Box{}, nil
		}
	}
	for axis := range 3 {
		box.Lo[axis] = corner[axis]
		box.Hi[axis] = corner[axis] + vectors[4*axis]
	}
	return box, nil
}

// parseNumbers returns nil if any part of the list is no finite number.
func parseNumbers(list string) (numbers []float64) {
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(" \t,[]{}", r) }) {
		x, err := new(table.Parser).Finite(table.TextCell([]byte(word)), 64)
		if err != nil {
			return nil
		}
		numbers = append(numbers, x)
	}
	return numbers
}

// A layout is the columns of a file.
type layout struct {
	source     string // the value of Properties
	names      []string
	isText     []bool
	momenta    []int    // the columns that stand in for the velocity, if that has none of its own
	mass       int      // its column, or -1
	element    int      // likewise
	missing    int      // likewise, that which names the cells that have no value
	properties []string // by column, as the file spells them
}

func parseProperties(source string) (layout, error) {
	l := layout{source: source, missing: -1}
	parts := strings.Split(source, ":")
	if len(parts)%3 != 0 {
		return l, errors.New("each of the Properties needs a name, a type and a count, as in pos:R:3")
	}
	for property := range slices.Chunk(parts, 3) {
		name, kind := string(unescape([]byte(property[0]))), property[1]
		count, err := strconv.Atoi(property[2])
		if err != nil || count < 1 || !slices.Contains([]string{"S", "R", "I", "L"}, kind) {
			return l, fmt.Errorf("the property %s needs the type S, R, I or L, and a count", table.List(property[:1]))
		}
		if count > table.MaxColumns-len(l.names) {
			return l, fmt.Errorf("it has over %d columns", table.MaxColumns)
		}
		isList := name == missingProperty && kind == "S" && count == 1
		if isList {
			l.missing = len(l.names)
			name = "" // which no warning mentions
		}
		for i := range count {
			l.properties = append(l.properties, property[0])
			l.names = append(l.names, columnName(name, i, count))
			l.isText = append(l.isText, kind == "S")
		}
	}
	l.mass = slices.Index(l.names, "masses")
	l.element = slices.Index(l.names, "element")
	if first := slices.Index(l.names, "momenta.x"); first >= 0 && !slices.Contains(l.names, "vx") {
		for i := range copy(l.names[first:], []string{"vx", "vy", "vz"}) {
			l.momenta = append(l.momenta, first+i)
		}
	}
	return l, nil
}

// columnName names one of a property's numbers.
func columnName(property string, i, count int) string {
	if own, renamed := strings.CutSuffix(property, "_"); renamed && slices.Contains(reserved, own) && count == 1 {
		return own
	}
	isVector := count == 2 || count == 3
	switch lower := strings.ToLower(property); {
	case count == 1 && lower == "species":
		return "element"
	case count == 1 && property == "Z":
		return "atomic number"
	case count == 1:
		return property
	case isVector && slices.Contains([]string{"pos", "position", "positions"}, lower):
		return "xyz"[i : i+1]
	case isVector && slices.Contains([]string{"velo", "vel", "velocity", "velocities"}, lower):
		return "v" + "xyz"[i:i+1]
	case isVector:
		return property + "." + "xyz"[i:i+1]
	}
	return property + "." + strconv.Itoa(i)
}
