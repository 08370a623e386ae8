package obj

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/format/importer"
)

// libraryName matches a name in quotes, or one that ends in .mtl, or else all that is left. The last two may hold
// spaces, which exporters do not quote.
var libraryName = regexp.MustCompile(`(?i)"[^"]*"|\S.*?\.mtl(?:\s|$)|\S.*`)

// filePath returns a name as a path with forward slashes.
func filePath(name string) string {
	return strings.ReplaceAll(unquote(strings.TrimSpace(name)), `\`, "/")
}

func unquote(name string) string {
	if len(name) >= 2 && name[0] == '"' && name[len(name)-1] == '"' {
		return name[1 : len(name)-1]
	}
	return name
}

// beforeHash returns a name without what may be a comment after all.
func beforeHash(name string) string {
	name, _, _ = strings.Cut(name, "#")
	return strings.TrimSpace(name)
}

// within returns the path from the model of a file that is named in a folder.
func within(folder, name string) string {
	if hasDrive := len(name) > 1 && name[1] == ':'; hasDrive || path.IsAbs(name) {
		return name
	}
	return path.Join(folder, name)
}

// find reads a file that is named in a folder, and returns its path from the model. Exporters write the path that the
// file had on the artist's machine, so if that leads nowhere it looks for the same name in the folder itself.
func (r *reader) find(folder, name string) (found string, data []byte, err error) {
	written := within(folder, name)
	data, err = r.Open(written)
	if err == nil {
		return written, data, nil
	}
	tried := []string{written}
	for _, other := range []string{
		path.Join(folder, path.Base(name)),
		path.Join(folder, path.Base(path.Dir(name)), path.Base(name)),
		path.Join(folder, strings.ToLower(path.Base(name))), // Windows ignores case.
		within(folder, beforeHash(name)),
	} {
		if slices.Contains(tried, other) {
			continue
		}
		tried = append(tried, other)
		if data, otherErr := r.Open(other); otherErr == nil {
			r.Warn(fmt.Sprintf("%.100q stands in for %.100q, which is not in the asset root", other, written))
			return other, data, nil
		}
	}
	return written, nil, err
}

func (r *reader) loadImage(m *textureMap) (*gfx.Texture, error) {
	_, data, err := r.find(m.folder(), m.name)
	if err != nil {
		return nil, err
	}
	return importer.DecodeImage(data)
}

// image returns the index of a colour map's image in the model, and loads it if it is new.
func (r *reader) image(m *textureMap) int {
	index, ok := r.images[m.path()]
	if ok {
		return index
	}
	texture, err := r.loadImage(m)
	if err != nil {
		r.Warn(fmt.Sprintf("a placeholder stands in for %.100q: %v", m.path(), err))
	}
	index = len(r.model.Images)
	r.images[m.path()] = index
	r.model.Images = append(r.model.Images, texture)
	return index
}

// mask returns the image of an opacity map, or nil if it cannot be read. It does not become one of the model's.
func (r *reader) mask(m *textureMap) *gfx.Texture {
	if index, ok := r.images[m.path()]; ok {
		return r.model.Images[index]
	}
	texture, ok := r.masks[m.path()]
	if ok {
		return texture
	}
	texture, err := r.loadImage(m)
	if err != nil {
		r.Warn(fmt.Sprintf("the map_d %.100q is left out: %v", m.path(), err))
	}
	r.masks[m.path()] = texture
	return texture
}
