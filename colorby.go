package skein

import "github.com/skein/skein/internal/display/colorby"

// ColorBy colours screenshots and the window by a field of the entities, and adds a colour bar or a legend. It changes
// no state. Call it between frames, once the component is registered. An empty field turns it off.
//
// The field is a component, or a part of one such as "fluid.density" or "route.0.x", or one of x, y, z, vx, vy, vz and
// speed. Case does not matter, and a space is like an underscore. A vector is coloured by its length. Entities that
// lack the field keep their look.
//
// The bar runs from lo to hi. If both are 0, as they must be for a bool, a tag or an enumeration, it widens to take in
// all that is drawn from now on.
//
// A field or a range that will not do is an [*InputError], and leaves the colours as they were.
func (a *App) ColorBy(field string, lo, hi float64) error {
	if field == "" {
		a.recolor = nil
		return nil
	}
	coloring, err := colorby.New(a.world, a.Assets(), field, lo, hi)
	if err != nil {
		return &InputError{Err: err}
	}
	a.recolor = coloring.Apply
	return nil
}
