// Relink rewrites WebAssembly programs in place as the server does before it sends them, so that
// checks and benchmarks can run what a browser would.
package main

import (
	"log"
	"os"

	"github.com/dandyscope/dandyscope/server/internal/relink"
)

func main() {
	log.SetFlags(0)
	for _, name := range os.Args[1:] {
		program, err := os.ReadFile(name)
		if err == nil {
			err = os.WriteFile(name, relink.Program(program), 0o666)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
