// Package shape times the memory traffic of loops over any struct, in several layouts.
//
// The loop body is synthetic: it adds up, or adds to, each scalar that it touches. One
// piece of code serves every layout, with other strides, so only the layout differs.
package shape

import (
	"fmt"
	"slices"
	"strings"
)

// Struct is the memory layout of a struct type.
type Struct struct {
	Name    string
	Size    int
	Scalars []Scalar // in the order of their offsets
}

// Scalar is one number, bool or pointer word.
type Scalar struct {
	Path         string // of its field, such as "Body.Pos.X"; the elements of an array share one
	Offset, Size int
}

// Padding returns the bytes that belong to no field.
func (s Struct) Padding() int {
	padding := s.Size
	for _, scalar := range s.Scalars {
		padding -= scalar.Size
	}
	return padding
}

// Words returns a struct of the given size whose fields are float32s named F0, F1 and so on.
func Words(size int) Struct {
	s := Struct{Name: fmt.Sprint(size, " bytes"), Size: size}
	for i := range size / 4 {
		s.Scalars = append(s.Scalars, Scalar{fmt.Sprint("F", i), 4 * i, 4})
	}
	return s
}

// Loop is one pass over all the entities.
type Loop struct {
	Name          string
	Touched       []int // indices into Struct.Scalars
	Random, Reads bool
}

// Bytes returns what the loop needs to read and write for each entity.
func (l Loop) Bytes(s Struct) (n int) {
	for _, i := range l.Touched {
		if n += s.Scalars[i].Size; !l.Reads {
			n += s.Scalars[i].Size
		}
	}
	return n
}

// ParseLoop reads FIELD,FIELD[:sequential|random][:write|read].
func (s Struct) ParseLoop(text string) (Loop, error) {
	parts := strings.Split(strings.ReplaceAll(text, " ", ""), ":")
	l := Loop{Name: text}
	for _, mode := range parts[1:] {
		switch mode {
		case "random", "sequential":
			l.Random = mode == "random"
		case "read", "write":
			l.Reads = mode == "read"
		default:
			return l, fmt.Errorf("%q is no way to loop; choose from sequential, random, read and write", mode)
		}
	}
	for name := range strings.SplitSeq(parts[0], ",") {
		before := len(l.Touched)
		for i, scalar := range s.Scalars {
			if strings.HasPrefix(scalar.Path+".", name+".") {
				l.Touched = append(l.Touched, i)
			}
		}
		if len(l.Touched) == before {
			return l, fmt.Errorf("%s has no field %q; choose from %s", s.Name, name, strings.Join(s.Fields(), ", "))
		}
	}
	slices.Sort(l.Touched)
	l.Touched = slices.Compact(l.Touched)
	return l, nil
}

func (s Scalar) field() string {
	name, _, _ := strings.Cut(s.Path, ".")
	return name
}

// Fields returns the names of the struct's own fields.
func (s Struct) Fields() (names []string) {
	for _, scalar := range s.Scalars {
		names = append(names, scalar.field())
	}
	return slices.Compact(names)
}
