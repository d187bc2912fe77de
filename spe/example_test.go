package spe_test

import (
	"fmt"
	"log"

	"github.com/dandyscope/dandyscope/spe"
)

func Example() {
	cell, err := spe.New(6)
	if err != nil {
		log.Fatal(err)
	}
	text := cell.Memory.Map([]byte("sixteen bytes..."))
	s := cell.SPEs[0]

	if _, err := s.Issue(spe.Command{Direction: spe.Get, Main: text, Size: 16, Tag: 5}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("cycle %d: %q\n", s.Clock, s.Store.Bytes[:2])
	s.Wait(1 << 5)
	fmt.Printf("cycle %d: %q\n", s.Clock, s.Store.Bytes[:7])

	_, err = s.Issue(spe.Command{Direction: spe.Get, Main: text, Size: 12})
	fmt.Println(err)
	// Output:
	// cycle 12: "\x00\x00"
	// cycle 326: "sixteen"
	// DMA get of 12 bytes at 0x1000 (local store 0x0, tag 0) breaks a rule: a transfer is 1, 2, 4 or 8 bytes, or a multiple of 16
}
