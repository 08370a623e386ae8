package numcsv_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/format/numcsv"
)

func TestWrittenRowsComeBackAsAGroupWithZerosForWhatIsMissing(t *testing.T) {
	var file strings.Builder
	simtest.Must(t, numcsv.WriteRows(&file, []string{"y", "x"}, func(row func(values ...float32)) {
		row(0.1, -2)
		row(3, 1e-30)
	}))
	wanted := numcsv.Options{Required: []string{"x", "y"}, Optional: []string{"z"}, MaxRows: 2}
	table, err := numcsv.Read("a.csv", strings.NewReader(file.String()), wanted)
	simtest.Must(t, err)
	simtest.Equal(t, "the group", table.Group("x", "y", "z"), [][]float32{{-2, 1e-30}, {0.1, 3}, {0, 0}})
	simtest.Equal(t, "a group that is all missing", table.Group("u", "v"), [][]float32{nil, nil})
}

func TestRowOfTheWrongLengthPanics(t *testing.T) {
	simtest.Panics(t, "has 1 values for 2 columns", func() {
		_ = numcsv.WriteRows(io.Discard, []string{"x", "y"}, func(row func(values ...float32)) { row(1) })
	})
}

func TestListOfIgnoredColumnsIsBounded(t *testing.T) {
	table := numcsv.Table{Ignored: []string{"id", strings.Repeat("n", 50)}}
	simtest.Equal(t, "long names", table.ListIgnored(), `"id" "`+strings.Repeat("n", 40)+`"`)
	table.Ignored = slices.Repeat([]string{"a"}, 23)
	simtest.Equal(t, "many names", table.ListIgnored(), strings.Repeat(`"a" `, 20)+"and 3 more")
}
