//go:build js && wasm

// Inspect is the inspector page's worker for the logs and traces of any engine. It leaves the game
// out, which is a quarter of the download; the page loads replay instead for runs of the game.
package main

import (
	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/wasm/internal/worker"
)

func main() {
	desk := inspector.NewDesk(nil, worker.Progress)
	worker.Serve(desk.Ask, desk.Work)
}
