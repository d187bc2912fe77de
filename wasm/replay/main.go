//go:build js && wasm

// Replay is the inspector page's worker for runs of the game. It answers all that inspect does,
// and also draws the game's frames, runs recipes, proves and shrinks.
package main

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/wasm/internal/worker"
)

func main() {
	game := new(dandy)
	desk := inspector.NewDesk(game, worker.Progress)
	worker.Serve(func(ctx context.Context, question string, params []byte, files [][]byte) (answer any, arrays [][]byte, err error) {
		switch question {
		case "run":
			var q struct{ Recipe string }
			var recorded bytes.Buffer
			if err = json.Unmarshal(params, &q); err == nil {
				answer, err = run(ctx, q.Recipe, files, &recorded)
			}
			arrays = [][]byte{recorded.Bytes()}
		case "recipes":
			answer = recipes(ctx, desk)
		case "prove":
			answer, err = prove(ctx, desk)
		case "shrink":
			answer, err = shrink(ctx, desk)
		default:
			return desk.Ask(ctx, question, params, files)
		}
		return answer, arrays, err
	}, func() bool {
		prepared := game.prepare()
		return desk.Work() || prepared
	})
}
