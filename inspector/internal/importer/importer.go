// Package importer reads the logs of other engines: hash lines, JSON Lines,
// CSV, name=value lines, the paper's text log, Chrome Trace Event JSON, and any
// text by a pattern. The format is told from the content. What is unambiguous is read and
// what is skipped is counted; anything else is an error that names its line.
//
// Reading goes from unpack.go (compression and encoding) through text.go
// (lines) to a file per format, each of which hands records to a builder. A new
// format is one such file and one entry in [formats].
package importer

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

// The names of the formats, as "dandy info" prints them.
const (
	Trace   = "trace"
	Chrome  = "chrome"
	JSONL   = "jsonl"
	Paper   = "log"
	CSV     = "csv"
	Hashes  = "hashes"
	Pairs   = "pairs"
	Pattern = "pattern"
)

// Options say how to read a log. The zero value suits most.
type Options struct {
	Key         string      // the column that names objects, in place of "object"
	FrameKey    string      // the column that numbers frames, in place of "frame" or "tick"
	Pattern     string      // a regular expression whose named groups are columns
	FrameMarker string      // the span that delimits frames in a Chrome trace
	Rollback    bool        // keep only each frame's last telling
	MaxUnpacked int64       // a lower limit than MaxUnpacked
	Progress    func(int64) // called with the bytes of the file read so far
}

// A format scores how well the first lines of a text fit it, and reads it.
type format struct {
	name  string
	score func(head *head, opts *Options) int
	read  func(*builder) error
}

// formats are tried in order. The highest score wins, and the earlier of equals.
var formats = []format{
	{Chrome, scoreChrome, readChrome},
	{JSONL, scoreJSONL, readJSONL},
	{Paper, scorePaper, readPaper},
	{CSV, scoreTable, readTable},
	{Hashes, scoreHashes, readHashes},
	{Pairs, scorePairs, readPairs},
}

// A head is the start of a text.
type head struct {
	text  []byte
	lines [][]byte // tidied, without blanks and comments
}

func newHead(text []byte) *head {
	h := &head{text: text}
	for line := range bytes.Lines(text) {
		if line = tidy(line); !isComment(line) {
			h.lines = append(h.lines, line)
		}
	}
	return h
}

// sampleLines is how many records settle the format.
const sampleLines = 64

// count returns how many lines fit, giving up once there are enough to go by.
func (h *head) count(fits func(line []byte) bool) int {
	n := 0
	for _, line := range h.lines {
		if fits(line) {
			if n++; n == sampleLines {
				break
			}
		}
	}
	return n
}

// An Input is a file whose compression has been taken off. It is either a
// trace, whose bytes Read gives, or a log.
type Input struct {
	*bufio.Reader
	opts   *Options
	source *unpacked
}

// NewInput begins to read r. Close it when done.
func NewInput(ctx context.Context, r io.Reader, opts Options) (*Input, error) {
	source, err := unpack(ctx, r, &opts)
	if err != nil {
		return nil, err
	}
	return &Input{bufio.NewReader(source), &opts, source}, nil
}

// Close releases the decompressors. It does not close the file.
func (in *Input) Close() { in.source.close() }

// IsTrace says whether the file is a trace, or what is left of one.
func (in *Input) IsTrace() bool {
	start, _ := in.Peek(8) // an error comes again with the next read
	return trace.Detect(start) || len(start) < 8 && bytes.HasPrefix([]byte("\x89DTRACE"), start) && len(start) > 0
}

// Log reads the file as a log.
func (in *Input) Log() (*Log, error) {
	b, err := in.build(false)
	if err != nil {
		return nil, err
	}
	return b.log, b.finish(in.source.file.ctx)
}

// Check reads the file as a log in constant memory. It returns the format and
// the number of frames, which is exact unless frames are far out of order.
func (in *Input) Check() (format string, frames int, err error) {
	b, err := in.build(true)
	if err != nil {
		return "", 0, err
	}
	return b.log.Format, b.frames, nil
}

