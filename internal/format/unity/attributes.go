package unity

import (
	"encoding/xml"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/vec"
)

// An element hands out its attributes, and knows which nobody has asked for.
type element struct {
	*reader
	name string
	left []xml.Attr // the attributes that have not been taken
}

// take removes an attribute, whose name may be in any case, and returns its value.
func (e *element) take(name string) (value string, ok bool) {
	named := func(a xml.Attr) bool { return strings.EqualFold(a.Name.Local, name) }
	i := slices.IndexFunc(e.left, named)
	if i < 0 {
		return "", false
	}
	value = e.left[i].Value
	e.left = slices.Delete(e.left, i, i+1)
	if slices.ContainsFunc(e.left, named) {
		e.fail("%s has the attribute %s twice; keep one", e.name, name)
	}
	return value, true
}

func (e *element) text(name string) string {
	value, _ := e.take(name)
	return strings.TrimSpace(value)
}

// finish takes the attributes that mean nothing here, and warns of any others.
func (e *element) finish(ignored ...string) {
	for _, name := range ignored {
		e.take(name)
	}
	for _, a := range e.left {
		if a.Name.Space == "" && a.Name.Local != "xmlns" {
			e.warnOnce(fmt.Sprintf("the attribute %.40q of %s is unknown, and is left out", a.Name.Local, e.name))
		}
	}
}

func (e *element) flag(name string, otherwise bool) bool {
	value, ok := e.take(name)
	if !ok {
		return otherwise
	}
	set, err := strconv.ParseBool(strings.ToLower(strings.TrimSpace(value)))
	if err != nil {
		e.fail("%s of %s is %.40q; write True or False", name, e.name, value)
	}
	return set
}

var (
	plainNumber = regexp.MustCompile(`^[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?$`)
	spacedComma = regexp.MustCompile(`,\s+|\s*;\s*`)
)

func (e *element) parse(name, word string) float32 {
	word = strings.ReplaceAll(strings.TrimSpace(word), "−", "-")
	x, err := strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 32)
	if err != nil || !plainNumber.MatchString(word) || math.IsInf(x, 0) {
		e.fail("%s of %s has %.40q where a finite number should be", name, e.name, word)
	}
	return float32(x)
}

// thousands matches a number such as 1,000, whose comma could be a decimal mark or a thousands separator.
var thousands = regexp.MustCompile(`^[+-]?[1-9]\d{0,2},\d{3}$`)

func (e *element) number(name string, otherwise float32) float32 {
	value, ok := e.take(name)
	if !ok {
		return otherwise
	}
	if thousands.MatchString(strings.TrimSpace(value)) && !e.commas {
		e.fail("%s of %s is %.40q, which could be read in two ways; leave the comma out, or use a point",
			name, e.name, value)
	}
	return e.parse(name, value)
}

// tuple reads "(1.5, 2)", "(1,5, 2)" or "(1.5,2)". It may have from least to all the numbers.
func (e *element) tuple(name string, least int, otherwise ...float32) []float32 {
	value, ok := e.take(name)
	if !ok {
		return otherwise
	}
	inner := strings.TrimPrefix(strings.TrimSpace(value), "RGBA")
	if strings.HasPrefix(inner, "(") && strings.HasSuffix(inner, ")") {
		inner = strings.TrimSpace(inner[1 : len(inner)-1])
	}
	words := spacedComma.Split(inner, -1)
	if len(words) == 1 || strings.Contains(inner, ".") {
		// Every comma is a separator. The space keeps an empty word from being dropped.
		isSeparator := func(c rune) bool { return c == ',' || c == ';' }
		words = strings.FieldsFunc(strings.ReplaceAll(inner, ",,", ", ,"), isSeparator)
	} else if strings.Contains(strings.Join(words, ""), ",") {
		e.commas = true
	}
	if len(words) < least || len(words) > len(otherwise) {
		e.fail("%s of %s is %.80q, and needs %d numbers with a comma and a space between them",
			name, e.name, value, len(otherwise))
		return otherwise
	}
	for i, word := range words {
		otherwise[i] = e.parse(name, word)
	}
	return otherwise
}

func (e *element) vec3(name string, otherwise vec.Vec3) vec.Vec3 {
	x := e.tuple(name, 3, otherwise.X, otherwise.Y, otherwise.Z)
	return vec.Vec3{X: x[0], Y: x[1], Z: x[2]}
}

func (e *element) color(name string, grey float32) gfx.Color {
	x := e.tuple(name, 3, grey, grey, grey, 1)
	return importer.FromSRGB(x[0], x[1], x[2], x[3])
}
