package scene

import (
	"bytes"
	"strconv"

	"github.com/skein/skein/asset"
	"github.com/skein/skein/internal/format/codec"
	"github.com/skein/skein/internal/format/strict"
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
	text    *strict.Reader
	records []record
	byID    map[uint64]int32

	// Where these sections are in the text, or 0.
	modules, singletons, materials int
}

type record struct {
	id         uint64
	name       string
	parent     int32 // an index, or -1
	components int   // where they are in the text, or 0
}

// Parse reads a scene from the contents of a file, which it keeps. Errors begin with name,
// and give the line and the path within the JSON.
func Parse(name string, data []byte) (*Scene, error) {
	r := strict.NewReader(name, data)
	s, format, versioned := &Scene{text: r, byID: map[uint64]int32{}}, "", false
	var parents []int // where each is named, or 0
	section := func() int {
		place := r.Place()
		r.Object(func([]byte) { r.Skip() })
		return place
	}
	var unknown []byte
	unknownAt := 0
	r.Object(func(key []byte) {
		switch string(key) {
		case "format":
			format = string(r.Text())
		case "version":
			r.Version(version)
			versioned = true
		case "asset_root":
			r.Text() // see Locate
		case "modules":
			s.modules = section()
		case "singletons":
			s.singletons = section()
		case "materials":
			s.materials = section()
		case "entities":
			r.Array(func(int) { parents = append(parents, s.readRecord(r)) })
		default: // first see whether the file is newer, or no scene at all
			unknown, unknownAt = key, r.Place()
			r.Skip()
		}
	})
	if format != formatName || !versioned {
		r.Fail(`it is no scene, which has "format": %q and "version": %d`, formatName, version)
	}
	if r.End() == nil && unknown != nil {
		r.Seek(unknownAt)
		r.Unknown(unknown, "format", "version", "asset_root", "modules", "singletons", "entities", "materials")
	}
	s.link(r, parents)
	if r.Err() != nil {
		return nil, r.Err()
	}
	return s, nil
}

func (s *Scene) readRecord(r *strict.Reader) (parentAt int) {
	rec := record{parent: -1}
	r.Object(func(key []byte) {
		switch string(key) {
		case "id":
			rec.id = readID(r)
			if first, taken := s.byID[rec.id]; taken {
				r.Fail("entities[%d] has the id %d too; give each its own, or leave it out", first, rec.id)
			}
			s.byID[rec.id] = int32(len(s.records))
		case "name":
			rec.name = string(r.Text())
		case "parent":
			if !r.Null() {
				parentAt = r.Place()
				readID(r)
			}
		case "components":
			rec.components = r.Place()
			r.Object(func([]byte) { r.Skip() })
		default:
			r.Unknown(key, "id", "name", "parent", "components")
		}
	})
	s.records = append(s.records, rec)
	return parentAt
}

func readID(r *strict.Reader) uint64 {
	var text string
	if r.Peek() == '"' {
		text = string(r.Text())
	} else {
		text = codec.Whole(r.Number())
	}
	id, err := strconv.ParseUint(text, 10, 64)
	if err != nil || id == 0 {
		r.Fail("%.40q is no id, which is a whole number above 0 that fits 64 bits", text)
	}
	return id
}

// readLink reads an id, and returns the index of its entity.
func (s *Scene) readLink(r *strict.Reader) int32 {
	id := readID(r)
	index, ok := s.byID[id]
	if !ok {
		r.Fail("no entity in the file has the id %d, so the reference dangles", id)
	}
	return index
}

func (s *Scene) link(r *strict.Reader, parents []int) {
	for i, place := range parents {
		if place != 0 && r.Err() == nil {
			r.Seek(place)
			s.records[i].parent = s.readLink(r)
		}
	}
	walk := make([]int32, len(s.records)) // the entity, from 1, whose ancestors led here first
	for i := 0; i < len(walk) && r.Err() == nil; i++ {
		at := int32(i)
		for ; at >= 0 && walk[at] == 0; at = s.records[at].parent {
			walk[at] = int32(i + 1)
		}
		if at >= 0 && walk[at] == int32(i+1) {
			r.Seek(parents[at])
			r.Fail("the entity is its own ancestor, as the parents form a cycle")
		}
	}
}

// Len returns the number of entities in the file.
func (s *Scene) Len() int { return len(s.records) }

func looksLikeScene(head []byte) bool { return bytes.Contains(head, []byte(formatName)) }
