package scene

// A scene goes from a file into a world in three stages, so that every fault is found before the world changes:
//
//	text ──Parse──▶ Scene ──compiler──▶ template ──spawn──▶ entities
//
// Parse needs no world, and so can run on any goroutine. It checks the syntax, the ids and the parents, and notes
// the place in the text of each entity's components. The compiler (compile.go, settings.go) goes back to those places
// with a world's schemas, and turns the components into values. A template (template.go) holds those values, and can
// be spawned any number of times.

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/internal/format/jsonfile"
	"github.com/skein/skein/internal/format/schemajson"
	"github.com/skein/skein/internal/format/text"
)

const (
	formatName = "skein scene"
	version    = 1
)

// Scenes is the kind of asset that a [Scene] is.
var Scenes = asset.NewKind(asset.KindConfig[Scene]{Name: "scene"})

// Scene is a file whose structure has been checked. Its components are read when a [Manager]
// loads it, as only a world knows their fields.
type Scene struct {
	name    string           // of the file
	file    *jsonfile.Reader // each compiler reads a fork of it
	records []record         // the entities, in the order of the file
	byID    map[uint64]int32 // indices into records

	// Where these sections are in the file, or 0 if it lacks them.
	modules, singletons, materials jsonfile.Place
}

// A record is one entity of a file.
type record struct {
	id         uint64         // or 0 if it has none
	name       string         // or empty
	parent     int32          // an index into the records, or noParent
	components jsonfile.Place // or 0 if it has none
}

const noParent = -1

// Len returns the number of entities in the file.
func (s *Scene) Len() int { return len(s.records) }

// Parse reads a scene from the contents of a file, which it keeps. Errors begin with name,
// and give the line and the path within the JSON.
func Parse(name string, data []byte) (*Scene, error) {
	r := jsonfile.NewReader(name, data)
	p := parser{Reader: r, scene: &Scene{name: name, file: r, byID: map[uint64]int32{}}}
	p.readSections()
	p.resolveParents()
	p.checkCycles()
	if err := p.Err(); err != nil {
		return nil, err
	}
	return p.scene, nil
}

// A parser fills in a scene.
type parser struct {
	*jsonfile.Reader
	scene   *Scene
	parents []reference // one for each record; they wait until the end, as a parent may come after its child
}

// A reference is an id where the file mentions it. The zero value refers to nothing.
type reference struct {
	id    uint64
	place jsonfile.Place
}

// readSections reads the whole file.
func (p *parser) readSections() {
	var (
		format       string
		versioned    bool
		unknownKey   []byte
		unknownPlace jsonfile.Place
	)
	p.Object(func(key []byte) {
		switch string(key) {
		case "format":
			format = string(p.Text())
		case "version":
			p.Version(version)
			versioned = true
		case "asset_root":
			p.Text() // Only Locate needs it.
		case "modules":
			p.scene.modules = p.SkipObject()
		case "singletons":
			p.scene.singletons = p.SkipObject()
		case "materials":
			p.scene.materials = p.SkipObject()
		case "entities":
			p.Array(func(int) { p.readRecord() })
		default:
			// This error waits, since it helps more to hear that the file is newer, or is no scene at all.
			unknownKey = key
			unknownPlace = p.Place()
			p.Skip()
		}
	})
	if format != formatName || !versioned {
		p.Fail(`it is no scene, which has "format": %q and "version": %d`, formatName, version)
	}
	if p.End() == nil && unknownPlace != 0 {
		p.Seek(unknownPlace)
		p.Unknown(unknownKey, "format", "version", "asset_root", "modules", "singletons", "entities", "materials")
	}
}

func (p *parser) readRecord() {
	s := p.scene
	rec := record{parent: noParent}
	var parent reference
	p.Object(func(key []byte) {
		switch string(key) {
		case "id":
			rec.id = readID(p.Reader)
			if first, taken := s.byID[rec.id]; taken {
				p.Fail("entities[%d] has the id %d too; give each its own, or leave it out", first, rec.id)
			}
			s.byID[rec.id] = int32(len(s.records))
		case "name":
			rec.name = string(p.Text())
		case "parent":
			if !p.Null() {
				parent = readReference(p.Reader)
			}
		case "components":
			rec.components = p.SkipObject()
		default:
			p.Unknown(key, "id", "name", "parent", "components")
		}
	})
	if len(s.records) == cap(s.records) {
		// Append alone grows a long slice by a quarter, and so would copy a large scene's records five times over.
		s.records = slices.Grow(s.records, len(s.records))
		p.parents = slices.Grow(p.parents, len(p.parents))
	}
	s.records = append(s.records, rec)
	p.parents = append(p.parents, parent)
}

func (p *parser) resolveParents() {
	for i, parent := range p.parents {
		if parent.place != 0 {
			p.scene.records[i].parent = p.scene.resolve(p.Reader, parent)
		}
	}
}

// checkCycles climbs from each entity towards its root. A climb ends at the first entity that any climb has visited,
// so the whole check takes linear time. If that was the same climb, it has gone round a cycle.
func (p *parser) checkCycles() {
	records := p.scene.records
	visitedBy := make([]int32, len(records)) // the number of a climb, from 1
	for i := 0; i < len(records) && p.Err() == nil; i++ {
		climb := int32(i + 1)
		at := int32(i)
		for at != noParent && visitedBy[at] == 0 {
			visitedBy[at] = climb
			at = records[at].parent
		}
		if at != noParent && visitedBy[at] == climb {
			p.FailAt(p.parents[at].place, "the entity is its own ancestor, as the parents form a cycle")
		}
	}
}

// readID reads an id, which is a number with or without quotes.
func readID(r *jsonfile.Reader) uint64 {
	var digits []byte
	if r.AtText() {
		digits = r.Text()
	} else {
		digits = schemajson.Whole(r.Number())
	}
	id, err := strconv.ParseUint(string(digits), 10, 64)
	if err != nil || id == 0 {
		r.Fail("%.40q is no id, which is a whole number above 0 that fits 64 bits", digits)
	}
	return id
}

func readReference(r *jsonfile.Reader) reference {
	place := r.Place()
	return reference{id: readID(r), place: place}
}

// resolve returns the index of the entity that is referred to. If there is none, it makes r fail.
func (s *Scene) resolve(r *jsonfile.Reader, ref reference) int32 {
	index, ok := s.byID[ref.id]
	if !ok {
		r.FailAt(ref.place, "no entity in the file has the id %d, so the reference dangles", ref.id)
	}
	return index
}

// looksLikeScene tells a scene from other JSON by the start of its file.
func looksLikeScene(head []byte) bool { return bytes.Contains(text.Decode(head), []byte(formatName)) }
