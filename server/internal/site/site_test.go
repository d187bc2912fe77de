//go:build !js

package site

import (
	"bytes"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"

	"github.com/dandyscope/dandyscope/static"
)

var program = append([]byte("\x00asm"), bytes.Repeat([]byte("code"), 1000)...)

func sample() fstest.MapFS {
	page := &fstest.MapFile{Data: []byte("<!doctype html>\n<html>\n  <head>\n    <title>T</title>\n  </head>\n  <!-- remark -->\n</html>\n")}
	var packed bytes.Buffer
	w := brotli.NewWriter(&packed)
	_, _ = w.Write(program)
	_ = w.Close()
	return fstest.MapFS{
		"index.html": page, "play.html": page,
		"a/main.js":          {Data: []byte("// remark\nexport function twice(longName) {\n  return longName * 2;\n}\n")},
		"base.css":           {Data: []byte("/* remark */\nbody {\n  margin: 0px;\n}\n")},
		"static.go":          {Data: []byte("package static")},
		"a/types.d.ts":       {},
		"built/README.md":    {},
		"built/wasm_exec.js": {Data: []byte("globalThis.Go = 1")},
		"built/play.wasm.br": {Data: packed.Bytes()},
	}
}

func newSite(t *testing.T, files fs.FS) *Site {
	programs := NewPrograms(files, slog.New(slog.DiscardHandler))
	t.Cleanup(programs.Close)
	return New(files, programs)
}

func get(s *Site, path string, headers ...string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest("GET", path, nil), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	s.ServeHTTP(w, r)
	return w
}

func TestFilesAreMinifiedAndSourcesAreNotPublished(t *testing.T) {
	s := newSite(t, sample())
	page := "<!doctype html><html><head><title>T</title></head></html>"
	for path, want := range map[string]string{
		"/": page, "/play": page, "/play.html": page,
		"/a/main.js": "export function twice(e){return e*2}", "/base.css": "body{margin:0}",
	} {
		if got := get(s, path).Body.String(); got != want {
			t.Errorf("%s: %s", path, got)
		}
	}
	for _, path := range []string{"/static.go", "/a/types.d.ts", "/built/README.md", "/built/play.wasm.br", "/a", "/a/", "/missing.js"} {
		if got := get(s, path).Code; got != http.StatusNotFound {
			t.Errorf("%s: %d", path, got)
		}
	}
}

func TestAProgramIsCompressedAsAskedAndThenCached(t *testing.T) {
	s := newSite(t, sample())
	for offer, want := range map[string]string{"": "", "zstd": "", "gzip, br, zstd": "br", "br;q=0, GZIP; q=0.5": "gzip"} {
		w := get(s, "/built/play.wasm", "Accept-Encoding", offer)
		var body io.Reader = w.Body
		switch want {
		case "gzip":
			body, _ = gzip.NewReader(body)
		case "br":
			body = brotli.NewReader(body)
		}
		got, _ := io.ReadAll(body)
		if h := w.Header(); !bytes.Equal(got, program) || h.Get("Content-Encoding") != want || h.Get("Content-Type") != "application/wasm" || h.Get("Vary") != "Accept-Encoding" {
			t.Errorf("%q: %v", offer, h)
		}
		if again := get(s, "/built/play.wasm", "Accept-Encoding", offer, "If-None-Match", w.Header().Get("ETag")); again.Code != http.StatusNotModified {
			t.Errorf("%q again: %d", offer, again.Code)
		}
		failed := get(s, "/built/play.wasm", "Accept-Encoding", offer, "If-Match", `"other"`)
		if h := failed.Header(); failed.Code != http.StatusPreconditionFailed || h.Get("Content-Length")+h.Get("Content-Encoding") != "" || w.Header().Get("Content-Length") == "" {
			t.Errorf("%q with a failed If-Match: %d %v", offer, failed.Code, h)
		}
	}
}

