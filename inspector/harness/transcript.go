//go:build !js

package harness

import (
	"bytes"
	"context"
	"io"
	"time"
)

// script returns all the commands of a run, for a game that is to read them from a file.
func (c Command) script(ctx context.Context, h hello, input []Input) []byte {
	t := &transcript{answers: bytes.Repeat([]byte("ok\n"), 2+2*len(input))}
	c.replay(ctx, h, input, t)
	return t.commands
}

// replay reads the answers that a game has given to a script.
func (c Command) replay(ctx context.Context, h hello, input []Input, t *transcript) *remote {
	r := &remote{conn: t, hello: h, seed: c.Seed}
	t.Send([]byte("hello\n"))
	_ = t.Answer(0, true, func([]byte) {}) // a transcript without it has no frames either
	(&side{driver: r}).play(ctx, input, len(input), nil)
	return r
}

// A transcript stands for a game that has answered already.
type transcript struct{ commands, answers []byte }

func (t *transcript) Send(commands []byte) { t.commands = append(t.commands, commands...) }
func (t *transcript) Evidence() string     { return "" }
func (t *transcript) Close()               {}

func (t *transcript) Answer(_ time.Duration, _ bool, take func(line []byte)) error {
	for line := range bytes.Lines(t.answers) {
		t.answers = t.answers[len(line):]
		if line = bytes.TrimSpace(line); string(line) == "ok" {
			return nil
		}
		take(line)
	}
	return io.ErrUnexpectedEOF
}
