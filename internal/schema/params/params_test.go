package params_test

import (
	"slices"
	"testing"

	"github.com/skein/skein/internal/schema/params"
)

type shared struct {
	MaxHP int
	Size  int // shadowed
}

type behindPointer struct{ Vec3X float32 }

type settings struct {
	HTTPPort uint16
	shared
	*behindPointer
	UVs   bool
	Size  string `key:"extent"`
	cache []int
}

func TestSettingsAreSetAndReportedUnderTheirReleasedKeys(t *testing.T) {
	s := settings{behindPointer: new(behindPointer), cache: []int{1}}
	set := params.Of(&s)
	want := []string{"httpport=80", "max-hp=7", "vec3-x=1.5", "uvs=true", "extent=wide"}
	if err := set.Apply(want); err != nil {
		t.Fatal(err)
	}
	if s.HTTPPort != 80 || s.MaxHP != 7 || s.Vec3X != 1.5 || !s.UVs || s.Size != "wide" {
		t.Errorf("the struct is %+v", s)
	}
	if got := set.Assignments(); !slices.Equal(got, want) {
		t.Errorf("got %q; want %q", got, want)
	}
	if got := string(set.JSON()["httpport"]); got != "80" {
		t.Errorf("httpport is %q in JSON; want 80", got)
	}
}
