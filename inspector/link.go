package inspector

import "strings"

// ReadingOf returns the options that a link's keys name: "key", "frame-key", "pattern", "marker",
// "rollback", "lines", "layout", "any", and "objects", which is repeated or has commas between.
func ReadingOf(keys map[string][]string) OpenOptions {
	first := func(key string) string {
		if len(keys[key]) == 0 {
			return ""
		}
		return keys[key][0]
	}
	o := OpenOptions{
		Key: first("key"), FrameKey: first("frame-key"), Pattern: first("pattern"), FrameMarker: first("marker"),
		Rollback: first("rollback") != "", Lines: first("lines") != "", Layout: strings.TrimSpace(first("layout")), AnyText: first("any") != "",
	}
	for _, list := range keys["objects"] {
		o.Objects = append(o.Objects, splitList(list)...)
	}
	return o
}
