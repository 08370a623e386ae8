package flat_test

import (
	"encoding/hex"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/skein/skein/internal/schema/flat"
)

type order struct {
	Urgent bool // followed by padding
	Route  [2]struct{ X float32 }
	None   [0]int
	_      uint8
	Weight float64
}

func TestShapeAndBytesKeepTheirStoredForm(t *testing.T) {
	codec, err := flat.New[order]()
	if err != nil {
		t.Fatal(err)
	}
	if got, want := codec.Shape(), "{bool [2]{float32} [0] uint8 float64}"; got != want {
		t.Errorf("the shape is %q; want %q", got, want)
	}
	value := order{Urgent: true, Weight: -2}
	value.Route[0].X = 1
	if got := codec.Decode(codec.Append(nil, &value)); got != value {
		t.Errorf("decoded %v; want %v", got, value)
	}

	value.Route[1].X = math.Float32frombits(0xffc00123)
	value.Weight = math.NaN()
	want := "01" + "0000803f" + "0000c07f" + "00" + "000000000000f87f"
	if got := hex.EncodeToString(codec.Append(nil, &value)); got != want || codec.Size() != len(want)/2 {
		t.Errorf("encoded %s with a size of %d; want %s", got, codec.Size(), want)
	}
}

type mesh uint32

func (*mesh) SetUUID([16]byte) {}

func errorOf[T any]() error {
	_, err := flat.New[T]()
	return err
}

func TestTypeThatIsNotFlatIsRefusedWithItsPlace(t *testing.T) {
	type chat struct{ Lines [2]struct{ Text string } }
	type look struct{ Mesh mesh }
	for want, err := range map[string]error{
		"flat_test.chat.Lines[0].Text has type string": errorOf[chat](),
		"flat_test.look.Mesh refers to an asset":       errorOf[look](),
		"takes 65537 bytes":                            errorOf[[flat.MaxSize + 1]byte](),
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}
