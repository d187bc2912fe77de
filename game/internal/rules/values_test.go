package rules

import (
	"encoding/binary"
	"math"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"testing"
)

func TestValuesSentByDMAHaveNoPaddingAndFitTheBus(t *testing.T) {
	var w World
	for _, v := range []any{Object{}, Sight{}, Target{}, Output{}, w.Random} {
		size := int(reflect.TypeOf(v).Size())
		if size%16 != 0 || binary.Size(v) != size {
			t.Errorf("%T takes %d bytes, of which %d are fields; want a multiple of 16, all fields", v, size, binary.Size(v))
		}
	}
	if binary.Size(w.Status) != 4*len(StatusFields()) || len(StatusFields()) != StatusWords {
		t.Errorf("Status has %d fields in %d words; each must be one word", len(StatusFields()), StatusWords)
	}
}

func TestWorldHoldsNoPointers(t *testing.T) {
	var walk func(reflect.Type, string)
	walk = func(typ reflect.Type, path string) {
		switch kind := typ.Kind(); {
		case kind == reflect.Struct:
			for i := range typ.NumField() {
				walk(typ.Field(i).Type, path+"."+typ.Field(i).Name)
			}
		case kind == reflect.Array:
			walk(typ.Elem(), path)
		case kind > reflect.Float64:
			t.Errorf("%s is a %s, which a copy would share", path, kind)
		}
	}
	walk(reflect.TypeFor[World](), "World")
}

func TestFieldsNameTheWords(t *testing.T) {
	o, s := Object{VY: 1.5, HP: 7}, Status{StageTicks: 9}
	s.UI.Held[3] = 4
	for _, c := range []struct {
		fields []Field
		words  []uint32
		field  Field
		want   uint32
	}{
		{ObjectFields(), o.Words()[:], Field{"vy", true}, math.Float32bits(1.5)},
		{ObjectFields(), o.Words()[:], Field{"hp", false}, 7},
		{StatusFields(), s.Words()[:], Field{"stage_ticks", false}, 9},
		{StatusFields(), s.Words()[:], Field{"ui.held.3", false}, 4},
	} {
		if i := slices.Index(c.fields, c.field); i < 0 || c.words[i] != c.want {
			t.Errorf("%v is not the word that holds %d, among %v", c.field, c.want, c.fields)
		}
	}
}

func TestNamesParseBack(t *testing.T) {
	for kind := Ship + 1; kind < Kinds; kind++ {
		if id, ok := ParseID(MakeID(kind, 12).String()); !ok || id.Kind() != kind || id.Number() != 12 {
			t.Errorf("%s parses as %s", MakeID(kind, 12), id)
		}
	}
	for _, name := range []string{"", "7", "_1", "tlv1", "tlv1_", "tlv1_-1", "tlv1_16777216", "ship_0", "rock_3"} {
		if id, ok := ParseID(name); ok {
			t.Errorf("%q parses as %s", name, id)
		}
	}
}

func TestAnglesAgreeWithTheMathPackage(t *testing.T) {
	for degrees := int32(-turn); degrees <= turn; degrees++ {
		sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
		if math.Abs(float64(Sin(degrees))-sin) > 1e-7 || math.Abs(float64(Cos(degrees))-cos) > 1e-7 {
			t.Errorf("%d° has sine %g and cosine %g, want %g and %g", degrees, Sin(degrees), Cos(degrees), sin, cos)
		}
		if got := bearing(polar(degrees, 50)); got != wrap(degrees) {
			t.Errorf("the bearing of %d° is %d", degrees, got)
		}
	}
	if vx, _ := polar(down, 4); math.Signbit(float64(vx)) {
		t.Error("falling straight down has vx = -0, which a log would print with its sign")
	}
}

func TestNoMultiplyIsFusedOnARM(t *testing.T) {
	if os.Getenv("DANDY_LONG") == "" {
		t.Skip("compiles for arm64; set DANDY_LONG=1")
	}
	build := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S", ".", "../bot")
	build.Env = append(os.Environ(), "GOARCH=arm64")
	listing, err := build.CombinedOutput()
	if err != nil || !regexp.MustCompile(`\tFMULS`).Match(listing) {
		t.Fatalf("no listing: %v\n%.500s", err, listing)
	}
	for _, line := range regexp.MustCompile(`.*\tFN?M(ADD|SUB).*`).FindAll(listing, -1) {
		t.Errorf("fused: %s", line)
	}
}
