package inspector

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/dandyscope/dandyscope/inspector/internal/desk"
)

// Ask answers a question, whose parameters are JSON and which may bring files that the desk
// keeps. The answer is a value to send as JSON, and arrays that hold until the next question.
func (d *Desk) Ask(ctx context.Context, question string, params []byte, files [][]byte) (answer any, arrays [][]byte, err error) {
	if opening := question == "open"; opening && d.desk != nil {
		return nil, nil, errors.New("something is open already")
	} else if !opening && d.desk == nil {
		return nil, nil, errors.New("nothing is open")
	}
	a, err := d.answer(ctx, question, params, files)
	return a.Value, a.Arrays, err
}

// answer lists every question. The answers' shapes are in static/inspector/answers.d.ts.
func (d *Desk) answer(ctx context.Context, question string, params []byte, files [][]byte) (desk.Answer, error) {
	switch question {
	case "open", "grow":
		if err := d.receive(ctx, params, files); err != nil {
			return desk.Answer{}, err
		}
		return d.desk.Summary()
	case "summary":
		return d.desk.Summary()
	case "compared":
		return d.desk.Compared()
	case "hazards":
		return desk.Answer{Value: d.desk.Hazards()}, nil
	case "trace":
		return ask(params, func(q struct{ Side uint }) (desk.Answer, error) { return d.save(ctx, q.Side) })
	case "frame":
		return ask(params, d.desk.Frame)
	case "survey":
		return ask(params, d.desk.Survey)
	case "difference":
		return ask(params, d.desk.Difference)
	case "log":
		return ask(params, d.desk.Log)
	case "text":
		return ask(params, d.desk.Text)
	case "history":
		return ask(params, d.desk.History)
	case "lanes":
		return ask(params, d.desk.Lanes)
	case "span":
		return ask(params, d.desk.Span)
	case "neighbour":
		return ask(params, d.desk.Neighbour)
	case "profile":
		return ask(params, d.desk.Profile)
	case "longest":
		return ask(params, d.desk.Longest)
	case "counter":
		return ask(params, d.desk.Counter)
	case "work":
		return ask(params, d.desk.Tasks)
	default:
		return desk.Answer{}, fmt.Errorf("the inspector knows no question %q", question)
	}
}

func ask[Question any](params []byte, answer func(Question) (desk.Answer, error)) (desk.Answer, error) {
	var q Question
	if err := json.Unmarshal(params, &q); err != nil {
		return desk.Answer{}, err
	}
	return answer(q)
}

// save gives a side as a trace file.
func (d *Desk) save(ctx context.Context, side uint) (_ desk.Answer, err error) {
	if side >= uint(len(d.files)) {
		return desk.Answer{}, errors.New("there is no such side")
	}
	var out bytes.Buffer
	if f := d.files[side]; f.Format == "trace" {
		_, err = f.Trace.WriteTo(&out)
	} else {
		err = FromTrace(f.Name, f.Trace).convert(ctx, &out, true)
	}
	return desk.Answer{Arrays: [][]byte{out.Bytes()}}, err
}
