package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/dandyscope/dandyscope/inspector/atomicfile"
)

func TestAFailedWriteLeavesTheOldFileAndNoDraft(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "file")
	if err := atomicfile.WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	err := atomicfile.Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return io.ErrUnexpectedEOF
	})
	content, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); !errors.Is(err, io.ErrUnexpectedEOF) || string(content) != "old" || len(files) != 1 {
		t.Errorf("%v, %.9q, %v", err, content, files)
	}
}
