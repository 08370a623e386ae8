package cli

import (
	"errors"
	"fmt"
	"image/png"
	"io"
	"os"
	"path/filepath"

	"github.com/skein/skein/gfx"
	"github.com/skein/skein/internal/platform/safefile"
	"github.com/skein/skein/internal/tool/command"
)

// movie is the state of --movie.
type movie struct {
	Folder string   `json:"folder"`        // empty if there is none, or it has failed
	Frames int      `json:"frames"`        // how many have been drawn
	View   gfx.View `json:"view,omitzero"` // that a world with no camera is seen from
}

func (m *movie) frameName(n int) string {
	return filepath.Join(m.Folder, fmt.Sprintf("frame-%06d.png", n))
}

// plan continues the movie of a resumed run if it has the same folder, which may be none.
func (m *movie) plan(folder string, earlier movie) error {
	m.Folder = folder
	switch {
	case folder == "":
	case folder == earlier.Folder && safefile.Taken(m.frameName(earlier.Frames-1)):
		*m = earlier
	case safefile.Taken(m.frameName(0)):
		return command.Bad("--movie: %s has frames already, which the new ones would mix with; "+
			"remove them or name another folder", folder)
	}
	return nil
}

// film draws the next frame of any movie. It returns an error only if the run cannot go on.
func (r *run) film() error {
	m := &r.movie
	if m.Folder == "" {
		return nil
	}
	if err := os.MkdirAll(m.Folder, 0o777); err != nil && m.Frames == 0 {
		return command.Bad("--movie: cannot make the folder %s: %w", m.Folder, errors.Unwrap(err))
	}
	err := writeFile(m.frameName(m.Frames), func(w io.Writer) error { return r.shoot(w, r.stage.App, png.BestSpeed) })
	m.Frames++
	if err != nil {
		*m = movie{}
		r.noteFailure(err)
	}
	return nil
}

// removeFrames empties the folder of a movie that is to be drawn again.
func removeFrames(folder string) error {
	m := movie{Folder: folder}
	for ; safefile.Taken(m.frameName(m.Frames)); m.Frames++ {
		if err := os.Remove(m.frameName(m.Frames)); err != nil {
			return err
		}
	}
	return nil
}
