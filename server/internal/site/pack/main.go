//go:build !js

// Pack compresses WebAssembly programs into the folder that the server embeds.
package main

import (
	"flag"
	"log"

	"golang.org/x/sync/errgroup"

	"github.com/dandyscope/dandyscope/server/internal/site"
)

func main() {
	log.SetFlags(0)
	folder := flag.String("into", ".", "the `folder` for the packed programs")
	quality := flag.Int("quality", site.ReleaseQuality, "Brotli's quality, from 0 to 11")
	flag.Parse()
	var all errgroup.Group
	for _, name := range flag.Args() {
		all.Go(func() error { return site.Pack(name, *folder, *quality) })
	}
	if err := all.Wait(); err != nil {
		log.Fatal(err)
	}
}
