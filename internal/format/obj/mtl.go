package obj

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
	"github.com/skein/skein/vec"
)

// library takes one name that may have spaces, or several that each end in .mtl.
func (r *reader) library(args []string) error {
	for name := range strings.SplitAfterSeq(strings.Join(args, " "), ".mtl ") {
		if name = strings.TrimSpace(name); r.libraries[name] {
			continue
		}
		r.libraries[name] = true
		data, err := r.Open(name)
		if err != nil {
			r.Warn(err.Error() + "; its materials are left out")
		}
		for line, words := range statements(data) {
			if err := r.property(name, strings.ToLower(words[0]), words[1:]); err != nil {
				return fmt.Errorf("%s:%d: %.20s: %w", name, line, words[0], err)
			}
		}
	}
	return nil
}

func (r *reader) property(file, keyword string, args []string) error {
	if keyword == "newmtl" {
		r.model.Materials = append(r.model.Materials, importer.Material{Material: gfx.Material{Color: gfx.White}, Images: [3]int{importer.None, importer.None, importer.None}})
		r.materials[strings.Join(args, " ")] = len(r.model.Materials)
	}
	if len(r.model.Materials) == 0 {
		return nil
	}
	m := &r.model.Materials[len(r.model.Materials)-1]
	if which := slices.Index([]string{"map_kd", "map_ks", "map_ke"}, keyword); which >= 0 {
		if m.Images[which] = r.image(file, args); which == 2 && m.Emission == (gfx.Color{}) {
			m.Emission = gfx.White
		}
		return nil
	}
	if !slices.Contains([]string{"kd", "ks", "ke", "ns", "d", "tr"}, keyword) {
		return nil
	}
	x, err := numbers(args, 1, 3)
	if err != nil {
		return err
	}
	if len(args) == 1 {
		x[1], x[2] = x[0], x[0]
	}
	switch c := (gfx.Color{R: x[0], G: x[1], B: x[2], A: 1}); keyword {
	case "kd":
		m.Color = c.WithAlpha(m.Color.A)
	case "ks":
		m.Specular = c
	case "ke":
		m.Emission = c
	case "ns":
		m.Shininess = vec.Clamp(x[0], 1, 4096)
	case "tr":
		x[0] = 1 - x[0]
		fallthrough
	case "d":
		if m.Color.A, m.Blend = vec.Clamp(x[0], 1e-9, 1), gfx.Opaque; x[0] < 1 {
			m.Blend = gfx.Blended
		}
	}
	return nil
}

// image skips the options before the name, which all take numbers, on or off.
func (r *reader) image(file string, args []string) int {
	for option := false; len(args) > 1; args = args[1:] {
		_, notNumber := strconv.ParseFloat(args[0], 32)
		if option = args[0][0] == '-' || option && (notNumber == nil || args[0] == "on" || args[0] == "off"); !option {
			break
		}
	}
	name := path.Join(path.Dir(file), strings.Join(args, " "))
	if index, ok := r.images[name]; ok {
		return index
	}
	var texture *gfx.Texture
	data, err := r.Open(name)
	if err == nil {
		texture, err = importer.DecodeImage(data)
	}
	if err != nil {
		r.Warn(fmt.Sprintf("a placeholder stands in for %.100q: %v", name, err))
	}
	r.images[name], r.model.Images = len(r.model.Images), append(r.model.Images, texture)
	return r.images[name]
}
