package tabular_test

import (
	"fmt"
	"io"
	"log/slog"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/skein/skein/internal/dev/simtest"
	"github.com/skein/skein/internal/platform/machine"
	"github.com/skein/skein/internal/schema/tabular"
	"github.com/skein/skein/soa"
	"github.com/skein/skein/systems"
)

// warnings is a log that keeps its messages.
type warnings struct{ strings.Builder }

func (w *warnings) logger() *slog.Logger { return slog.New(slog.NewTextHandler(w, nil)) }

// readXY reads the columns x, y and perhaps z, as a set-up that takes those would.
func readXY(name string, r io.Reader, frame string) (im *tabular.Import, warned string, err error) {
	var log warnings
	im, err = tabular.Open(r, tabular.Options{
		Name:     name,
		Required: []string{"x", "y"},
		Optional: []string{"z"},
		Frame:    frame,
		Capacity: machine.Capacity{Most: 100, Why: "the limit"},
		Log:      log.logger(),
	})
	if err == nil {
		err = im.Apply(systems.NewSchedule(soa.NewWorld(), systems.Config{}))
	}
	return im, log.String(), err
}

func utf16(order unicode.Endianness, bom unicode.BOMPolicy, text string) string {
	encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(text)
	return encoded
}

func TestEveryFormLoadsLikeTheCleanFile(t *testing.T) {
	const clean = "x,y\n1.5,-2\n0.001,4\n"
	tabbed := strings.ReplaceAll(clean, ",", "\t")
	for form, c := range map[string]struct{ text, ignored string }{
		"clean":                    {clean, ""},
		"no final newline":         {strings.TrimSpace(clean), ""},
		"order, case and padding":  {" Y , X \n -2 , +1.5\u00a0\n4,1E-3\n", ""},
		"extra columns":            {"id,x,Note,y\n1,1.5,\"a, \"\"b\"\"\nc\",-2\n2,.001,5\" tall,4\n", "Note"},
		"pandas index":             {",x,y\n0,1.5,-2.0\n1,0.001,4.0\n", ""},
		"R write.csv":              {"\"\",\"x\",\"y\"\n\"1\",1.5,-2\n\"2\",0.001,4\n", ""},
		"R write.table":            {"\"x\" \"y\"\n\"1\" 1.5 -2\n\"2\" 0.001 4\n", ""},
		"NumPy savetxt":            {"# x y\n1.5e+00  -2e0\n  1e-03\t4\n", ""},
		"BOM and CRLF":             {"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), ""},
		"lone CR":                  {strings.ReplaceAll(clean, "\n", "\r"), ""},
		"UTF-16 with tabs":         {utf16(unicode.LittleEndian, unicode.UseBOM, tabbed), ""},
		"UTF-16 with no BOM":       {utf16(unicode.BigEndian, unicode.IgnoreBOM, clean), ""},
		"UTF-16 LE with no BOM":    {utf16(unicode.LittleEndian, unicode.IgnoreBOM, clean), ""},
		"decimal commas":           {"sep=;\nx;y\n1,5;−2\n1,0E-3;4\n", ""},
		"quoted":                   {"\"x\" , \"y\"\n\"1,5\" ,\"-2\"\n\" 0,001\",\"4\"\n", ""},
		"blank rows and cells":     {"\n,,\nx,y,,\n\n1.5,-2,,\n,,,\n  \n0.001,4\n\n\x1a", ""},
		"title and comments":       {"Run 7: x, y and more\n# \"seed 3\n# x,y\nx,y\n1.5,-2\n# half way\n0.001,4\n", ""},
		"title that names columns": {"positions x y of the boids\nx,y\n1.5,-2\n0.001,4\n", ""},
		"units":                    {"x (m),y [m]\n1.5,-2\n0.001,4\n", ""},
		"full names":               {"position.x,Position.Y\n1.5,-2\n0.001,4\n", ""},
		"a title that is a number": {"2024\n" + clean, ""},
		"a time for each entity":   {"id,t,x,y\n1,7,1.5,-2\n2,9,0.001,4\n", ""},
		"a comment like a row":     {"x,y\n1.5,-2\n#3,4\n0.001,4\n", "line 3 and any like it begin with #"},
		"perhaps thousands":        {"x,y\n\"1,500\",-2\n\"0,001\",4\n", "if it marks thousands"},
		"Latin-1":                  {"x,y,gr\xf6\xdfe\n1.5,-2,\xe4\n0.001,4,\n", "xdfe"},
	} {
		im, warned, err := readXY("f.csv", iotest.OneByteReader(strings.NewReader(c.text)), "")
		simtest.Must(t, err)
		simtest.Equal(t, form, fmt.Sprint(im.Rows, im.Columns), "2 map[x:[1.5 0.001] y:[-2 4]]")
		if !strings.Contains(warned, c.ignored) || c.ignored == "" && warned != "" {
			t.Errorf("%s warned %q; want it to ignore %q", form, warned, c.ignored)
		}
	}
}

func TestBadFileNamesTheCauseAndThePlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "f.csv: the file is empty",
		"1,2\n3,4\n":             "f.csv: no header names the columns",
		"title\nx,z\n1,2\n":      "f.csv, line 2: the header has no column y",
		"x,y,X\n":                "line 1: the header has the column x twice",
		"x,y\n1,2\n\n3,\n":       "f.csv, line 4, column 2 (y): the cell is empty",
		"x,y\r\n1\r\n":           "line 2, column 2 (y): the row ends before this cell",
		"x,y\n1,two\n":           `line 2, column 2 (y): "two" is not a number`,
		"x,y\n1,2\n#DIV/0!,2":    `line 3, column 1 (x): "#DIV/0!" is not a number`,
		"x,y\n#N/A,2\n":          `"#N/A" is not a number`,
		"y,x\n1,NaN\n":           `column 2 (x): "NaN" is not a finite number`,
		"x,y\n-inf,1\n":          `"-inf" is not a finite number`,
		"x,y\n1e39,1\n":          `"1e39" is too large`,
		"x,y\n1,5,2\n":           "line 2: it has 3 cells, and the header has 2",
		"x;y\n1,5;1.234\n":       "no thousands separators",
		"x,y\n\"1,2\n3,4\n":      "line 2: a quotation mark is never closed",
		"a,b\n1,2\n":             `it needs x, y, and has "a" "b"; say which is which with --column x=HEADER`,
		"\x1f\x8b\x08 cut short": "f.csv: cannot read it",
		"PK\x03\x04 and so on":   "save it as plain CSV",

		"x,y\n" + strings.Repeat("1,2\n", 101): "line 102: there are more than 100 rows, the limit",
		strings.Repeat("x", 2<<20):             "line 1: it is over 1 MiB long",
	} {
		_, _, err := readXY("f.csv", strings.NewReader(text), "")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gave %v; want %q", text, err, want)
		}
	}
}
