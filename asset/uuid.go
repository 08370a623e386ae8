package asset

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
)

// UUID identifies an asset wherever its file is. The zero value is none.
type UUID [16]byte

// newUUID returns a random UUID.
func newUUID() (id UUID) {
	_, _ = rand.Read(id[:]) // it never fails
	return id.stamped(4)
}

// derive returns the UUID that always goes with a name. Stored files depend on it.
func derive(space, name string) UUID {
	sum := sha256.Sum256([]byte("skein\x00" + space + "\x00" + name))
	return UUID(sum[:16]).stamped(8)
}

func (id UUID) stamped(version byte) UUID {
	id[6], id[8] = id[6]&0x0f|version<<4, id[8]&0x3f|0x80
	return id
}

// String returns the usual form, with four hyphens.
func (id UUID) String() string {
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}

// MarshalText returns what [UUID.String] does.
func (id UUID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText takes 32 hexadecimal digits, with or without hyphens.
func (id *UUID) UnmarshalText(text []byte) error {
	raw, err := hex.DecodeString(strings.ReplaceAll(string(text), "-", ""))
	if err != nil || len(raw) != len(id) {
		return fmt.Errorf("%.60q is not a UUID, which has 32 hexadecimal digits", text)
	}
	*id = UUID(raw)
	return nil
}
