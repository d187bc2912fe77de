// Package static holds the pages, style sheets and modules of the site, and
// under built/ the WebAssembly programs once "make wasm" has compiled them.
// Every file uses relative URLs, so the folder also works from a plain file host.
package static

import "embed"

// Files is this folder as it was when the binary was built.
//
//go:embed *
var Files embed.FS
