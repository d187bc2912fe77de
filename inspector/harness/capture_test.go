package harness

import (
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// sample is what testdata/v1.pad holds.
func sample() *Capture {
	c := &Capture{Rules: 1, Seed: 4000000000, Level: 3, Frames: make([]Input, 300)}
	c.Frames[0].Buttons = 1 << 8
	for i := 10; i < 200; i++ {
		c.Frames[i].Buttons = 1<<2 | 1<<4
		c.Frames[i].Pointers[7] = Pointer{X: int16(100 - i), Y: 239, Down: true}
	}
	c.Frames[299].Pointers[0] = Pointer{X: -32768, Y: 32767, Down: true}
	return c
}

func TestVersionOneStillReads(t *testing.T) {
	file, err := os.ReadFile("testdata/v1.pad")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := ReadCapture(file); err != nil || !reflect.DeepEqual(got, sample()) {
		t.Errorf("error %v, capture %+v", err, got)
	}
}

func randomFrames(rng *rand.Rand, n int) []Input {
	frames := make([]Input, n)
	var now Input
	for i := range frames {
		switch rng.IntN(5) {
		case 0:
			now.Buttons = rng.Uint32()
		case 1:
			now.Pointers[rng.IntN(MaxPointers)] = Pointer{X: int16(rng.Uint32()), Y: int16(rng.Uint32()), Down: rng.IntN(2) == 0}
		}
		frames[i] = now
	}
	return frames
}

func TestAnyInputComesBackAsWritten(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := range 100 {
		want := &Capture{Rules: 1, Seed: rng.Uint32(), Level: n % 6, Frames: randomFrames(rng, n)}
		if got, err := ReadCapture(want.Encode()); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%d frames: error %v", n, err)
		}
	}
}

func TestEveryCutAndEveryFlippedBitIsRefused(t *testing.T) {
	file := sample().Encode()
	for n := range file {
		if _, err := ReadCapture(file[:n]); err == nil {
			t.Errorf("cut to %d bytes, it still reads", n)
		}
		for bit := range 8 {
			flipped := slices.Clone(file)
			flipped[n] ^= 1 << bit
			if _, err := ReadCapture(flipped); err == nil {
				t.Errorf("with bit %d of byte %d flipped, it still reads", bit, n)
			}
		}
	}
}

func sealed(body []byte) []byte {
	file := append([]byte(captureMagic), body...)
	return binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file))
}

func TestARefusalSaysWhy(t *testing.T) {
	whole := sample().Encode()
	for want, file := range map[string][]byte{
		"not a .pad capture": []byte("\x89PNG\r\n\x1a\n"),
		"upgrade":            sealed([]byte{2}),
		"the limit is":       sealed(binary.AppendUvarint([]byte{1, 1, 1, 0}, 1<<40)),
		"in its header":      sealed([]byte{1, 1}),
		"damaged at frame":   sealed(whole[len(captureMagic) : len(whole)-12]),
	} {
		if _, err := ReadCapture(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzReadCapture(f *testing.F) {
	whole := sample().Encode()
	f.Add(whole[len(captureMagic) : len(whole)-crc32.Size])
	f.Fuzz(func(t *testing.T, body []byte) {
		c, err := ReadCapture(sealed(body))
		if err != nil {
			return
		}
		if again, err := ReadCapture(c.Encode()); err != nil || !slices.Equal(again.Frames, c.Frames) {
			t.Errorf("written again, it reads otherwise: %v", err)
		}
	})
}
