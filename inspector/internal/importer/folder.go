package importer

import (
	"archive/tar"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/dandyscope/dandyscope/inspector/internal/field"
)

// A folder comes as a tar stream, with a file for each frame. Lines are counted on from file to file.
type folder struct {
	tar     *tar.Reader
	file    file
	content *bufio.Reader
	bytes   bool // every file is a snapshot, whatever it looks like
}

type file struct {
	name   string
	before int // lines of the files before it
	binary bool
}

func isTar(in *bufio.Reader) bool {
	const at, magic = 257, "ustar"
	start, _ := in.Peek(at + len(magic)) // an error comes again with the next read
	return len(start) == at+len(magic) && string(start[at:]) == magic
}

// next moves t to the next file, or returns io.EOF. What desktops leave in folders is passed over.
func (f *folder) next(t *text) error {
	for {
		header, err := f.tar.Next()
		if errors.Is(err, io.EOF) {
			return err
		} else if err != nil {
			return fmt.Errorf("the folder's archive is damaged after %q: %w", f.file.name, err)
		}
		name := path.Clean(header.Name)
		if base := path.Base(name); header.Typeflag != tar.TypeReg || base[0] == '.' || base == "Thumbs.db" || base == "desktop.ini" {
			continue
		}
		f.content.Reset(f.tar)
		f.file = file{name: name, before: t.line}
		return f.open(t)
	}
}

func (f *folder) open(t *text) error {
	r, binary, err := textOrBytes(f.content)
	if f.file.binary = binary || f.bytes; err != nil && !f.bytes {
		return fmt.Errorf("%s: %w", f.file.name, err)
	}
	if f.file.binary {
		r = strings.NewReader("")
	}
	t.reset(r)
	return t.err
}

// textOrBytes returns a file's text as UTF-8, or reports that it is none.
func textOrBytes(in *bufio.Reader) (text io.Reader, binary bool, err error) {
	if text, err = asUTF8(in); err != nil {
		return nil, false, err
	}
	start, _ := in.Peek(4096) // an error comes again with the next read
	if text != io.Reader(in) && !startsLikeText(start) {
		return in, true, nil // small numbers of 16 bits look like UTF-16
	}
	return text, text == io.Reader(in) && (isBinary(start) || refuseMistake(start) != nil), nil
}

// startsLikeText says whether what may be UTF-16 has a byte-order mark, or no control codes.
func startsLikeText(start []byte) bool {
	return start[0] >= 0xfe || !isBinary([]byte(strings.ReplaceAll(string(start), "\x00", ""))) && !strings.Contains(strings.TrimRight(string(start), "\x00"), "\x00\x00")
}

// frameInName returns the last number in a file's path, and the rest of the path.
func frameInName(name string) (frame int64, rest string, ok bool) {
	stem := name
	if extension := path.Ext(name); len(extension) > 1 && (extension[1] < '0' || extension[1] > '9') {
		stem = strings.TrimSuffix(name, extension)
	}
	end := strings.LastIndexAny(stem, "0123456789") + 1
	before, digits := field.SplitNumber(stem[:end])
	frame, err := strconv.ParseInt(digits, 10, 64)
	return frame, before + "#" + name[end:], err == nil
}

// readFolder takes each file as the frame that its name gives.
func (b *builder) readFolder(f *folder) error {
	// The first file of a frame holds its own state, and any others are named for their files.
	taken := map[int64]bool{}
	for {
		b.log.files = append(b.log.files, f.file)
		frame, rest, numbered := frameInName(f.file.name)
		if b.frame, b.framed, b.scope = frame, true, nil; taken[frame] && numbered {
			b.scope = []byte(rest)
		}
		var err error
		if taken[frame] = taken[frame] || numbered; numbered {
			b.mark(frame)
			err = b.readFile(f)
		} else {
			err = b.skipFile(f)
		}
		if err = cmp.Or(b.in.err, err); err != nil {
			return fmt.Errorf("%s: %w", f.file.name, relativeTo(err, f.file.before))
		}
		if err := f.next(b.in); errors.Is(err, io.EOF) && len(b.log.files) > b.log.Skipped {
			b.log.Truncated = false // a file that is cut is a gap, and the folder goes on
			return nil
		} else if errors.Is(err, io.EOF) {
			return errors.New("no file in the folder has a frame's number in its name, as state_0120.bin has")
		} else if err != nil {
			return err
		}
	}
}

func (b *builder) readFile(f *folder) error {
	if f.file.binary {
		return b.readBytes(f.content)
	}
	r, err := b.newReader()
	if err != nil {
		return err
	}
	return r.read()
}

func (b *builder) skipFile(f *folder) error {
	digest := xxhash.New()
	_, err := io.Copy(digest, io.MultiReader(strings.NewReader(f.file.name), bytes.NewReader(b.in.unread()), f.content))
	b.log.aside(GapSkipped, true).add(0, []byte(f.file.name), digest.Sum64())
	b.log.Skipped++
	return err
}
