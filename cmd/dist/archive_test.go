//go:build !js

package main

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestAnArchiveHoldsOneFolderAndMatchesItsChecksum(t *testing.T) {
	r := release{dir: t.TempDir()}
	files := fstest.MapFS{"dandy.exe": {Data: []byte("program")}, "LICENSE": {Data: []byte("terms")}}
	if err := r.pack("dandy-1", ".zip", files, "dandy.exe"); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(r.dir, "dandy-1.zip")
	archive, err := zip.OpenReader(path)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	listing := ""
	for _, f := range archive.File {
		listing += fmt.Sprintln(f.Name, f.Mode(), f.UncompressedSize64)
	}
	if want := "dandy-1/LICENSE -rw-r--r-- 5\ndandy-1/dandy.exe -rwxr-xr-x 7\n"; listing != want {
		t.Errorf("got\n%s", listing)
	}
	data, _ := os.ReadFile(path)
	if want := fmt.Sprintf("%x  dandy-1.zip\n", sha256.Sum256(data)); r.sums.String() != want {
		t.Errorf("checksums %q, want %q", &r.sums, want)
	}
}
