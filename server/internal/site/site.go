//go:build !js

// Package site turns the static folder into what a browser is sent: minified,
// compressed and cacheable, whether served or written out for a file host.
package site

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/tdewolff/minify/v2"
	"github.com/tdewolff/minify/v2/css"
	"github.com/tdewolff/minify/v2/html"
	"github.com/tdewolff/minify/v2/js"
	"github.com/tdewolff/minify/v2/json"
	"github.com/tdewolff/minify/v2/svg"
)

const programType = "application/wasm"

// mediaTypes is the whole list of what is published, so that Go sources and
// type declarations in the folder are not. The system's own table is not
// used, since on Windows it can call a script text/plain.
var mediaTypes = map[string]string{
	".css":   "text/css; charset=utf-8",
	".csv":   "text/plain; charset=utf-8",
	".gz":    "application/octet-stream",
	".html":  "text/html; charset=utf-8",
	".ico":   "image/x-icon",
	".js":    "text/javascript; charset=utf-8",
	".json":  "application/json",
	".jsonl": "text/plain; charset=utf-8",
	".log":   "text/plain; charset=utf-8",
	".pad":   "application/octet-stream",
	".png":   "image/png",
	".svg":   "image/svg+xml",
	".trace": "application/octet-stream",
	".txt":   "text/plain; charset=utf-8",
	".wasm":  programType,
}

var minifier = sync.OnceValue(func() *minify.M {
	m := minify.New()
	m.Add("text/html", &html.Minifier{KeepDocumentTags: true, KeepEndTags: true, KeepDefaultAttrVals: true})
	m.AddFunc("text/css", css.Minify)
	m.AddFunc("text/javascript", js.Minify)
	m.AddFunc("application/json", json.Minify)
	m.AddFunc("image/svg+xml", svg.Minify)
	return m
})

// A Site is a folder of pages. It prepares each file when first asked for it.
type Site struct {
	files    fs.FS
	programs *Programs

	mu     sync.Mutex
	assets map[string]*asset
}

// New returns the site in files. programs supplies the folder built/.
func New(files fs.FS, programs *Programs) *Site {
	return &Site{files: files, programs: programs, assets: map[string]*asset{}}
}

// An asset is one file, ready to send.
type asset struct {
	mediaType string
	modified  time.Time // of the source; zero when embedded
	load      func() (*content, error)
}

type content struct {
	plain []byte
	tag   string
	// packed holds the encodings worth sending, by their HTTP names.
	packed map[string]func() []byte
}

// find returns the asset of a slash-separated name, or fs.ErrNotExist.
func (s *Site) find(ctx context.Context, name string) (*asset, error) {
	mediaType := mediaTypes[path.Ext(name)]
	if mediaType == "" || !fs.ValidPath(name) || strings.ContainsAny(name, "\\\x00") {
		return nil, fs.ErrNotExist
	}
	files, file := s.files, name
	if program, ok := strings.CutPrefix(name, "built/"); ok {
		var err error
		if files, err = s.programs.get(ctx); err != nil {
			return nil, &programsError{err}
		}
		file = program
	}
	if mediaType == programType {
		file += packedSuffix
	}
	info, err := fs.Stat(files, file)
	if err != nil || info.IsDir() {
		return nil, fs.ErrNotExist
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	a := s.assets[name]
	if a == nil || !a.modified.Equal(info.ModTime()) {
		a = &asset{mediaType, info.ModTime(), sync.OnceValues(func() (*content, error) {
			return prepare(files, file, mediaType)
		})}
		s.assets[name] = a
	}
	return a, nil
}

// A programsError says why the WebAssembly programs are not to be had.
type programsError struct{ error }

func (e *programsError) Unwrap() error { return e.error }

func prepare(files fs.FS, name, mediaType string) (*content, error) {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	if _, _, shrink := minifier().Match(mediaType); shrink != nil {
		if data, err = minifier().Bytes(mediaType, data); err != nil {
			return nil, fmt.Errorf("cannot minify %s: %w", name, err)
		}
	}
	stored := data
	if mediaType == programType {
		if data, err = unpack(stored); err != nil {
			return nil, fmt.Errorf("cannot unpack %s: %w", name, err)
		}
	}
	sum := sha256.Sum256(data)
	c := &content{plain: data, tag: hex.EncodeToString(sum[:12]), packed: encodings(data, mediaType)}
	if mediaType == programType && c.packed != nil {
		c.packed["br"] = func() []byte { return stored }
	}
	return c, nil
}
