package relink

import (
	"bytes"
	"io"
	"os"
	"path/filepath"

	"github.com/andybalholm/brotli"
)

// Packed ends the name of a program that has been relinked and compressed with Brotli. That takes
// seconds, so it is done as the program is built and not as a browser waits.
const Packed = ".br"

// Past these settings Brotli takes ten times as long.
const quality, windowBits = 9, 22

// Pack writes a program's packed form into a folder, unless it is there already.
func Pack(name, folder string) error {
	program, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	program = Program(program)
	target := filepath.Join(folder, filepath.Base(name)+Packed)
	if packed, err := os.ReadFile(target); err == nil {
		if old, err := Unpack(packed); err == nil && bytes.Equal(old, program) {
			return nil
		}
	}
	var packed bytes.Buffer
	w := brotli.NewWriterOptions(&packed, brotli.WriterOptions{Quality: quality, LGWin: windowBits})
	_, _ = w.Write(program) // the output is memory
	_ = w.Close()
	return os.WriteFile(target, packed.Bytes(), 0o666)
}

// Unpack gives the program in a packed file.
func Unpack(packed []byte) ([]byte, error) {
	return io.ReadAll(brotli.NewReader(bytes.NewReader(packed)))
}
