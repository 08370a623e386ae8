package jsonfile_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/skein/skein/internal/format/jsonfile"
)

func check(document string) error {
	r := jsonfile.NewReader("a.json", []byte(document))
	r.SkipObject()
	return r.End()
}

func nested(depth int) string {
	return `{"a": ` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}"
}

func TestFaultsNameLinePathAndRemedy(t *testing.T) {
	for document, want := range map[string]string{
		"":                           "a.json:1: the file ends where an object should be",
		"[]":                         "a.json:1: there is [ where an object should be",
		"{}\n,":                      "a.json:2: there is , where the end of the file should be",
		"{} {}":                      "a.json:1: there is { where the end of the file should be",
		"{\r// note\r}":              "a.json:2: JSON allows no comments; remove it",
		"{\"a\": 1 # note\n}":        "a.json:1: JSON allows no comments; remove it",
		"{\"a\": [\r\n<<<<<<< HEAD":  "a.json:2: a[0]: this is the mark of a merge conflict; resolve it",
		"{\"a\": [1,\n]}":            "a.json:1: a: JSON allows no comma before ']'; remove it",
		`{"a": [1,, 2]}`:             "a.json:1: a[1]: there is , where a value should be",
		`{"a": [1 2]}`:               "a.json:1: a: there is 2 where a comma or ] should be",
		`{"a": [1}`:                  "a.json:1: a: there is } where a comma or ] should be",
		"{\"a\": 1\n\"b\": 2}":       `a.json:2: there is "b" where a comma or } should be`,
		`{"a" 1}`:                    "a.json:1: a: there is 1 where a colon should be",
		`{"a": }`:                    "a.json:1: a: there is } where a value should be",
		`{a: 1}`:                     "a.json:1: there is a where a key in double quotes should be",
		`{"a": True}`:                "a.json:1: a: there is True where a value should be",
		`{"a": nul}`:                 "a.json:1: a: there is nul where a value should be",
		`{"a": 1.}`:                  "a.json:1: a: there is 1. where a number should be",
		`{"0": [{"1/~": 007}]}`:      "a.json:1: 0[0].1/~: there is 007 where a number should be",
		`{"a": {"b": 1, "\u0062":2}`: `a.json:1: a.b: the key "b" comes twice; keep one`,
		`{"a": "C:\dir"}`:            `a.json:1: a: this string has a bad escape; write a backslash as \\`,
		"{\"a\": \"gr\xfcn\"}":       "a.json:1: a: this string is not UTF-8; save the file as that",
		"{\"a\": \"b,\n}":            "a.json:1: a: this string has no closing quote on its line",
		`{"a\n": [`:                  "a.json:1: a\ufffd: the file ends where a value should be",

		nested(jsonfile.MaxDepth + 1): "a.json:1: a" + strings.Repeat("[0]", 11) + ": it nests more than 200 deep",
		nested(20_000):                "a.json:1: a" + strings.Repeat("[0]", 11) + ": it nests more than 200 deep",
	} {
		if err := check(document); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.60q gives %v; want %s", document, err, want)
		}
	}
}

func TestKeyWithNoColonIsNotPassedOn(t *testing.T) {
	r := jsonfile.NewReader("a.json", []byte(`{"name: "Bob"}`))
	r.Object(func(key []byte) { r.Unknown(key, "name") })
	if err := r.End(); err == nil || !strings.HasSuffix(err.Error(), "there is Bob where a colon should be") {
		t.Errorf("the error is %v", err)
	}
}

func TestOnlyDepthCountsTowardsTheLimit(t *testing.T) {
	for _, document := range []string{
		nested(jsonfile.MaxDepth),
		`{"a": [` + strings.Repeat("[], ", 300) + `[]]}`,
		`{"a": "` + strings.Repeat("[", 300) + `"}`,
	} {
		if err := check(document); err != nil {
			t.Error(err)
		}
	}
}

func TestEscapesAndHalvesOfSurrogatePairs(t *testing.T) {
	for quoted, want := range map[string]string{
		`"\/\b\f\u0000ü"`:      "/\b\f\x00ü",
		`"\ud83d\uDE00"`:       "😀",
		`"\ud83d"`:             "\ufffd",
		`"\ude00\ud83dx"`:      "\ufffd\ufffdx",
		`"\ud83d\n"`:           "\ufffd\n",
		`"\ud83d\ud83d\ude00"`: "\ufffd😀",
	} {
		r := jsonfile.NewReader("a.json", []byte(quoted))
		if got := string(r.Text()); got != want || r.End() != nil {
			t.Errorf("%s gives %q, %v; want %q", quoted, got, r.Err(), want)
		}
	}
}

func TestSecondReadingKnowsItsPlaceInTheWholeFile(t *testing.T) {
	r := jsonfile.NewReader("a.json", []byte("[0,\n{\"id\":\n18446744073709551615}]"))
	var place jsonfile.Place
	r.Array(func(int) {
		place = r.Place()
		r.Skip()
	})
	fork := r.Fork()
	fork.Seek(place)
	fork.Object(func([]byte) { fork.Fail("%s is taken", fork.Number()) })
	const want = "a.json:3: [1].id: 18446744073709551615 is taken"
	if err := fork.Err(); err == nil || err.Error() != want || r.End() != nil {
		t.Errorf("the fork has the error %v, and the original %v", err, r.Err())
	}
}

func FuzzReader(f *testing.F) {
	f.Add(`{"a": [1, -2.5e3, true, null, {"b\u00fc": "\ud83d"}]}`)
	f.Fuzz(func(t *testing.T, inside string) {
		document := `{"a": ` + inside + "}"
		err := check(document)
		if err == nil && !json.Valid([]byte(document)) {
			t.Error("it is accepted, and is not JSON")
		}
		if err != nil && (!strings.HasPrefix(err.Error(), "a.json:") || strings.Contains(err.Error(), "\n")) {
			t.Errorf("the error is %q", err)
		}
	})
}
