// Package ui is menus and a HUD, made of entities.
//
// An entity with a [Box] is a rectangle or a sprite on the screen, and can also have [Text], a
// number, a [Bar] or a [Button]. Sizes are those on a screen of 1280 by 720, and grow and
// shrink with the window. Boxes belong to pages, so a game goes from its menu to its HUD by
// setting one singleton.
//
// A click depends on the window, so it enters the simulation as an order for the next step.
// There it becomes the event [Pressed], as a button's key does, and replays repeat both.
package ui
