package trace

import (
	"math"
	"strconv"
)

// A Kind is the type of a value.
type Kind uint8

// The kinds of value. Their numbers are part of the file format.
const (
	Absent Kind = iota
	Int
	Uint
	Float32
	Float64
	Bool
	Text
)

// A Value is one field's content. Floats keep their bits and integers their 64
// bits. The zero Value is absent.
type Value struct {
	Kind Kind
	Bits uint64 // two's complement, IEEE 754 bits of the kind's width, or 0 and 1
	Text string // for kind Text, whose Bits are 0
}

// IntValue returns a value of kind Int.
func IntValue(v int64) Value { return Value{Kind: Int, Bits: uint64(v)} }

// UintValue returns a value of kind Uint.
func UintValue(v uint64) Value { return Value{Kind: Uint, Bits: v} }

// Float32Value returns a value of kind Float32.
func Float32Value(v float32) Value { return Value{Kind: Float32, Bits: uint64(math.Float32bits(v))} }

// Float64Value returns a value of kind Float64.
func Float64Value(v float64) Value { return Value{Kind: Float64, Bits: math.Float64bits(v)} }

// TextValue returns a value of kind Text.
func TextValue(v string) Value { return Value{Kind: Text, Text: v} }

// BoolValue returns a value of kind Bool.
func BoolValue(v bool) Value {
	if v {
		return Value{Kind: Bool, Bits: 1}
	}
	return Value{Kind: Bool}
}

// Number returns the nearest float64, and whether v is a number.
func (v Value) Number() (float64, bool) {
	switch v.Kind {
	case Int:
		return float64(int64(v.Bits)), true
	case Uint:
		return float64(v.Bits), true
	case Float32:
		return float64(math.Float32frombits(uint32(v.Bits))), true
	case Float64:
		return math.Float64frombits(v.Bits), true
	default:
		return 0, false
	}
}

// String returns the shortest text that reads back as the same value of the
// same kind. An absent value is empty.
func (v Value) String() string {
	switch v.Kind {
	case Int:
		return strconv.FormatInt(int64(v.Bits), 10)
	case Uint:
		return strconv.FormatUint(v.Bits, 10)
	case Float32:
		return formatFloat(float64(math.Float32frombits(uint32(v.Bits))), 32)
	case Float64:
		return formatFloat(math.Float64frombits(v.Bits), 64)
	case Bool:
		return strconv.FormatBool(v.Bits != 0)
	default:
		return v.Text
	}
}

// formatFloat uses an exponent where JavaScript and JSON encoders do.
func formatFloat(f float64, width int) string {
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.FormatFloat(f, 'e', -1, width)
	}
	return strconv.FormatFloat(f, 'f', -1, width)
}
