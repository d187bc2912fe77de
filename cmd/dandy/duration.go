//go:build !js

package main

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

const (
	day = 24 * time.Hour
	// century is the longest duration, and far from overflowing one.
	century = 100 * 365 * day
)

// parseDuration reads Go's durations, and days before them, as in 6d or 6d12h.
func parseDuration(text string) (time.Duration, error) {
	days, rest, hasDays := strings.Cut(text, "d")
	if hasDays {
		rest = cmp.Or(rest, "0")
	} else {
		days, rest = "0", text
	}
	n, errDays := strconv.ParseFloat(days, 64)
	d, errRest := time.ParseDuration(rest)
	total := n*float64(day) + float64(d)
	if errDays != nil || errRest != nil || !(n >= 0 && total >= 0 && total <= float64(century)) {
		return 0, fmt.Errorf("%.40q is not a duration such as 90s, 5h or 6d12h, from zero to a century", text)
	}
	return time.Duration(n*float64(day)) + d, nil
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
