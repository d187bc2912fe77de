//go:build !js

package main

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/dandyscope/dandyscope/inspector"
)

// linkKeys spells the flags as a link does.
func (f readFlags) linkKeys() url.Values {
	keys := url.Values{}
	addKeys(keys, "key", f.Key, "frame-key", f.FrameKey, "pattern", f.Pattern, "marker", f.FrameMarker,
		"objects", joinList(f.Objects), "layout", f.Layout, "rollback", switchKey(f.Rollback), "lines", switchKey(f.Lines))
	return keys
}

// uploadKeys also ask the server to take any text or bytes, as "dandy diff" does.
func (f readFlags) uploadKeys() url.Values {
	keys := f.linkKeys()
	keys.Set("any", "1")
	return keys
}

// fillFrom takes from a link the flags that were not given.
func (f *readFlags) fillFrom(link url.Values) {
	o := inspector.ReadingOf(link)
	f.Key, f.FrameKey, f.Pattern = cmp.Or(f.Key, o.Key), cmp.Or(f.FrameKey, o.FrameKey), cmp.Or(f.Pattern, o.Pattern)
	f.FrameMarker, f.Layout = cmp.Or(f.FrameMarker, o.FrameMarker), cmp.Or(f.Layout, o.Layout)
	f.Rollback, f.Lines = f.Rollback || o.Rollback, f.Lines || o.Lines
	if f.Objects == nil {
		f.Objects = o.Objects
	}
}

// joinList puts a flag's values in one key. A comma within one is escaped.
func joinList(values []string) string {
	escaped := make([]string, len(values))
	for i, value := range values {
		escaped[i] = strings.ReplaceAll(value, ",", `\,`)
	}
	return strings.Join(escaped, ",")
}

func switchKey(on bool) string {
	if on {
		return "1"
	}
	return ""
}

// addKeys takes names and values in turn, and leaves out empty values.
func addKeys(keys url.Values, pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			keys.Set(pairs[i], pairs[i+1])
		}
	}
}
