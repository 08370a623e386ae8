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
		name = strings.TrimSpace(name)
		if r.libraries[name] {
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

// property applies one statement of an MTL file to the newest material.
func (r *reader) property(file, keyword string, args []string) error {
	if keyword == "newmtl" {
		r.model.Materials = append(r.model.Materials, importer.Material{
			Material: gfx.Material{Color: gfx.White},
			Images:   [3]int{importer.None, importer.None, importer.None},
		})
		r.materials[strings.Join(args, " ")] = len(r.model.Materials)
	}
	if len(r.model.Materials) == 0 {
		return nil
	}
	m := &r.model.Materials[len(r.model.Materials)-1]
	if which := slices.Index([]string{"map_kd", "map_ks", "map_ke"}, keyword); which >= 0 {
		m.Images[which] = r.image(file, args)
		if keyword == "map_ke" && m.Emission == (gfx.Color{}) {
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
	c := gfx.Color{R: x[0], G: x[1], B: x[2], A: 1}
	switch keyword {
	case "kd":
		m.Color = c.WithAlpha(m.Color.A)
	case "ks":
		m.Specular = c
	case "ke":
		m.Emission = c
	case "ns":
		m.Shininess = vec.Clamp(x[0], 1, 4096)
	case "tr":
		setOpacity(m, 1-x[0])
	case "d":
		setOpacity(m, x[0])
	}
	return nil
}

func setOpacity(m *importer.Material, opacity float32) {
	m.Color.A = vec.Clamp(opacity, 1e-9, 1) // A colour that is all zero would mean white.
	m.Blend = gfx.Opaque
	if opacity < 1 {
		m.Blend = gfx.Blended
	}
}

// skipOptions drops the options before the name of a map. They all take numbers, on or off.
func skipOptions(args []string) []string {
	inOptions := false
	for len(args) > 1 {
		word := args[0]
		_, err := strconv.ParseFloat(word, 32)
		isValue := err == nil || word == "on" || word == "off"
		inOptions = word[0] == '-' || inOptions && isValue
		if !inOptions {
			break
		}
		args = args[1:]
	}
	return args
}

// image returns the index of the image that a map names, and loads it if it is new.
func (r *reader) image(file string, args []string) int {
	name := path.Join(path.Dir(file), strings.Join(skipOptions(args), " "))
	if index, ok := r.images[name]; ok {
		return index
	}
	texture, err := r.loadImage(name)
	if err != nil {
		r.Warn(fmt.Sprintf("a placeholder stands in for %.100q: %v", name, err))
	}
	r.images[name] = len(r.model.Images)
	r.model.Images = append(r.model.Images, texture)
	return r.images[name]
}

func (r *reader) loadImage(name string) (*gfx.Texture, error) {
	data, err := r.Open(name)
	if err != nil {
		return nil, err
	}
	return importer.DecodeImage(data)
}