func TestThePolicyAllowsNothingInlineOrForeign(t *testing.T) {
	s := newSite(t, sample())
	for _, path := range []string{"/", "/play", "/a/main.js"} {
		policy := get(s, path).Header().Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "'unsafe") || strings.ContainsAny(policy, "*/") ||
			strings.Contains(policy, "eval' blob:") != (path == "/play") {
			t.Errorf("%s: %s", path, policy)
		}
	}
}

func TestTheExportIsTheSiteWithItsPolicyInEachPage(t *testing.T) {
	dir := t.TempDir()
	if err := newSite(t, sample()).Export(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	var names []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	page, _ := os.ReadFile(filepath.Join(dir, "index.html"))
	if got := strings.Join(names, " "); got != "a/main.js base.css built/play.wasm built/wasm_exec.js index.html play.html" ||
		!bytes.Contains(page, []byte(`<head><meta http-equiv="Content-Security-Policy" content="default-src 'none'`)) {
		t.Errorf("%s\n%s", got, page)
	}
}

func TestEveryRealFileMinifiesAndEveryPageCanTakeThePolicy(t *testing.T) {
	_ = fs.WalkDir(static.Files, ".", func(name string, _ fs.DirEntry, _ error) error {
		if mediaType := mediaTypes[path.Ext(name)]; mediaType != "" && mediaType != programType {
			if c, err := prepare(static.Files, name, mediaType); err != nil {
				t.Error(err)
			} else if path.Ext(name) == ".html" && !bytes.Contains(c.plain, []byte("<head>")) {
				t.Errorf("%s has no <head>", name)
			}
		}
		return nil
	})
}

// withoutPrograms is a binary from a plain "go install", with an empty cache.
func withoutPrograms(t *testing.T) fstest.MapFS {
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("PATH", t.TempDir())
	files := sample()
	delete(files, "built/wasm_exec.js")
	return files
}

func TestWithoutProgramsOrACompilerItSaysWhatToRun(t *testing.T) {
	s := newSite(t, withoutPrograms(t))
	w := get(s, "/built/play.wasm")
	if w.Code != http.StatusServiceUnavailable || !strings.Contains(w.Body.String(), "not on PATH") || !strings.Contains(w.Body.String(), "make install") {
		t.Errorf("%d %s", w.Code, w.Body)
	}
	if get(s, "/").Code != http.StatusOK || s.Export(t.Context(), t.TempDir()) == nil {
		t.Error("pages must still be served, and an export must fail")
	}
}

func TestProgramsAreCompiledOnceIntoTheCache(t *testing.T) {
	source, built := t.TempDir(), filepath.Join(t.TempDir(), "built")
	if err := os.CopyFS(source, fstest.MapFS{
		"go.mod":               {Data: []byte("module example.test/tiny\n")},
		"wasm/play/main.go":    {Data: []byte("//go:build js\n\npackage main\n\nfunc main() {}\n")},
		"wasm/shared/share.go": {Data: []byte("package shared\n")},
	}); err != nil {
		t.Fatal(err)
	}
	if err := compile(t.Context(), source, built); err != nil {
		t.Fatal(err)
	}
	if own, err := ownSource(t.Context()); err == nil {
		if _, err := os.Stat(filepath.Join(own, "server", "internal", "site")); err != nil {
			t.Errorf("its own source is not at %s", own)
		}
	}

	// From here there is no compiler, so only the cache can serve.
	files := withoutPrograms(t)
	cache, _ := os.UserCacheDir()
	key, _ := executableHash()
	if err := os.CopyFS(filepath.Join(cache, "dandyscope", "wasm", key), os.DirFS(built)); err != nil {
		t.Fatal(err)
	}
	s := newSite(t, files)
	if w := get(s, "/built/play.wasm"); !bytes.HasPrefix(w.Body.Bytes(), []byte("\x00asm")) || w.Body.Len() < 100_000 {
		t.Errorf("%d, %d bytes", w.Code, w.Body.Len())
	}
	if get(s, "/built/wasm_exec.js").Code != http.StatusOK || get(s, "/built/shared.wasm").Code != http.StatusNotFound {
		t.Error("the cache must hold the loader, and only main packages")
	}
}
