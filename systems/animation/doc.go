// Package animation plays clips: an animated unit is one entity with a [Playback], which holds a clip's name, a time
// and a speed.
//
// A step only moves the times on. It never looks at a model, so the state does not depend on which assets are loaded,
// and costs the same for any number of joints. Package visibility turns the playbacks that are in view into poses, and
// the renderer skins the meshes from clips that were baked by gfx.NewSkeleton.
package animation
