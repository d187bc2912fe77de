package importer

import (
	"compress/gzip"
	"io"
)

// The standard reader is slower than the one used elsewhere, and a smaller download.
func gunzip(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }
