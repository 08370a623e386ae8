package schema_test

import (
	"encoding/hex"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skein/skein/internal/schema"
)

type Base struct{ Speed, Size float32 }

type unit struct {
	Ready bool `key:"go"`
	_     uint8
	Route [2]struct{ X int16 }
	Base
	name string
	Next *unit
}

func TestWalkVisitsEveryFieldInTheOrderOfMemory(t *testing.T) {
	type node struct {
		path, name string
		kind       schema.Kind
		offset     uintptr
	}
	var got []node
	schema.Of(reflect.TypeOf(unit{name: "scout"})).Walk(func(f schema.Field) {
		got = append(got, node{path: f.PathFrom("unit"), name: f.Name, kind: f.Kind, offset: f.Offset})
	})
	want := []node{
		{"unit", "", schema.Struct, 0},
		{"unit.Ready", "Ready", schema.Bool, 0},
		{"unit._", "_", schema.Uint, 1},
		{"unit.Route", "Route", schema.Array, 2},
		{"unit.Route[0]", "0", schema.Struct, 2},
		{"unit.Route[0].X", "X", schema.Int, 2},
		{"unit.Route[1]", "1", schema.Struct, 4},
		{"unit.Route[1].X", "X", schema.Int, 4},
		{"unit.Base", "Base", schema.Struct, 8},
		{"unit.Base.Speed", "Speed", schema.Float, 8},
		{"unit.Base.Size", "Size", schema.Float, 12},
		{"unit.name", "name", schema.String, 16},
		{"unit.Next", "Next", schema.Other, 32},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestChildrenCarryWhatTheirStructDeclares(t *testing.T) {
	var got []string
	for f := range schema.Of(reflect.TypeFor[unit]()).Children() {
		got = append(got, fmt.Sprintf("%s %t %t %q", f.Name, f.Exported, f.Embedded, f.Tag.Get("key")))
	}
	want := []string{
		`Ready true false "go"`, `_ false false ""`, `Route true false ""`,
		`Base true true ""`, `name false false ""`, `Next true false ""`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestChildrenAreMadeOnDemand(t *testing.T) {
	var got []string
	for f := range schema.Of(reflect.TypeFor[[1 << 30]byte]()).Children() {
		got = append(got, f.PathFrom("huge"))
		if len(got) == 2 {
			break
		}
	}
	if want := []string{"huge[0]", "huge[1]"}; !slices.Equal(got, want) {
		t.Errorf("got %q; want %q", got, want)
	}
}

func TestVisibleFollowsTheRulesOfEmbedding(t *testing.T) {
	type Extra struct{ Depth, Weight int32 }
	type outer struct {
		Size float32 // shadows Base.Size
		Base
		*Extra
	}
	var got []string
	for f, index := range schema.Of(reflect.TypeFor[outer]()).Visible() {
		got = append(got, fmt.Sprint(f.Path, index, f.Offset))
	}
	want := []string{
		"Size[0] 0", "Base[1] 4", "Base.Speed[1 0] 4", "Extra[2] 16", "Extra.Depth[2 0] 0", "Extra.Weight[2 1] 4",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestKeysKeepTheirReleasedSpelling(t *testing.T) {
	for _, c := range []struct{ name, snake, kebab string }{
		{"", "", ""},
		{"X", "x", "x"},
		{"MaxSpeed", "max_speed", "max-speed"},
		{"HTTPPort", "http_port", "httpport"},
		{"MaxHP", "max_hp", "max-hp"},
		{"UVs", "uvs", "uvs"},
		{"Vec3X", "vec3_x", "vec3-x"},
		{"XPos", "x_pos", "xpos"},
		{"MaxXPos", "max_xpos", "max-xpos"},
		{"HTTPGetURL", "http_geturl", "httpget-url"},
		{"Max_Speed", "max_speed", "max_speed"},
		{"GrößeÜberAll", "größeüber_all", "größeüber-all"},
	} {
		if got := schema.SnakeCase(c.name); got != c.snake {
			t.Errorf("SnakeCase(%q) = %q; want %q", c.name, got, c.snake)
		}
		if got := schema.KebabCase(c.name); got != c.kebab {
			t.Errorf("KebabCase(%q) = %q; want %q", c.name, got, c.kebab)
		}
	}
}

// The two patterns define the keys in version 1 files.
func TestKeysMatchTheirPatternsForEveryShortName(t *testing.T) {
	snake := regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z]{2})`)
	kebab := regexp.MustCompile(`([a-z0-9])([A-Z])`)
	var check func(name string, more int)
	check = func(name string, more int) {
		want := strings.ToLower(snake.ReplaceAllString(name, "${1}${3}_${2}${4}"))
		if got := schema.SnakeCase(name); got != want {
			t.Fatalf("SnakeCase(%q) = %q; want %q", name, got, want)
		}
		want = strings.ToLower(kebab.ReplaceAllString(name, "$1-$2"))
		if got := schema.KebabCase(name); got != want {
			t.Fatalf("KebabCase(%q) = %q; want %q", name, got, want)
		}
		if more == 0 {
			return
		}
		for _, next := range []string{"A", "b", "3", "É"} {
			check(name+next, more-1)
		}
	}
	check("", 7)
}

func TestFloatsKeepTheirBitsUnlessTheyAreNaN(t *testing.T) {
	for bits, want := range map[uint32]string{
		0x3f800000: "0000803f", // 1
		0x80000000: "00000080", // -0
		0xff800000: "000080ff", // -Inf
		0xffc00123: "0000c07f",
		0x7f800001: "0000c07f",
	} {
		if got := hex.EncodeToString(schema.AppendFloat32(nil, math.Float32frombits(bits))); got != want {
			t.Errorf("%#x gave %s; want %s", bits, got, want)
		}
	}
	for bits, want := range map[uint64]string{
		0x8000000000000000: "0000000000000080", // -0
		0x7ff0000000000000: "000000000000f07f", // +Inf
		0xfff0000000000001: "000000000000f87f",
		0x7ff8000000000001: "000000000000f87f",
	} {
		if got := hex.EncodeToString(schema.AppendFloat64(nil, math.Float64frombits(bits))); got != want {
			t.Errorf("%#x gave %s; want %s", bits, got, want)
		}
	}
}
