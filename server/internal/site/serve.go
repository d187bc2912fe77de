//go:build !js

package site

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
)

// minPacked is the size under which a file fits one packet as it is.
const minPacked = 512

// policy returns the content security policy of a file. Only the game may load
// a script from a blob, which is how Ebitengine starts its audio worklet.
func policy(name string) string {
	scripts := "'self' 'wasm-unsafe-eval'"
	if strings.HasPrefix(name, "play") {
		scripts += " blob:"
	}
	return "default-src 'none'; script-src " + scripts + "; style-src 'self'; img-src 'self' data: blob:; " +
		"connect-src 'self' blob:; worker-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'self'"
}

// ServeHTTP sends a file of the site. A page's name may leave out ".html".
func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	switch {
	case name == "":
		name = "index.html"
	case path.Ext(name) == "":
		name += ".html"
	}
	a, err := s.find(r.Context(), name)
	var c *content
	if err == nil {
		c, err = a.load()
	}
	if err != nil {
		refuse(w, err)
		return
	}

	if path.Ext(name) == ".html" {
		s.programs.start() // any compiling overlaps the reading of the page
	}
	h := w.Header()
	h.Set("Content-Type", a.mediaType)
	h.Set("Content-Security-Policy", policy(name)+"; frame-ancestors 'self'")
	// Names carry no version, so a browser asks each time and gets 304.
	h.Set("Cache-Control", "no-cache")
	if strings.HasPrefix(a.mediaType, "image/") {
		// An old picture does no harm, and the icon is asked for at each change of the fragment.
		h.Set("Cache-Control", "max-age=86400")
	}
	h.Set("Vary", "Accept-Encoding")
	// A page showing progress counts unpacked bytes.
	h.Set("X-Uncompressed-Length", strconv.Itoa(len(c.plain)))
	body, tag := c.plain, c.tag
	if encoding := encodingFor(r); c.packed[encoding] != nil {
		body, tag = c.packed[encoding](), tag+"-"+encoding
		w = encoded{w, encoding}
	}
	h.Set("ETag", strconv.Quote(tag))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

// encoded names a body's encoding only if the body is sent, which after a failed precondition it is not.
type encoded struct {
	http.ResponseWriter
	encoding string
}

func (w encoded) WriteHeader(status int) {
	if status == http.StatusOK {
		w.Header().Set("Content-Encoding", w.encoding)
	}
	w.ResponseWriter.WriteHeader(status)
}

func refuse(w http.ResponseWriter, err error) {
	_, noPrograms := errors.AsType[*programsError](err)
	switch {
	case noPrograms:
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	case errors.Is(err, fs.ErrNotExist):
		http.Error(w, "There is no such page.", http.StatusNotFound)
	default:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

// encodingFor returns the best encoding that a request takes, or "".
func encodingFor(r *http.Request) string {
	for _, encoding := range []string{"br", "gzip"} {
		if accepts(r, encoding) && r.Header.Get("Range") == "" {
			return encoding
		}
	}
	return ""
}

func accepts(r *http.Request, encoding string) bool {
	for offer := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		name, weight, weighted := strings.Cut(strings.ReplaceAll(offer, " ", ""), ";q=")
		if strings.EqualFold(name, encoding) {
			q, _ := strconv.ParseFloat(weight, 64)
			return !weighted || q > 0
		}
	}
	return false
}

// encodings packs data at most once each way. Neither encoder can fail here:
// the options are constants and the output is memory.
func encodings(data []byte, mediaType string) map[string]func() []byte {
	if len(data) < minPacked || mediaType == "image/png" || mediaType == "application/octet-stream" {
		return nil
	}
	pack := func(packer func(io.Writer) io.WriteCloser) func() []byte {
		return sync.OnceValue(func() []byte {
			var out bytes.Buffer
			w := packer(&out)
			_, _ = w.Write(data)
			_ = w.Close()
			return out.Bytes()
		})
	}
	return map[string]func() []byte{
		"gzip": pack(func(out io.Writer) io.WriteCloser {
			w, _ := gzip.NewWriterLevel(out, 7)
			return w
		}),
		"br": pack(func(out io.Writer) io.WriteCloser {
			// The packer's tables follow the window, and no page or script is longer than this one.
			return brotli.NewWriterOptions(out, brotli.WriterOptions{Quality: 6, LGWin: 16})
		}),
	}
}
