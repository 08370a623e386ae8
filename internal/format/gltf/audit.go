package gltf

// Unmarshal says nothing of the members that it drops, or of those that it leaves at zero. The audit is a second pass
// over the JSON that names both kinds where they would change the model.

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// A role tells kinds of object apart, by the names of the two members around one. Arrays between them do not count.
type role struct{ outer, inner string }

// requiredIndices are those that have no default, and are read as 0 if they are absent.
var requiredIndices = map[role][]string{
	{inner: "bufferViews"}:                                     {"buffer"},
	{outer: "sparse", inner: "indices"}:                        {"bufferView"},
	{outer: "sparse", inner: "values"}:                         {"bufferView"},
	{outer: "pbrMetallicRoughness", inner: "baseColorTexture"}: {"index"},
	{outer: "materials", inner: "emissiveTexture"}:             {"index"},
	{outer: "animations", inner: "channels"}:                   {"sampler"},
	{outer: "animations", inner: "samplers"}:                   {"input", "output"},
}

// An auditor walks JSON whose syntax and depth have been checked, so it needs no errors from its decoder.
type auditor struct {
	*faults
	decoder *jsontext.Decoder
	named   map[string]bool // the extensions that need no more warning
}

// audit names the extensions that the file has and we lack, and the indices that we need and it lacks.
func (r *reader) audit(document []byte) {
	a := auditor{
		faults:  &r.faults,
		decoder: jsontext.NewDecoder(bytes.NewBuffer(document), jsontext.AllowInvalidUTF8(true)),
		named:   map[string]bool{},
	}
	for _, extension := range supported {
		a.named[extension] = true
	}
	for _, extension := range r.ExtensionsUsed {
		a.nameExtension(extension)
	}
	a.value(role{})
}

func (a *auditor) value(of role) {
	token, _ := a.decoder.ReadToken()
	switch token.Kind() {
	case jsontext.KindBeginObject:
		a.members(of)
	case jsontext.KindBeginArray:
		for a.more() {
			a.value(of)
		}
	default:
	}
}

// more reports whether the array or object goes on, and reads its end if not.
func (a *auditor) more() bool {
	switch a.decoder.PeekKind() {
	case jsontext.KindEndArray, jsontext.KindEndObject, jsontext.KindInvalid:
		_, _ = a.decoder.ReadToken()
		return false
	default:
		return true
	}
}

func (a *auditor) members(of role) {
	missing := slices.Clone(requiredIndices[of])
	for a.more() {
		token, _ := a.decoder.ReadToken()
		key := token.String()
		missing = slices.DeleteFunc(missing, func(name string) bool { return name == key })
		if of.inner == "extensions" {
			a.nameExtension(key)
		}
		if key == "extras" || of.inner == "extensions" { // These can hold anything.
			_ = a.decoder.SkipValue()
		} else {
			a.value(role{outer: of.inner, inner: key})
		}
	}
	for _, name := range missing {
		a.warnAs(name, fmt.Sprintf("%.100q lacks its %s, which is taken as 0", a.decoder.StackPointer(), name))
	}
}

func (a *auditor) nameExtension(extension string) {
	const mostNamed = 64 // more than Khronos has registered
	switch {
	case a.named[extension]:
	case len(a.warnings) < mostNamed:
		a.warnAs("extension "+extension, fmt.Sprintf("the extension %.60q is ignored", extension))
	default:
		a.warn("the extension %.60q is ignored", extension)
	}
	a.named[extension] = true
}
