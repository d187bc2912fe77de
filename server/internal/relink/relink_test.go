//go:build !js

package relink

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// mazes is the source of functions that jump at random, so that their loops overlap and are entered anywhere.
func mazes(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var source strings.Builder
	source.WriteString("package main\nvar mazes = []func(uint32) uint32{\n")
	for range 60 {
		source.WriteString("func(n uint32) uint32 {\nfuel := 300\n")
		rooms := 2 + random.IntN(14)
		for room := range rooms {
			fmt.Fprintf(&source, "if n == %d { goto L%d }\n", 1000+room, room) // Go wants every label used
		}
		for room := range rooms {
			fmt.Fprintf(&source, "L%d:\nif fuel--; fuel == 0 { return n }\nn = n*1664525 + %d\n", room, random.Uint32())
			if random.IntN(3) == 0 {
				source.WriteString("n = pause(n)\n")
			}
			fmt.Fprintf(&source, "if n>>29 < %d { goto L%d }\n", 1+random.IntN(6), random.IntN(rooms))
		}
		source.WriteString("goto L0\n},\n")
	}
	return source.String() + "}\n"
}

func compiled(t *testing.T) []byte {
	t.Helper()
	dir := t.TempDir()
	leaving, err := os.ReadFile("testdata/leaving.go")
	for name, source := range map[string][]byte{"leaving.go": leaving, "mazes.go": []byte(mazes(1))} {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), source, 0o600)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", "program.wasm", "leaving.go", "mazes.go")
	build.Dir, build.Env = dir, append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	program, err := os.ReadFile(filepath.Join(dir, "program.wasm"))
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func output(t *testing.T, program []byte) string {
	t.Helper()
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("Node.js is needed to run WebAssembly")
	}
	name := filepath.Join(t.TempDir(), "program.wasm")
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err == nil {
		err = os.WriteFile(name, program, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	// A wrong jump often loops for ever.
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	node := exec.CommandContext(ctx, "node", "--stack-size=8192", filepath.Join(strings.TrimSpace(string(root)), "lib/wasm/wasm_exec_node.js"), name)
	node.Env = []string{"PATH=" + filepath.Dir(node.Path)} // Go's loader has little room for more
	out, err := node.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

// throughTheTable counts the functions that still have the shape that Go gave them.
func throughTheTable(t *testing.T, program []byte) (count int) {
	t.Helper()
	sections, _ := split(program)
	for _, s := range sections {
		if in := (reader{rest: s.content}); s.id == codeSection {
			for range in.unsigned() {
				if bytes.Contains(in.sized(), []byte(beginBlock+getCounter+"\x0e")) {
					count++
				}
			}
		}
	}
	return count
}

func TestARelinkedProgramDoesWhatItDid(t *testing.T) {
	program := compiled(t)
	want := output(t, program)
	if !strings.HasSuffix(want, "exited\n") {
		t.Fatalf("the program did not run to its end:\n%s", want)
	}
	unknown := bytes.ReplaceAll(program, []byte(studiedCompiler), bytes.ToUpper([]byte(studiedCompiler)))
	for name, program := range map[string][]byte{"this compiler": program, "an unknown compiler": unknown} {
		relinked := Program(program)
		if before, after := throughTheTable(t, program), throughTheTable(t, relinked); before < 1000 || after > 0 {
			t.Errorf("%s: %d of %d functions still jump through a table", name, after, before)
		}
		if got, want := bytes.Contains(relinked, []byte("mazes.go")), !bytes.Contains(program, []byte(studiedCompiler)); got != want {
			t.Errorf("%s: the names of its files are kept: %v", name, got)
		}
		if got := output(t, relinked); got != want {
			t.Errorf("%s: it printed\n%s\nand before\n%s", name, got, want)
		}
	}
}

func TestWhatIsNotUnderstoodIsKept(t *testing.T) {
	const (
		head    = "\x00" + loadStackPointer + beginLoop + beginBlock + beginBlock + getCounter + "\x0e\x01\x00\x01\x0b"
		ending  = "\x0b\x00\x0b"
		jumping = head + "\x41\x01" + setCounter + "\x0c\x01\x0b" + "\x0f" + ending
	)
	wrapped := func(body string) string {
		return opening + string(appendSized([]byte{codeSection}, appendSized([]byte{1}, []byte(body))))
	}
	if got := string(Program([]byte(wrapped(jumping)))); got == wrapped(jumping) {
		t.Error("a function of Go's shape was kept")
	}
	others := []string{
		"not a program",
		wrapped(head + "\x0c\x01\x0b" + "\x0f" + ending), // a jump by a counter that is not a constant
		wrapped(head + "\xfd\x0c\x0b" + "\x0f" + ending), // an instruction that Go does not write
	}
	for cut := range len(jumping) {
		others = append(others, wrapped(jumping[:cut]), wrapped(jumping)[:len(opening)+cut])
	}
	for _, program := range others {
		if got := string(Program([]byte(program))); got != program {
			t.Errorf("%q became %q", program, got)
		}
	}
}
