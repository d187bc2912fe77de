package importer

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// readPattern takes each named group for a column. Groups may share a name,
// so that alternatives can describe several kinds of line.
func readPattern(b *builder) error {
	re, err := regexp.Compile(b.opts.Pattern)
	if err != nil {
		return fmt.Errorf("--pattern: %w", err)
	}
	var names []string
	columns := make([]int, len(re.SubexpNames()))
	for group, name := range re.SubexpNames() {
		if columns[group] = slices.Index(names, name); columns[group] < 0 && name != "" {
			columns[group], names = len(names), append(names, name)
		}
	}
	p := b.plan(names)
	if p.frame < 0 {
		return fmt.Errorf(`--pattern needs a group for the frame, such as (?P<%s>\d+)`, b.opts.frameKey())
	}
	values := make([]scalar, len(names))
	frame := scalar{kind: isAbsent}
	for {
		line, ok := b.in.next()
		if !ok {
			return nil
		}
		if line = tidy(line); len(line) == 0 {
			continue
		}
		match := re.FindSubmatchIndex(line)
		if match == nil {
			b.log.Skipped++
			b.tally("skipped %s that --pattern does not match", "line", line)
			continue
		}
		for i := range values {
			values[i] = scalar{kind: isAbsent}
		}
		for group, column := range columns {
			if from, to := match[2*group], match[2*group+1]; column >= 0 && to > from {
				values[column] = parseWord(bytes.TrimSpace(line[from:to]))
			}
		}
		// A line without a frame belongs to the last one named, as under a heading.
		if values[p.frame].kind == isAbsent {
			values[p.frame] = frame
		} else {
			text := append(frame.text[:0], values[p.frame].text...)
			frame = values[p.frame]
			frame.text = text
		}
		if err := b.row(p, values); errors.Is(err, errNoFrame) {
			b.log.Skipped++
			b.tally("skipped %s before the first frame", "line", line)
		} else if err != nil {
			return atLine(b.in.line, err)
		}
	}
}
