//go:build !js

package importer

import (
	"io"

	"github.com/klauspost/compress/gzip"
)

func gunzip(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) }
