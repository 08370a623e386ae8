package scene

// A scene can name a model or a clip in ways that load well and then show nothing. This file warns of those.

import (
	"reflect"
	"slices"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/gfx"
	"github.com/skein/skein/systems/animation"
)

const (
	clipComponent  = "animation.clip"
	modelComponent = "visibility.model"
)

// checkModels needs the scene's assets to be loaded.
func (c *compiler) checkModels() {
	if c.components[clipComponent] == nil && c.components[modelComponent] == nil {
		return
	}
	_, advancing := animation.Module.Installed(c.schedule)
	checked := map[string]bool{} // the models, as they are spelt
	for i := range c.records {
		var hasClip, hasModel, hasPrefab bool
		c.section(c.records[i].components, func(key []byte) {
			hasClip = hasClip || string(key) == clipComponent
			hasPrefab = hasPrefab || string(key) == "prefab"
			if string(key) != modelComponent || !c.AtText() {
				c.Skip()
				return
			}
			hasModel = true
			if name := string(c.Text()); !checked[name] {
				checked[name] = true
				c.checkNesting(name)
			}
		})
		switch {
		case hasClip && hasPrefab && !hasModel:
			c.warnOnce(`a prefab stays at rest; to play a clip, name the model in "visibility.model"`)
		case hasClip && !advancing:
			c.warnOnce(`clips stand still without their module; add "animation": {} to "modules"`)
		}
	}
}

// checkNesting warns of a model that holds others more deeply than they are drawn.
func (c *compiler) checkNesting(name string) {
	id, err := c.assets.Resolve(reflect.TypeFor[asset.Ref[gfx.Model]](), name)
	model := gfx.Models.Find(c.store, asset.RefTo[gfx.Model](id))
	if err != nil || model == nil {
		return // It has been reported as missing.
	}
	parts := slices.Clone(model.Parts)
	for _, level := range model.Levels {
		parts = append(parts, level.Parts...)
	}
	isModel := func(p gfx.Part) bool { return p.Model != asset.Ref[gfx.Model]{} }
	for _, part := range parts {
		if inner := gfx.Models.Find(c.store, part.Model); inner != nil && slices.ContainsFunc(inner.Parts, isModel) {
			c.warnOnce(name + " holds a model that holds another, which is drawn as missing; name that one directly")
		}
	}
}

// warnOnce logs a message with the place that was read last, unless this file has had it already.
func (c *compiler) warnOnce(message string) {
	if !c.warned[message] {
		c.warned[message] = true
		c.store.Log().Warn(c.Where() + ": " + message)
	}
}
