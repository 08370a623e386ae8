package screen

import (
	"fmt"
	"log/slog"

	"github.com/skein/skein/internal/rhi/paint"
	"github.com/skein/skein/internal/rhi/soft"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems/visibility"
)

// WarnIfEmpty logs why the last frame is empty, if it is. It does not repeat itself.
func (s *Screen) WarnIfEmpty(log *slog.Logger) {
	why := s.explainEmpty()
	if why != "" && why != s.whyEmpty {
		log.Warn("the picture is empty: " + why)
	}
	s.whyEmpty = why
}

// explainEmpty returns no text if the frame shows something.
func (s *Screen) explainEmpty() string {
	if _, flat, _ := paint.Of(&s.List.Canvas).Contents(); len(flat) > 0 && !s.List.Identify {
		return "" // A menu needs no world behind it. A colour bar does.
	}
	if s.Stats().Objects == 0 {
		return s.explainNoObjects()
	}
	fates, known := soft.FatesOf(s.device)
	switch {
	case !known || fates&soft.Shown != 0:
		return ""
	case fates&soft.Covered != 0:
		return "all that is in view is fully transparent; check the opacity of its materials, which is d in an MTL file"
	case fates&soft.FacedAway != 0:
		return "all that is in view faces away from the camera; turn it round, or make its material two-sided"
	}
	return "nothing covers a pixel: it is too small, has no area, is seen edge on, or lies just out of view"
}

func (s *Screen) explainNoObjects() string {
	v, ok := visibility.Module.Installed(s.schedule)
	if !ok {
		return "no entity has a position"
	}
	drawable := func() *soa.Query { return new(soa.Query).WithAny(v.Renderable, v.Model) }
	switch {
	case drawable().Count() == 0:
		return `no entity has a "renderable" or a "visibility.model"`
	case drawable().Without(v.Hidden).Count() == 0:
		return "every entity that could be drawn is hidden"
	case drawable().Without(v.Hidden).With(v.Position).Count() == 0:
		return "no entity that could be drawn has a position"
	case len(v.Visible()) == 0:
		view := &s.List.View
		return fmt.Sprintf("no entity is in view of the camera at %v, which sees from %v to %v along its -Z",
			view.Position, view.Camera.Near, view.Camera.Far)
	}
	return "the entities in view have empty meshes, or are too small for any level of detail that has parts"
}