func (in *Input) build(checking bool) (*builder, error) {
	r, err := asUTF8(in.Reader)
	if err != nil {
		return nil, err
	}
	t := newText(r)
	if t.err != nil {
		return nil, t.err
	}
	f, err := choose(t.unread(), in.opts)
	if err != nil {
		return nil, err
	}
	opts := *in.opts
	b := newBuilder(&opts, t, checking)
	b.log.Format = f.name
	if opts.Key == "" && !checking {
		if opts.Key = guessKey(t.unread(), f, opts); opts.Key != "" {
			b.warnf("took %q to name the objects, since records of one frame differ in it; --key names another column", opts.Key)
		}
	}
	if err = f.read(b); t.err != nil {
		if err = t.err; errors.Is(err, ErrTooLarge) {
			err = atLine(t.line+1, err)
		}
	}
	if err != nil {
		return nil, err
	}
	b.log.Unended = t.open && (f.name == CSV || f.name == Pattern || f.name == Hashes || f.name == Pairs || f.name == Paper)
	if in.source.cut {
		b.log.Truncated = true
		b.warnf("the %s data is cut short; read as far as it goes", in.source.wrapper)
	}
	return b, b.conclude()
}

func (b *builder) conclude() error {
	for _, t := range b.tallies {
		b.warnf("%s", t)
	}
	if b.records == 0 {
		reason := "it holds no records"
		switch {
		case b.log.Truncated:
			reason = "it is cut short before its first record ends"
		case b.log.Format == Pattern:
			reason = "no line matches --pattern"
		case b.log.Format == JSONL:
			reason = fmt.Sprintf("no record has a %q; if frames go by another name, give it with --frame-key", b.opts.frameKey())
		}
		if len(b.tallies) > 0 {
			reason += "; " + b.tallies[0].String()
		}
		if !b.log.Truncated && b.log.Skipped > 0 && b.log.Format != Pattern && b.log.Format != JSONL {
			reason += "; " + patternAdvice
		}
		return errors.New(reason)
	}
	if b.opts.Key != "" && !b.log.sawKey && (b.log.Format == JSONL || b.log.Format == CSV || b.log.Format == Pairs || b.log.Format == Pattern) {
		b.warnf("no record has the column %q that --key names", b.opts.Key)
	}
	return nil
}

func choose(text []byte, opts *Options) (format, error) {
	if err := refuseBinary(text); err != nil {
		return format{}, err
	}
	h := newHead(text)
	if len(h.lines) == 0 && len(text) < headSize/2 {
		return format{}, errors.New("the file is empty, or holds only comments")
	}
	if opts.Pattern != "" {
		return format{name: Pattern, read: readPattern}, nil
	}
	// Most logs are plain within a few lines, and need no more of them scored.
	best, most := bestFormat(&head{text, h.lines[:min(len(h.lines), 4*sampleLines)]}, opts)
	if most < sampleLines && len(h.lines) > 4*sampleLines {
		best, most = bestFormat(h, opts)
	}
	if most == 0 {
		return best, unknownFormat(h, opts)
	}
	return best, nil
}

func bestFormat(h *head, opts *Options) (best format, most int) {
	for _, f := range formats {
		if score := f.score(h, opts); score > most {
			best, most = f, score
		}
	}
	return best, most
}

const patternAdvice = `describe its lines with --pattern, such as 'tick (?P<frame>\d+) (?P<object>\w+) at (?P<x>\S+)'`

func unknownFormat(h *head, opts *Options) error {
	if len(h.lines) == 0 {
		return fmt.Errorf("its first %s hold only blank lines and comments", byteCount(headSize))
	}
	if len(h.lines[0]) > headSize/2 {
		return fmt.Errorf("line 1 is too long, over %s, to be of a format that is known (a JSON record's limit is %s)", byteCount(headSize/2), byteCount(MaxLine))
	}
	advice := patternAdvice
	if bytes.ContainsAny(h.lines[0], ",;\t") {
		advice = fmt.Sprintf("a table needs a header with a %q column, or --frame-key to name another; for other text, %s", opts.frameKey(), advice)
	}
	return fmt.Errorf("not a format that is known (the first line is %q): %s", excerpt(h.lines[0]), advice)
}
