package scene_test

import (
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/soa"
)

type errand struct {
	Target soa.Entity
	Note   string
}

func TestListsAndTheLinksInThemSurviveSaving(t *testing.T) {
	folder := simtest.NewFolder(t)
	text := wrap(
		`{"id": "1", "components": {"errands": [{"target": "2", "note": "a"}, {}, {"target": "1"}], "marks": []}},
		{"id": "2", "components": {"errands": [{"note": "b"}], "marks": [3, 0]}}`,
	)
	for range 2 {
		r := newRig(t, folder)
		errands, marks := soa.List[errand](r.world, "errands"), soa.List[uint8](r.world, "marks")
		e := r.load(text)
		simtest.Equal(
			t,
			"errands",
			simtest.Get(t, errands, e[0]),
			[]errand{{Target: e[1], Note: "a"}, {}, {Target: e[0]}},
		)
		simtest.Equal(t, "the other's", simtest.Get(t, errands, e[1]), []errand{{Note: "b"}})
		simtest.Equal(
			t,
			"marks",
			[][]uint8{simtest.Get(t, marks, e[0]), simtest.Get(t, marks, e[1])},
			[][]uint8{{}, {3, 0}},
		)
		text = r.saved()

		_, err := r.try(strings.Replace(text, "[3, 0]", "[3, 300]", 1))
		simtest.Fails(t, err, "marks[1]")
	}
}
