// Package params turns the fields of a struct into KEY=VALUE settings.
//
// A field's key is its name in kebab case, or its tag "key", and its tag "help" describes
// it. Embedded structs lend their fields. A field can be a bool, a number, a string, or a
// type with MarshalText and UnmarshalText.
package params

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/skein/skein/internal/schema"
)

// Set is the fields of one struct.
type Set []Param

// Param is one field.
type Param struct {
	Key, Help string
	Branch    string // its tag "branch": "ok", "no" or empty
	kind      schema.Kind
	value     reflect.Value // the field itself, which can be set
}

// text is a type that chooses its own form, whatever its kind.
type text interface {
	encoding.TextMarshaler
	encoding.TextUnmarshaler
}

// Of returns the exported fields of the struct that p points to. It panics if there is one
// that cannot be set from text.
func Of[P any](p *P) (set Set) {
	v := reflect.ValueOf(p).Elem()
	root := schema.Of(v.Type())
	if root.Kind != schema.Struct {
		panic(fmt.Sprintf("parameters of type %v; use a struct", root.Type))
	}
	for f, index := range root.Visible() {
		if !f.Exported || f.Embedded && f.Kind == schema.Struct {
			continue
		}
		param := Param{
			Key:    cmp.Or(f.Tag.Get("key"), schema.KebabCase(f.Name)),
			Help:   f.Tag.Get("help"),
			Branch: f.Tag.Get("branch"),
			kind:   f.Kind,
			value:  v.FieldByIndex(index),
		}
		if !param.usable() {
			panic(fmt.Sprintf("parameter %s has type %v; "+
				"use a bool, number or string, or give it MarshalText and UnmarshalText", f.Name, f.Type))
		}
		if !slices.Contains([]string{"", "ok", "no"}, param.Branch) {
			panic(fmt.Sprintf(`parameter %s has the tag branch:%q; use "ok" or "no"`, f.Name, param.Branch))
		}
		set = append(set, param)
	}
	return set
}

func (p Param) text() (text, bool) { return reflect.TypeAssert[text](p.value.Addr()) }

// usable reports whether the field can be set from text.
func (p Param) usable() bool {
	switch p.kind {
	case schema.Bool, schema.Int, schema.Uint, schema.Float, schema.String:
		return true
	default:
		_, isText := p.text()
		return isText
	}
}

// Apply takes assignments of the form KEY=VALUE, in order.
func (s Set) Apply(assignments []string) error {
	for _, assignment := range assignments {
		key, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return fmt.Errorf("the setting %q has no value; write KEY=VALUE", assignment)
		}
		i := slices.IndexFunc(s, func(p Param) bool {
			return strings.EqualFold(p.Key, strings.ReplaceAll(strings.TrimSpace(key), "_", "-"))
		})
		if i < 0 {
			return s.unknown(key)
		}
		if err := s[i].set(strings.TrimSpace(value)); err != nil {
			return fmt.Errorf("%s cannot be %q: %w", s[i].Key, value, err)
		}
	}
	return nil
}

func (s Set) unknown(key string) error {
	if len(s) == 0 {
		return fmt.Errorf("unknown setting %q; there are none", key)
	}
	var keys []string
	for _, p := range s {
		keys = append(keys, p.Key)
	}
	return fmt.Errorf("unknown setting %q; choose from %s", key, strings.Join(keys, ", "))
}

func (p Param) set(value string) error {
	v := p.value
	if t, ok := p.text(); ok {
		return t.UnmarshalText([]byte(value)) //nolint:wrapcheck // Apply names the key
	}
	switch p.kind {
	case schema.Float:
		x, err := strconv.ParseFloat(value, v.Type().Bits())
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return errors.New("give a finite number, such as 1.5")
		}
		v.SetFloat(x)
	case schema.Int:
		n, err := strconv.ParseInt(value, 10, v.Type().Bits())
		if err != nil {
			return fmt.Errorf("give a whole number that fits an %v", v.Kind())
		}
		v.SetInt(n)
	case schema.Uint:
		n, err := strconv.ParseUint(value, 10, v.Type().Bits())
		if err != nil {
			return fmt.Errorf("give a whole number, 0 or more, that fits a %v", v.Kind())
		}
		v.SetUint(n)
	case schema.Bool:
		b, err := strconv.ParseBool(value)
		if err != nil {
			return errors.New("give true or false")
		}
		v.SetBool(b)
	default:
		v.SetString(value)
	}
	return nil
}

// String returns the value in the form that [Set.Apply] takes. It is empty for a value
// that marshals to nothing, which means that it is not set.
func (p Param) String() string {
	if t, ok := p.text(); ok {
		b, _ := t.MarshalText() // a value that cannot be shown counts as not set
		return string(b)
	}
	switch v := p.value; p.kind {
	case schema.Int: // by kind, since a String method need not give what Apply takes
		return strconv.FormatInt(v.Int(), 10)
	case schema.Uint:
		return strconv.FormatUint(v.Uint(), 10)
	case schema.Float:
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	default:
		return fmt.Sprint(v)
	}
}

// Assignments returns what would set another struct to the same values.
func (s Set) Assignments() (all []string) {
	for _, p := range s {
		if _, isText := p.text(); !isText || p.String() != "" {
			all = append(all, p.Key+"="+p.String())
		}
	}
	return all
}

// JSON returns the values as JSON numbers, bools and strings.
func (s Set) JSON() map[string]json.RawMessage {
	values := map[string]json.RawMessage{}
	for _, p := range s {
		value := []byte(p.String())
		if _, isText := p.text(); isText || p.kind == schema.String || !json.Valid(value) {
			value, _ = json.Marshal(p.String()) // every string can be marshalled
		}
		values[p.Key] = value
	}
	return values
}
