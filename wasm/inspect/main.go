//go:build js && wasm

// Inspect is the inspector page's worker. It gives static/inspector/worker.js two functions:
// dandyAsk answers a question, and dandyWork does a little background work.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"syscall/js"
	"time"

	"github.com/dandyscope/dandyscope/inspector"
)

func main() {
	desk := inspector.NewDesk(new(dandy), progress)
	js.Global().Set("dandyAsk", js.FuncOf(func(_ js.Value, args []js.Value) any {
		files := make([][]byte, args[2].Length())
		for i := range files {
			files[i] = make([]byte, args[2].Index(i).Length())
			js.CopyBytesToGo(files[i], args[2].Index(i))
		}
		return reply(desk, args[0].String(), []byte(args[1].String()), files)
	}))
	js.Global().Set("dandyWork", js.FuncOf(func(js.Value, []js.Value) any { return desk.Work() }))
	select {}
}

// reply is [error] or [null, answer, arrays…].
func reply(desk *inspector.Desk, question string, params []byte, files [][]byte) (message []any) {
	// One question's failure must not take away what is open.
	defer func() {
		if cause := recover(); cause != nil {
			message = []any{fmt.Sprintf("the inspector failed at %q: %v", question, cause)}
		}
	}()
	answer, arrays, err := ask(context.Background(), desk, question, params, files)
	if err != nil {
		return []any{err.Error()}
	}
	text, err := json.Marshal(answer)
	if err != nil {
		return []any{err.Error()}
	}
	message = []any{nil}
	for _, array := range append([][]byte{text}, arrays...) {
		copied := js.Global().Get("Uint8Array").New(len(array))
		js.CopyBytesToJS(copied, array)
		message = append(message, copied)
	}
	return message
}

// progressPeriod is as often as a person can read a new figure.
const progressPeriod = 80 * time.Millisecond

var (
	lastStage    string
	lastProgress time.Time
)

func progress(doing string, fraction float64) {
	// A new stage of the work shows at once; a new figure in the same stage can wait.
	if stage, _, _ := strings.Cut(doing, " "); stage != lastStage || time.Since(lastProgress) >= progressPeriod {
		lastStage, lastProgress = stage, time.Now()
		js.Global().Call("dandyProgress", doing, fraction)
	}
}
