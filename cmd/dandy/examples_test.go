//go:build !js

package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/game"
	"github.com/dandyscope/dandyscope/static"
)

func TestTheStartPageLinksEachFaultsExample(t *testing.T) {
	page, err := static.Files.ReadFile("index.html")
	if err != nil {
		t.Fatal(err)
	}
	for _, fault := range game.Faults() {
		link := fmt.Sprintf(`href="inspect.html#a=run:%s&amp;b=run:%s"`, fault.Example.Reference().Text(), fault.Example.Text())
		if !fault.Interface && !strings.Contains(string(page), link) {
			t.Errorf("static/index.html should show %s with %s", fault.Name, link)
		}
	}
}
