package importer

import (
	"bytes"
	"regexp"
	"sync"
)

// stamps matches what loggers put before a message: dates, times, levels and bracketed tags.
var stamps = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(?:` +
		`\[[^\]]*\]|\([^)]*\)|<[^>]*>` +
		`|\d{4}[-/]\d\d[-/]\d\dT?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d-\d\d ` +
		`|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) +\d\d? ` +
		`|\d\d?:\d\d:\d\d(?:[.:]\d+|,\d{3} )?(?:Z|[-+]\d\d:?\d\d| ?[AP]M)?` +
		`|\d+\.\d*[1-9]\d*s?[ :]|\d+\.0{2,}s?[ :]` +
		`|(?i:trace|debug|info|notice|warn|warning|log)[ :]` +
		`)[\s:|]*(?:- +)?)+`)
})

// withoutStamp returns line without the timestamp and tags that it begins with.
func withoutStamp(line []byte) []byte {
	return bytes.TrimSpace(line[len(stamps().Find(line)):])
}
