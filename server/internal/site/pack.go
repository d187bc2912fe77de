//go:build !js

package site

import (
	"bytes"
	"io"
	"os"
	"path/filepath"

	"github.com/andybalholm/brotli"
)

// packedSuffix ends the name of a program that has been compressed with Brotli. That takes
// seconds, so it is done as the program is built and not as a browser waits.
const packedSuffix = ".br"

// ReleaseQuality is the Brotli quality of programs built while a user waits. The next, which make uses, saves a tenth, and takes four times as long.
const ReleaseQuality = 9

// Pack writes a WebAssembly program's compressed form into a folder, unless it is there already.
func Pack(name, folder string, quality int) error {
	program, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	target := filepath.Join(folder, filepath.Base(name)+packedSuffix)
	if packed, err := os.ReadFile(target); err == nil {
		if old, err := unpack(packed); err == nil && bytes.Equal(old, program) {
			return nil
		}
	}
	var packed bytes.Buffer
	w := brotli.NewWriterOptions(&packed, brotli.WriterOptions{Quality: quality, LGWin: 22})
	_, _ = w.Write(program) // the output is memory
	_ = w.Close()
	return os.WriteFile(target, packed.Bytes(), 0o666)
}

func unpack(packed []byte) ([]byte, error) {
	return io.ReadAll(brotli.NewReader(bytes.NewReader(packed)))
}
