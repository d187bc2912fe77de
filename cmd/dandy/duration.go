//go:build !js

package main

import (
	"fmt"
	"reflect"
	"time"

	"github.com/alecthomas/kong"

	"github.com/dandyscope/dandyscope/game"
)

// parseDuration reads a length of time as a recipe does, so that every flag takes days.
func parseDuration(text string) (time.Duration, error) {
	r, err := game.ParseFlags([]string{"--uptime", text}, nil)
	if err != nil || text == "" {
		return 0, fmt.Errorf("%.40q is not a duration such as 90s, 5h or 6d12h, from zero to a century", text)
	}
	return r.Uptime, nil
}

func decodeDuration(ctx *kong.DecodeContext, target reflect.Value) error {
	var text string
	if err := ctx.Scan.PopValueInto("duration", &text); err != nil {
		return err
	}
	d, err := parseDuration(text)
	target.SetInt(int64(d))
	return err
}
