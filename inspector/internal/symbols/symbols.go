//go:build !js

// Package symbols reads the programs and libraries of a Linux process on amd64:
// which functions a thread is in, their source lines, and where the code asks
// the processor for random numbers.
package symbols

import (
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/go-delve/delve/pkg/dwarf/frame"
)

// A Mapping is a part of a file that a process can execute.
type Mapping struct {
	Path               string
	Start, End, Offset uint64
}

// Mappings returns those of a process.
func Mappings(process int) (all []Mapping) {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/maps", process))
	for line := range strings.Lines(string(text)) {
		var m Mapping
		var access string
		_, err := fmt.Sscanf(line, "%x-%x %s %x", &m.Start, &m.End, &access, &m.Offset)
		if path := strings.IndexByte(line, '/'); err == nil && path >= 0 && strings.HasSuffix(access, "xp") {
			m.Path = strings.TrimSuffix(line[path:], "\n")
			all = append(all, m)
		}
	}
	return all
}

// A module is an ELF file. Each part is read when it is first wanted.
type module struct {
	info os.FileInfo
	file *elf.File

	frames    func() frame.FrameDescriptionEntries
	debug     func() *dwarf.Data
	functions func() []elf.Symbol
	exports   func() map[string]bool
	random    func() []RandomInstruction
}

// keptModules bounds the files held open. Every run of a command loads the same few.
const keptModules = 256

var modules struct {
	sync.Mutex
	all []*module
}

// open returns nil for what is not a program or a library.
func open(path string) *module {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	modules.Lock()
	defer modules.Unlock()
	for _, m := range modules.all {
		if os.SameFile(m.info, info) && m.info.ModTime().Equal(info.ModTime()) {
			return m
		}
	}
	file, err := elf.Open(path)
	if err != nil {
		return nil
	}
	m := &module{info: info, file: file}
	m.frames, m.functions, m.random = sync.OnceValue(m.readFrames), sync.OnceValue(m.readFunctions), sync.OnceValue(m.findRandom)
	m.exports = sync.OnceValue(m.readExports)
	m.debug = sync.OnceValue(func() *dwarf.Data {
		data, _ := file.DWARF()
		return data
	})
	// One that is dropped may still be in use; the collector closes it.
	modules.all = append(modules.all[max(0, len(modules.all)-keptModules):], m)
	return m
}

// IsGo says whether a program holds Go's runtime.
func IsGo(path string) bool {
	m := open(path)
	return m != nil && m.isGo()
}

// Exports says whether a program or library offers a function to others.
func Exports(path, function string) bool {
	m := open(path)
	return m != nil && m.exports()[function]
}

func (m *module) readExports() map[string]bool {
	names := map[string]bool{}
	all, _ := m.file.DynamicSymbols()
	for _, s := range all {
		names[s.Name] = s.Section != elf.SHN_UNDEF
	}
	return names
}

func (m *module) isGo() bool { return m.file.Section(".go.buildinfo") != nil }

func (m *module) readFrames() (entries frame.FrameDescriptionEntries) {
	defer func() { _ = recover() }() // the parser trusts its input; a damaged table is no table
	section := m.file.Section(".eh_frame")
	if section == nil {
		return nil
	}
	data, err := section.Data()
	if err != nil {
		return nil
	}
	entries, _ = frame.Parse(data, binary.LittleEndian, 0, 8, section.Addr)
	return frame.FrameDescriptionEntries{}.Append(entries) // which sorts them
}

func (m *module) readFunctions() []elf.Symbol {
	own, _ := m.file.Symbols()
	exported, _ := m.file.DynamicSymbols()
	return slices.DeleteFunc(append(own, exported...), func(s elf.Symbol) bool { return elf.ST_TYPE(s.Info) != elf.STT_FUNC })
}

// address turns a place in the file into the address that its tables use.
func (m *module) address(offset uint64) uint64 {
	for _, p := range m.file.Progs {
		if p.Type == elf.PT_LOAD && offset >= p.Off && offset < p.Off+p.Filesz {
			return offset - p.Off + p.Vaddr
		}
	}
	return 0
}
