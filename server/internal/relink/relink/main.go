// Relink packs WebAssembly programs into a folder, as the server wants them. Without a folder it
// relinks them in place, so that checks and benchmarks can run what a browser would.
package main

import (
	"flag"
	"log"
	"os"

	"golang.org/x/sync/errgroup"

	"github.com/dandyscope/dandyscope/server/internal/relink"
)

func main() {
	log.SetFlags(0)
	folder := flag.String("into", "", "the `folder` for the packed programs")
	flag.Parse()
	var all errgroup.Group
	for _, name := range flag.Args() {
		all.Go(func() error {
			if *folder != "" {
				return relink.Pack(name, *folder)
			}
			program, err := os.ReadFile(name)
			if err != nil {
				return err
			}
			return os.WriteFile(name, relink.Program(program), 0o666)
		})
	}
	if err := all.Wait(); err != nil {
		log.Fatal(err)
	}
}
