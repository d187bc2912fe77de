// Package relink rewrites a WebAssembly program from Go's linker into one that does the same,
// runs faster and packs smaller. Whatever has a shape that it does not know stays as it is.
package relink

import (
	"bytes"
	"encoding/binary"
)

const opening = "\x00asm\x01\x00\x00\x00"

// The sections of a program that matter here.
const (
	customSection    = 0
	importSection    = 2
	codeSection      = 10
	dataSection      = 11
	dataCountSection = 12
)

// studiedCompiler is the Go whose runtime was read for resume.go and lines.go. The programs of another are
// rewritten too, without anything taken for granted of it.
const studiedCompiler = "go1.26"

type section struct {
	id      byte
	content []byte
}

// Program returns the better form of a program.
func Program(program []byte) []byte {
	sections, ok := split(program)
	if !ok {
		return program
	}
	imports, studied, counted := 0, false, false
	for _, s := range sections {
		switch in := (reader{rest: s.content}); s.id {
		case customSection:
			studied = studied || string(in.sized()) == "producers" && bytes.Contains(in.rest, []byte(studiedCompiler))
		case importSection:
			imports = in.unsigned() // Go imports only functions
		case dataCountSection:
			counted = true
		}
	}
	out := append(make([]byte, 0, len(program)), opening...)
	for _, s := range sections {
		switch {
		case s.id == codeSection:
			s.content = rewriteFunctions(s.content, imports, studied)
		case s.id == dataSection && !counted:
			s.content = rewriteData(s.content, studied)
		}
		out = appendSized(append(out, s.id), s.content)
	}
	return out
}

func split(program []byte) (sections []section, ok bool) {
	in := reader{rest: program}
	if !in.accept(opening) {
		return nil, false
	}
	for in.more() {
		sections = append(sections, section{in.byte(), in.sized()})
	}
	return sections, !in.bad
}

func rewriteFunctions(section []byte, imports int, studied bool) []byte {
	in := reader{rest: section}
	count := in.unsigned()
	var bodies [][]byte
	endless := map[int]bool{}
	for in.more() {
		// Each is parsed again later, since all of them taken apart would fill 50 MB.
		body := in.sized()
		if f, ok := parseFunction(body); ok && !f.returns {
			endless[imports+len(bodies)] = true
		}
		bodies = append(bodies, body)
	}
	if in.bad || len(bodies) != count {
		return section
	}
	out := binary.AppendUvarint(make([]byte, 0, len(section)), uint64(count))
	for _, body := range bodies {
		if f, ok := parseFunction(body); ok {
			if studied {
				f.narrowResumption(endless)
			}
			body = f.structured()
		}
		out = appendSized(out, body)
	}
	return out
}

func appendSized(out, content []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(content))), content...)
}
