//go:build !js

package site

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/dandyscope/dandyscope/inspector/atomicfile"
)

// Export writes the site into dir for a plain file host, replacing files of
// the same names and leaving others alone.
func (s *Site) Export(ctx context.Context, dir string) error {
	names, err := s.names(ctx)
	if err != nil {
		return err
	}
	for _, name := range names {
		a, err := s.find(ctx, name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		c, err := a.load()
		if err != nil {
			return err
		}
		data := c.plain
		if path.Ext(name) == ".html" {
			// A file host sends no policy, so each page carries its own.
			meta := fmt.Sprintf(`<head><meta http-equiv="Content-Security-Policy" content="%s">`, policy(name))
			data = bytes.Replace(data, []byte("<head>"), []byte(meta), 1)
		}
		// A host may be serving the folder meanwhile.
		if err := atomicfile.WriteBytes(filepath.Join(dir, filepath.FromSlash(name)), data); err != nil {
			return err
		}
	}
	return nil
}

func (s *Site) names(ctx context.Context) ([]string, error) {
	programs, err := s.programs.get(ctx)
	if err != nil {
		return nil, err
	}
	names, err := fs.Glob(programs, "*")
	if err != nil {
		return nil, err
	}
	for i := range names {
		names[i] = "built/" + strings.TrimSuffix(names[i], packedSuffix)
	}
	err = fs.WalkDir(s.files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == "built":
			return fs.SkipDir
		case !entry.IsDir():
			names = append(names, name)
		}
		return nil
	})
	return names, err
}
