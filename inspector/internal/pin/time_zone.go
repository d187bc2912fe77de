//go:build !js

package pin

import (
	"os"
	"path/filepath"
)

// TimeZone is that setting.
var TimeZone = &Class{
	Name:          "time-zone",
	Cure:          "Work in UTC, and turn to local time only to show it.",
	ByEnvironment: true,
	when:          func(level Level) string { return "the time zone is " + zone(level) + " and not UTC" },
	unavailable:   needsUnix,
	apply:         func(w *World, level Level) { w.set("TZ", zone(level)) },
}

// zone gives another day, another minute, and summer time at either end of the year.
func zone(level Level) string {
	if level == Pinned {
		return "UTC"
	}
	name := choose(level, "Pacific/Chatham", "America/St_Johns", "Pacific/Pago_Pago")
	if _, err := os.Stat(filepath.Join("/usr/share/zoneinfo", name)); err != nil {
		// Without the database, the C library still takes an offset.
		return choose(level, "EAST-13:45", "WEST3:30", "WEST11")
	}
	return name
}
