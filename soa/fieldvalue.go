package soa

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

// Bool returns the value of a [Bool] field.
//
// Like all the getters and setters, it uses the component directly unless it came from
// [ReadFields] or [WriteFields], and panics if e lacks it or the field is of another kind.
// The setters take their values from files and people, so they return an error for one that
// does not fit. They do not enforce readonly, since loading a scene must set such fields too.
func (f Field) Bool(e Entity) bool { return f.get(e, Bool).Bool() }

// SetBool sets a [Bool] field.
func (f Field) SetBool(e Entity, value bool) { f.set(e, Bool).SetBool(value) }

// Int returns the value of an [Int] or [Enum] field.
func (f Field) Int(e Entity) int64 {
	v := f.get(e, Int, Enum)
	if v.CanUint() {
		return int64(v.Uint())
	}
	return v.Int()
}

// SetInt sets an [Int] or [Enum] field.
func (f Field) SetInt(e Entity, value int64) error {
	v := f.set(e, Int, Enum)
	switch {
	case f.f.kind == Enum && (value < 0 || value >= int64(len(f.f.choices))):
		return fmt.Errorf("%v has no choice number %d; it has %d", f.f, value, len(f.f.choices))
	case v.CanUint():
		v.SetUint(uint64(value))
		return nil
	}
	if err := f.f.checkNumber(float64(value), v.OverflowInt(value)); err != nil {
		return err
	}
	v.SetInt(value)
	return nil
}

// Uint returns the value of a [Uint] field.
func (f Field) Uint(e Entity) uint64 { return f.get(e, Uint).Uint() }

// SetUint sets a [Uint] field.
func (f Field) SetUint(e Entity, value uint64) error {
	v := f.set(e, Uint)
	if err := f.f.checkNumber(float64(value), v.OverflowUint(value)); err != nil {
		return err
	}
	v.SetUint(value)
	return nil
}

// Float returns the value of a [Float] field.
func (f Field) Float(e Entity) float64 { return f.get(e, Float).Float() }

// SetFloat sets a [Float] field to the nearest value that it can hold.
func (f Field) SetFloat(e Entity, value float64) error {
	v := f.set(e, Float)
	checked := value
	overflows := false
	if v.Kind() == reflect.Float32 {
		// A bound such as 0.1 must admit the float32 that it was stored as, which lies just beyond it.
		if clamped := max(f.f.lo, min(f.f.hi, value)); float32(clamped) == float32(value) {
			checked = clamped
		}
		overflows = math.IsInf(float64(float32(value)), 0) && !math.IsInf(value, 0)
	}
	if err := f.f.checkNumber(checked, overflows); err != nil {
		return err
	}
	v.SetFloat(value)
	return nil
}

// Text returns the value of a [String] field, or the name of an [Enum] field's
// value, which is empty if it has none.
func (f Field) Text(e Entity) string {
	if f.f.kind != Enum {
		return f.get(e, String).String()
	}
	if i := f.Int(e); i >= 0 && i < int64(len(f.f.choices)) {
		return f.f.choices[i]
	}
	return ""
}

// SetText sets a [String] field, or an [Enum] field by the name of a value.
func (f Field) SetText(e Entity, value string) error {
	if f.f.kind != Enum {
		f.set(e, String).SetString(value)
		return nil
	}
	i := slices.Index(f.f.choices, value)
	if i < 0 {
		return fmt.Errorf("%v cannot be %q; choose one of %s", f.f, value, strings.Join(f.f.choices, ", "))
	}
	return f.SetInt(e, int64(i))
}

// Entity returns the value of an [EntityRef] field.
func (f Field) Entity(e Entity) Entity { return *asEntity(f.get(e, EntityRef)) }

// SetEntity sets an [EntityRef] field.
func (f Field) SetEntity(e, value Entity) { *asEntity(f.set(e, EntityRef)) = value }

// UUID returns the value of an [AssetRef] field.
func (f Field) UUID(e Entity) [16]byte { return asAsset(f.get(e, AssetRef)).UUID() }

// SetUUID sets an [AssetRef] field.
func (f Field) SetUUID(e Entity, value [16]byte) { asAsset(f.set(e, AssetRef)).SetUUID(value) }

// asAsset returns a pointer to v, which is an addressable field of the kind AssetRef.
func asAsset(v reflect.Value) AssetReference {
	ref, _ := reflect.TypeAssert[AssetReference](v.Addr())
	return ref
}

// checkNumber returns why f cannot be set to a value, or nil. The caller says whether it overflows f's type.
func (f *field) checkNumber(value float64, overflows bool) error {
	switch {
	case overflows:
		return fmt.Errorf("%v cannot hold %v: it has type %v", f, value, f.typ.Kind())
	case f.ranged && (value < f.lo || value > f.hi || math.IsNaN(value)):
		return fmt.Errorf("%v cannot be %v; keep it from %v to %v", f, value, f.lo, f.hi)
	}
	return nil
}

// get returns e's field for reading. It must be of one of the kinds.
func (f Field) get(e Entity, kinds ...Kind) reflect.Value { return f.locate(e, kinds, false) }

// set is like get, but for writing, and so marks the entity's chunk as changed.
func (f Field) set(e Entity, kinds ...Kind) reflect.Value { return f.locate(e, kinds, true) }

// locate checks the kind and the access, and returns the field where it lies in memory.
func (f Field) locate(e Entity, kinds []Kind, write bool) reflect.Value {
	c := f.f.owner
	switch {
	case !slices.Contains(kinds, f.f.kind):
		c.fail("has a field %v of type %v, which this method does not fit; choose one by Field.Kind", f.f, f.f.typ)
	case f.detached != nil && f.f.inElement:
		return f.within(pointerTo[listHeader](f.detached))
	case f.detached != nil:
		return f.f.valueWithin(f.detached)
	case write:
		c.checkWrite(f.access, f.write, e)
	default:
		c.checkRead(f.access, e)
	}
	var first *column
	var row int
	switch {
	case c.singleton != nil:
		first = c.firstColumnOf(c.singleton)
	case write:
		first, row = c.locateForWrite(e)
	default:
		first, row = c.mustLocate(e)
	}
	if f.f.inElement {
		return f.within(first.listAt(row))
	}
	return f.f.valueIn(&c.columns(first)[f.f.column], row)
}
